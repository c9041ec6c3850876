"""Which page a typed title means, among the few whose names are loosely the same."""

import difflib
import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Never
from urllib.parse import parse_qs, unquote

from wikigraph.errors import MissingPageError, UnknownTitleError, quoted
from wikigraph.titles.encoded import encodings_of
from wikigraph.titles.spelling import fold_for, loose

log = logging.getLogger(__name__)

# A page's number, and its title or that of a redirect to it.
Match = tuple[int, str]
# Takes some differences out of a title, so that titles which differ only so become equal.
Tolerance = Callable[[str], str]
_COMPARED = 255
_MOST_NAMED = 5
_URL = re.compile(r"\s*(?:(?:https?:)?//[^/]+|[\w.-]+\.\w+(?=/w))(/[^?#]*)(?:\?([^#]*))?")


class Missing(NamedTuple):
    """A title that no page has, and how many pages link to it."""

    title: str
    links: int


class Found(NamedTuple):
    """A page's number. Unless its own title was typed, `note` is a sentence that says what led to it."""

    page: int
    note: str | None


def announce(found: Found) -> int:
    """Log the note as a warning, which commands print on standard error, and return the page."""
    if found.note:
        log.warning("%s", found.note, extra={"label": "note"})
    return found.page


class _Candidates(NamedTuple):
    matches: Sequence[Match]
    missing: Sequence[Missing]


def _nothing(text: str) -> Sequence[Never]:
    return ()


@dataclass(frozen=True)
class Chooser:
    """Each function takes a text. `matches_of` and `missing_of` give the names that are loosely the same, `near` those
    that a slip may have made of it, and `other_scripts` the text as the wiki's other scripts write it.

    A plain graph's titles `may_be_encoded` with percent signs, which a wiki's cannot be.
    """

    matches_of: Callable[[str], Sequence[Match]]
    near: Callable[[str], Sequence[str]] = _nothing
    missing_of: Callable[[str], Sequence[Missing]] = _nothing
    other_scripts: Callable[[str], Sequence[str]] = _nothing
    language: str | None = None
    may_be_encoded: bool = False
    noun: str = "page"

    def choose(self, typed: str) -> Match:
        """An exact match wins; then one that differs in underscores, the first letter, case, and last accents.

        Missing titles compete like the others, so that one of them is never taken for a page that is spelled alike.
        """
        if not isinstance(typed, str):
            raise TypeError(f"a title is a string, which {typed!r} is not")
        for spelling in dict.fromkeys(spellings_of(typed)):
            if match := self._nearest(typed, spelling):
                return match
        titles = list(self.near(spellings_of(typed)[-1]))
        advice = f"Did you mean {_either(titles)}?" if titles else "Check its spelling."
        raise UnknownTitleError(f"there is no {self.noun} {quoted(typed)}. {advice}", typed, titles)

    def _nearest(self, typed: str, spelling: str) -> Match | None:
        matches = self.matches_of(spelling)
        if exact := next((match for match in matches if match[1] == spelling), None):
            return exact
        candidates_of = cache(self._candidates)
        # The same title in another script is nearer than one with other capitals or accents.
        same_title = (str, _spaced, _decoded, _capitalised)
        loosely = (str.casefold, _caseless, _after_decoding(fold_for(spelling, self.language)))
        for tolerances in (same_title, loosely):
            for text in self._in_each_script(spelling):
                if match := self._only_one(typed, text, candidates_of(text), tolerances):
                    return match
        return None

    def _in_each_script(self, text: str) -> Iterator[str]:
        """Lazily, as the tables of other scripts take a while to load."""
        yield text
        yield from (each for each in dict.fromkeys(self.other_scripts(text)) if each != text)

    def _candidates(self, text: str) -> _Candidates:
        matches = list(self.matches_of(text))
        if self.may_be_encoded and not any(_spaced(title) == _spaced(text) for _, title in matches):
            matches += [match for encoded in encodings_of(text) for match in self.matches_of(encoded)]
        return _Candidates(list(dict.fromkeys(matches)), self.missing_of(text))

    def _only_one(
        self, typed: str, text: str, candidates: _Candidates, tolerances: Iterable[Tolerance]
    ) -> Match | None:
        """The first tolerance that any name passes decides. Raises if a missing title does, or several pages."""
        for tolerance in tolerances:
            key = tolerance(text)
            pages = [match for match in candidates.matches if tolerance(match[1]) == key]
            pages = [match for match in pages if not _have_other_accents(text, match[1])]
            missing = [each for each in candidates.missing if tolerance(each.title) == key]
            if missing and not pages:
                raise self._missing(typed, missing[0], candidates.matches)
            if len(dict(pages)) == 1 and not missing:
                return pages[0]
            if pages:
                raise _ambiguous(typed, pages, missing)
        return None

    def _missing(self, typed: str, missing: Missing, alike: Sequence[Match]) -> MissingPageError:
        titles = [title for _, title in alike[:_MOST_NAMED]] or list(self.near(missing.title))
        subject = "It" if missing.title == typed else quoted(missing.title)
        links = "1 link" if missing.links == 1 else f"{missing.links:,} links"
        message = (
            f"there is no page {quoted(typed)}. {subject} is a missing page: the dump lacks it, and has {links} to it."
        )
        if titles:
            message += f" Did you mean {_either(titles)}?"
        return MissingPageError(message, typed, titles, missing.title, missing.links)


