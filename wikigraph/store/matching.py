"""Which page a typed title means, among the few whose names fold to the same."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable
from urllib.parse import parse_qs, unquote

from wikigraph.errors import UnknownTitleError

# A page's number, and its title or that of a redirect to it.
Match = tuple[int, str]
_COMPARED = 255


def choose(typed: str, matches_of: Callable[[str], list[Match]], near: Callable[[str], list[str]]) -> Match:
    """An exact match wins; then one that differs in underscores, the first letter, case, and last accents."""
    if not isinstance(typed, str):
        raise TypeError(f"a title is a string, which {typed!r} is not")
    spellings = list(dict.fromkeys(spellings_of(typed)))
    for spelling in spellings:
        matches = matches_of(spelling)
        for tolerance in (str, _spaced, _capitalised, str.casefold, _caseless, lambda _: ""):
            chosen = [match for match in matches if tolerance(match[1]) == tolerance(spelling)]
            if len(dict(chosen)) == 1:
                return chosen[0]
        if matches:
            titles = [title for _, title in matches[:5]]
            raise UnknownTitleError(f"{typed!r} could be {_either(titles)}. Type it exactly.", typed, titles)
    titles = near(spellings[-1])
    advice = f"Did you mean {_either(titles)}?" if titles else "Check its spelling."
    raise UnknownTitleError(f"there is no page {typed!r}. {advice}", typed, titles)


def most_alike(typed: str, titles: Iterable[str], fold: Callable[[str], str]) -> list[str]:
    """At most three, the best first."""
    matcher, found = difflib.SequenceMatcher(b=(key := fold(typed)[:_COMPARED])), []
    for title in set(titles):
        matcher.set_seq1(folded := fold(title)[:_COMPARED])
        if f" {key} " in f" {folded} ":
            found.append((-max(0.75, matcher.ratio()), title))  # It has the typed words among its own.
        elif matcher.real_quick_ratio() >= 0.6 and matcher.quick_ratio() >= 0.6 and (ratio := matcher.ratio()) >= 0.6:
            found.append((-ratio, title))
    return [title for _, title in sorted(found)[:3]]


def spellings_of(typed: str) -> tuple[str, str, str]:
    """As typed; with tidy spaces; and the title in a URL, or before a section."""
    inside = unquote(typed.partition("#")[0])
    if url := re.match(r"\s*(?:(?:https?:)?//[^/]+|[\w.-]+\.\w+(?=/w))(/[^?#]*)(?:\?([^#]*))?", typed):
        in_path = re.sub(r"\A.*?/(wiki|index\.php)/|\A/(\w\w-\w+/)?", "", url[1])
        inside = parse_qs(url[2] or "").get("title", [unquote(in_path)])[0]
    return typed, _spaced(typed), _spaced(inside)


def _spaced(title: str) -> str:
    return unicodedata.normalize("NFC", " ".join(title.replace("_", " ").split()))


def _capitalised(title: str) -> str:
    spaced = _spaced(title)
    return spaced[:1].upper() + spaced[1:]


def _caseless(title: str) -> str:
    return _spaced(title).casefold()


def _either(titles: Iterable[str]) -> str:
    return " or ".join(map(repr, titles))
