"""What each of MediaWiki's languages calls namespaces, redirects and `link=`, and which letters it joins to a link.

`languages.json` is what tools/mediawiki_languages.php prints for MediaWiki 1.43.9. A language there has the words of
the languages that it falls back to as well.
"""

import json
from functools import cache
from importlib import resources
from typing import NamedTuple

# In a namespace's name, this stands for the name of the project's own namespace, such as Wikipedia.
PROJECT_NAME = "$1"


class Language(NamedTuple):
    """One language's names and keywords."""

    # For each namespace, its name and then its aliases.
    namespaces: dict[int, list[str]]
    # The keywords are as MediaWiki states them: `#REDIRECT` and `link=$1`.
    redirect_words: list[str]
    link_words: list[str]
    # As `link_texts.EndingLetters` takes them.
    ending_letters: str


def find_language(code: str) -> Language | None:
    """The language that has this code in MediaWiki, or this BCP 47 tag in a dump's `xml:lang`.

    An unknown code such as `pt-xx` is taken for `pt`.
    """
    code = code.lower().replace("_", "-")
    while code and code not in _languages():
        code, _, _ = code.rpartition("-")
    return _languages().get(code)


def english() -> Language:
    return _languages()["en"]


def all_redirect_words() -> set[str]:
    return {word for language in _languages().values() for word in language.redirect_words}


@cache
def _languages() -> dict[str, Language]:
    """Each language under its code, and also under its tag unless that is the code of another."""
    entries = json.loads(resources.files(__package__).joinpath("languages.json").read_bytes())
    languages = {}
    for code, entry in entries.items():
        namespaces = {int(number): names for number, names in entry["namespaces"].items()}
        languages[code] = Language(namespaces, entry["redirect"], entry["link"], entry["trail"])
        languages.setdefault(entry["tag"], languages[code])
    return languages