def _ambiguous(typed: str, pages: list[Match], missing: list[Missing]) -> UnknownTitleError:
    titles = [title for _, title in pages[:_MOST_NAMED]]
    choices = _either(titles)
    if missing:
        choices += f" or the missing page {quoted(missing[0].title)}"
    return UnknownTitleError(f"{quoted(typed)} could be {choices}. Type it exactly.", typed, titles)


def choose(typed: str, matches_of: Callable[[str], list[Match]], near: Callable[[str], list[str]]) -> Match:
    """For a graph that is no index, and so has only titles. What is followed is logged."""

    def same_words(text: str) -> list[Match]:
        return [match for match in matches_of(text) if loose(match[1]) == loose(text)]

    page, title = Chooser(same_words, near, may_be_encoded=True).choose(typed)
    announce(Found(page, note_on(typed, title, title)))
    return page, title


def note_on(typed: str, name: str, title: str) -> str | None:
    """What led from a typed text, by the `name` that it matched, to a page's `title`.

    Underscores for spaces and a page's URL are the name itself, and need no note.
    """
    written = spellings_of(typed)
    is_as_typed = _spaced(name) == written[1] or bool(_URL.match(typed) and _spaced(name) == written[-1])
    if name == title:
        return None if is_as_typed else f"{quoted(typed)} is taken for {quoted(title)}."
    if is_as_typed:
        return f"{quoted(name)} is a redirect to {quoted(title)}."
    return f"{quoted(typed)} is taken for {quoted(name)}, which is a redirect to {quoted(title)}."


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
    if url := _URL.match(typed):
        in_path = re.sub(r"\A.*?/(wiki|index\.php)/|\A/(\w\w-\w+/)?", "", url[1])
        inside = parse_qs(url[2] or "").get("title", [unquote(in_path)])[0]
    return typed, _spaced(typed), _spaced(inside)


def _spaced(title: str) -> str:
    return unicodedata.normalize("NFC", " ".join(title.replace("_", " ").split()))


def _decoded(title: str) -> str:
    return _spaced(unquote(title))


def _capitalised(title: str) -> str:
    spaced = _decoded(title)
    return spaced[:1].upper() + spaced[1:]


def _caseless(title: str) -> str:
    return _decoded(title).casefold()


def _have_other_accents(typed: str, title: str) -> bool:
    """Accents may be left out. But if each text has one that the other lacks, as Här and Hår do, they are two words."""
    typed_accents, title_accents = (
        set(filter(unicodedata.combining, unicodedata.normalize("NFD", _caseless(text)))) for text in (typed, title)
    )
    return bool(typed_accents - title_accents and title_accents - typed_accents)


def _after_decoding(fold: Tolerance) -> Tolerance:
    return lambda title: fold(_decoded(title))


def _either(titles: Iterable[str]) -> str:
    return " or ".join(map(quoted, titles))
