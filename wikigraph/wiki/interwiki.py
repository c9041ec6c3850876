"""Interwiki prefixes, such as `de:` and `wikt:`, which lead a link to another site.

No dump has its wiki's own list, so `interwiki.txt` has Wikimedia's.
"""

from functools import cache
from importlib import resources
from typing import NamedTuple


class Prefixes(NamedTuple):
    """Interwiki prefixes in lower case, by where they lead."""

    languages: frozenset[str]
    wikimedia_projects: frozenset[str]
    other_sites: frozenset[str]

    def all(self) -> frozenset[str]:
        return self.languages | self.wikimedia_projects | self.other_sites


@cache
def wikimedia_prefixes() -> Prefixes:
    """The file has a line of credit and then a section for each kind of prefix, with blank lines between them."""
    text = resources.files(__package__).joinpath("interwiki.txt").read_text("utf-8")
    _credit, languages, projects, other_sites = text.split("\n\n")
    return Prefixes(_prefixes_in(languages), _prefixes_in(projects), _prefixes_in(other_sites))


def _prefixes_in(section: str) -> frozenset[str]:
    """After its heading, a section has prefixes with white space between them. An underscore stands for a space."""
    _heading, _, words = section.partition("\n")
    return frozenset(word.replace("_", " ") for word in words.split())
