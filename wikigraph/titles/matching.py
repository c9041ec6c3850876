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

from wikigraph.errors import AS_A_NOTE, MissingPageError, UnknownTitleError, quoted
from wikigraph.titles.encoded import encodings_of
from wikigraph.titles.spelling import fold_for, loose

log = logging.getLogger(__name__)

# A page's number, and its title or that of a redirect to it.
Match = tuple[int, str]
# Takes some differences out of a title, so that titles which differ only so become equal.
Tolerance = Callable[[str], str]
# A suggestion is compared by this many characters at most, and must be this alike, on difflib's scale from 0 to 1.
_COMPARED_CHARACTERS = 255
_LEAST_LIKENESS = 0.6
# A title that has the typed words among its own counts as at least this alike.
_LIKENESS_OF_SAME_WORDS = 0.75
_MOST_SUGGESTED = 3
_MOST_NAMED = 5
# The address of a page. Without `//`, a host counts only before a path that starts with `/w`, as `/wiki/` does.
_URL = re.compile(r"\s*(?:(?:https?:)?//[^/]+|[\w.-]+\.\w+(?=/w))(?P<path>/[^?#]*)(?:\?(?P<query>[^#]*))?")
# What comes before the title in a path: `/wiki/`, `/index.php/`, or a language variant such as `/zh-tw/`.
# Arrow reads this pattern too, so it must also be valid in RE2.
BEFORE_TITLE = r"^.*?/(wiki|index\.php)/|^/(\w\w-\w+/)?"


class TypedSpellings(NamedTuple):
    """The three readings of a typed text, in the order in which they are tried."""

    as_typed: str
    # With single spaces in place of underscores and white space.
    tidy: str
    # Tidy too, and only the title: taken out of a URL, or without the section after a `#`.
    bare: str


class Missing(NamedTuple):
    """A title that no page has, how many pages link to it, and its row in the table of wanted pages."""

    title: str
    links: int
    row: int


class Found(NamedTuple):
    """A page's number. Unless its own title was typed, `note` is a sentence that says what led to it."""

    page: int
    note: str | None


def announce(found: Found) -> int:
    """Log the note as a warning, which commands print on standard error, and return the page."""
    if found.note:
        log.warning("%s", found.note, extra=AS_A_NOTE)
    return found.page


class _AlikeNames(NamedTuple):
    """The names of pages, and the missing titles, that are loosely the same as some text."""

    matches: Sequence[Match]
    missing: Sequence[Missing]


def _nothing(text: str) -> Sequence[Never]:
    return ()


@dataclass(frozen=True)
class Chooser:
    """Chooses among the titles of one graph or index, which it looks up through four functions of a text."""

    # The titles and redirects that are loosely the same as the text.
    matches_of: Callable[[str], Sequence[Match]]
    # The titles that the text may be a slip for. They are suggested, and never chosen.
    near: Callable[[str], Sequence[str]] = _nothing
    # The missing titles that are loosely the same as the text.
    missing_of: Callable[[str], Sequence[Missing]] = _nothing
    # The text as the wiki's other scripts write it.
    other_scripts: Callable[[str], Sequence[str]] = _nothing
    language: str | None = None
    # Whether titles may have percent codes, as those of a plain graph may and those of a wiki cannot.
    may_be_encoded: bool = False
    # What the titles are titles of, for messages.
    noun: str = "page"

    def choose(self, typed: str) -> Match:
        """An exact match wins. Next is one that differs in underscores, then the first letter, case, and last accents.

        Missing titles compete like the others, so that one of them is never taken for a page that is spelled alike.
        """
        if not isinstance(typed, str):
            raise TypeError(f"a title is a string, which {typed!r} is not")
        spellings = spellings_of(typed)
        for spelling in dict.fromkeys(spellings):
            if match := self._nearest(typed, spelling):
                return match
        suggestions = list(self.near(spellings.bare))
        advice = f"Did you mean {_either(suggestions)}?" if suggestions else "Check its spelling."
        raise UnknownTitleError(f"there is no {self.noun} {quoted(typed)}. {advice}", typed, suggestions)

    def _nearest(self, typed: str, spelling: str) -> Match | None:
        for page, name in self.matches_of(spelling):
            if name == spelling:
                return page, name
        candidates_of = cache(self._candidates)
        # The same title in another script is nearer than one with other capitals or accents.
        for_same_title = (_unchanged, _spaced, _decoded, _capitalised)
        for_same_words = (str.casefold, _caseless, _after_decoding(fold_for(spelling, self.language)))
        for tolerances in (for_same_title, for_same_words):
            for text in self._in_each_script(spelling):
                if match := self._only_one(typed, text, candidates_of(text), tolerances):
                    return match
        return None

    def _in_each_script(self, text: str) -> Iterator[str]:
        """The text, and then its other spellings. Those are made only if asked for, as their tables load slowly."""
        yield text
        for converted in dict.fromkeys(self.other_scripts(text)):
            if converted != text:
                yield converted

    def _candidates(self, text: str) -> _AlikeNames:
        matches = list(self.matches_of(text))
        if self.may_be_encoded and not any(_spaced(name) == _spaced(text) for _, name in matches):
            for encoded in encodings_of(text):
                matches.extend(self.matches_of(encoded))
        return _AlikeNames(list(dict.fromkeys(matches)), self.missing_of(text))

    def _only_one(
        self, typed: str, text: str, candidates: _AlikeNames, tolerances: Iterable[Tolerance]
    ) -> Match | None:
        """The page whose name equals `text` under the first tolerance under which any candidate does.

        Raises if a missing title is equal under that tolerance, or the names of several pages are.
        """
        for tolerance in tolerances:
            key = tolerance(text)
            matches = [
                (page, name)
                for page, name in candidates.matches
                if tolerance(name) == key and not _have_other_accents(text, name)
            ]
            missing = [each for each in candidates.missing if tolerance(each.title) == key]
            pages = {page for page, _ in matches}
            if missing and not pages:
                raise self._missing_page_error(typed, missing[0], candidates.matches)
            if len(pages) == 1 and not missing:
                return matches[0]
            if pages:
                raise _ambiguous(typed, matches, missing)
        return None

    def _missing_page_error(self, typed: str, missing: Missing, alike: Sequence[Match]) -> MissingPageError:
        titles = [name for _, name in alike[:_MOST_NAMED]] or list(self.near(missing.title))
        subject = "It" if missing.title == typed else quoted(missing.title)
        links = "1 link" if missing.links == 1 else f"{missing.links:,} links"
        message = (
            f"there is no page {quoted(typed)}. {subject} is a missing page: the dump lacks it, and has {links} to it."
        )
        if titles:
            message += f" Did you mean {_either(titles)}?"
        return MissingPageError(message, typed, titles, missing.title, missing.links, missing.row)


def _ambiguous(typed: str, pages: list[Match], missing: list[Missing]) -> UnknownTitleError:
    titles = [title for _, title in pages[:_MOST_NAMED]]
    choices = _either(titles)
    if missing:
        choices += f" or the missing page {quoted(missing[0].title)}"
    return UnknownTitleError(f"{quoted(typed)} could be {choices}. Type it exactly.", typed, titles)


def choose(typed: str, matches_of: Callable[[str], list[Match]], near: Callable[[str], list[str]]) -> Match:
    """The page that a typed title means in a plain graph, which has no redirects and no missing titles.

    If the page's title is not the one that was typed, a note is logged.
    """

    def same_words(text: str) -> list[Match]:
        return [(page, name) for page, name in matches_of(text) if loose(name) == loose(text)]

    page, title = Chooser(same_words, near, may_be_encoded=True).choose(typed)
    announce(Found(page, note_on(typed, title, title)))
    return page, title


def note_on(typed: str, name: str, title: str) -> str | None:
    """What led from a typed text, by the `name` that it matched, to a page's `title`.

    Underscores for spaces and a page's URL are the name itself, and need no note.
    """
    spellings = spellings_of(typed)
    is_its_url = bool(_URL.match(typed)) and _spaced(name) == spellings.bare
    is_as_typed = is_its_url or _spaced(name) == spellings.tidy
    if name == title:
        return None if is_as_typed else f"{quoted(typed)} is taken for {quoted(title)}."
    if is_as_typed:
        return f"{quoted(name)} is a redirect to {quoted(title)}."
    return f"{quoted(typed)} is taken for {quoted(name)}, which is a redirect to {quoted(title)}."


def most_alike(typed: str, titles: Iterable[str], fold: Callable[[str], str]) -> list[str]:
    """The few titles to suggest for a typed text, the best first. `fold` gives the form in which they are compared."""
    key = fold(typed)[:_COMPARED_CHARACTERS]
    matcher = difflib.SequenceMatcher(b=key)
    likeness = {}
    for title in set(titles):
        folded = fold(title)[:_COMPARED_CHARACTERS]
        matcher.set_seq1(folded)
        if f" {key} " in f" {folded} ":
            likeness[title] = max(_LIKENESS_OF_SAME_WORDS, matcher.ratio())
        # The two quick ratios are upper bounds, which rule out most titles cheaply.
        elif matcher.real_quick_ratio() >= _LEAST_LIKENESS and matcher.quick_ratio() >= _LEAST_LIKENESS:
            likeness[title] = matcher.ratio()
    alike = [title for title in likeness if likeness[title] >= _LEAST_LIKENESS]
    alike.sort(key=lambda title: (-likeness[title], title))
    return alike[:_MOST_SUGGESTED]


def spellings_of(typed: str) -> TypedSpellings:
    return TypedSpellings(as_typed=typed, tidy=_spaced(typed), bare=_spaced(_bare_title(typed)))


def _bare_title(typed: str) -> str:
    url = _URL.match(typed)
    if not url:
        before_section, _, _ = typed.partition("#")
        return unquote(before_section)
    parameters = parse_qs(url["query"] or "")
    if "title" in parameters:
        return parameters["title"][0]
    return unquote(re.sub(BEFORE_TITLE, "", url["path"]))


def _unchanged(title: str) -> str:
    return title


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
    typed_accents = _accents_in(typed)
    title_accents = _accents_in(title)
    return bool(typed_accents - title_accents and title_accents - typed_accents)


def _accents_in(text: str) -> set[str]:
    apart = unicodedata.normalize("NFD", _caseless(text))
    return {character for character in apart if unicodedata.combining(character)}


def _after_decoding(fold: Tolerance) -> Tolerance:
    return lambda title: fold(_decoded(title))


def _either(titles: Iterable[str]) -> str:
    return " or ".join(map(quoted, titles))
