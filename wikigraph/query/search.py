"""Pages by their names: the nearest matches first, and among matches that are as near, the important ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import text_array
from wikigraph.native.arrays import Ids, Ints
from wikigraph.query.title_words import SCANNED_PAGES, TitleWords
from wikigraph.store.store import Store
from wikigraph.titles.encoded import encodings_of
from wikigraph.titles.matching import Missing, spellings_of
from wikigraph.titles.spelling import loose

# Each order of the typed words is looked up, so there may be only a few.
_MOST_WORDS_REORDERED = 3
_SORTED_AT_FIRST = 256


class Hit(NamedTuple):
    """A page, and the redirect by which it was found, if it was. A guess is spelled only nearly as the text is."""

    page: int
    redirect: str | None
    is_guess: bool = False


@dataclass(frozen=True)
class SearchResults:
    """The pages that a search found, with all that a search box should say about them."""

    # The columns title, redirect, rank and place.
    rows: pa.Table
    # Whether the limit cut the rows short.
    has_more: bool
    # Whether nothing matched, so that the rows are titles which differ from the text by a slip of the keys.
    are_guesses: bool
    # The missing page that the text names, if it names one.
    missing: Missing | None
    # Words inside a title were looked for among only this many top pages; None if among all.
    pages_scanned: int | None


def search(store: Store, text: str, limit: int) -> pa.Table:
    """The columns `title`, `redirect`, `rank` and `place` of the pages that match the text."""
    return _as_table(store, _hits(store, text, limit))


def search_results(store: Store, text: str, limit: int) -> SearchResults:
    hits = _hits(store, text, limit + 1)
    return SearchResults(
        rows=_as_table(store, hits[:limit]),
        has_more=len(hits) > limit,
        are_guesses=any(hit.is_guess for hit in hits),
        missing=store.missing(text),
        pages_scanned=SCANNED_PAGES if len(store.pages) > SCANNED_PAGES else None,
    )


def _as_table(store: Store, hits: list[Hit]) -> pa.Table:
    pages = np.array([hit.page for hit in hits], np.int64)
    table = store.pages.take(pages, ["title", "rank", "place"])
    return table.add_column(1, "redirect", text_array([hit.redirect for hit in hits]))


def _hits(store: Store, typed: str, limit: int) -> list[Hit]:
    """The pages that match the text. If none does, those whose titles would match but for a slip of the keys."""
    text = _text_to_look_for(typed)
    if not _folded_words(text) or not limit:
        return []
    best_by_page: dict[int, Hit] = {}
    for hit in _matches(store, text):
        best_by_page.setdefault(hit.page, hit)
        if len(best_by_page) == limit:
            break
    if best_by_page:
        return list(best_by_page.values())
    title, _, section = text.partition("#")
    if title and section:
        return _hits(store, title, limit)
    guesses = TitleWords.of(store).nearly(_folded_words(text))
    return [Hit(page, None, is_guess=True) for page in guesses[:limit].tolist()]


def _text_to_look_for(typed: str) -> str:
    """The title that a URL names, or else the typed text with its spaces tidied."""
    _, tidied, in_the_url = spellings_of(typed)
    text = in_the_url if "//" in typed else tidied
    return text.encode(errors="replace").decode()  # Arrow refuses the half of a surrogate pair.


def _words(text: str) -> list[str]:
    """Spaces and commas part the words. Other marks stay with their word, since C++ is not C."""
    return re.findall(r"[^\s,]+", text)


def _folded_words(text: str) -> list[str]:
    return list(dict.fromkeys(_words(loose(text))))


def _matches(store: Store, text: str) -> Iterator[Hit]:
    """All hits, the nearest kind of match first. A kind is looked for only when the earlier kinds are used up."""
    spellings = store.in_all_scripts(text)
    encoded = encodings_of(text) if store.is_of_a_plain_graph else []
    for spelling in spellings + encoded:
        yield from _named(store, spelling)
    if 1 < len(_words(text)) <= _MOST_WORDS_REORDERED:
        for order in permutations(_words(text)):
            yield from _named(store, " ".join(order))
    for spelling in spellings:
        yield from _partly_named(store, spelling)


def _named(store: Store, text: str) -> list[Hit]:
    """The pages with a name that is loosely the text: the nearest spelling first, and then the highest."""
    leads_to = store.redirects.numbers("page")
    hits = [Hit(page, None) for page in store.page_names.equal(text)]
    hits += [Hit(int(leads_to[row]), store.redirects.title(row)) for row in store.redirect_names.equal(text)]
    capitalised = text[:1].upper() + text[1:]

    def nearest_first(hit: Hit) -> tuple[bool, bool, int]:
        name = _name(store, hit)
        return name != text, name != capitalised, hit.page

    return sorted(hits, key=nearest_first)


def _partly_named(store: Store, text: str) -> Iterator[Hit]:
    """Titles with the whole words; names that start so; titles with words that start so; titles that hold the text."""
    words = _folded_words(text)
    if len(text) > 1:  # One letter is the start of a title far more often than it is a word.
        yield from _titled(TitleWords.of(store).whole(words))
        # The sorted titles find a first word also among the pages that TitleWords does not scan.
        yield from _starting(store, f"{text} ", redirects=np.empty(0, np.int64))
    yield from _starting(store, text, redirects=store.redirect_names.starting(text))
    yield from _titled(TitleWords.of(store).starting(words))
    yield from _titled(TitleWords.of(store).holding(loose(text)))


def _titled(pages: Ints) -> Iterator[Hit]:
    return (Hit(int(page), None) for page in pages)


def _starting(store: Store, text: str, redirects: Ints | Ids) -> Iterator[Hit]:
    """The pages whose title starts with the text, or one of whose `redirects` does, the highest first."""
    by_title = store.page_names.starting(text)
    by_redirect = store.redirects.numbers("page")[redirects.astype(np.int64)]
    pages = np.concatenate([by_title, by_redirect], dtype=np.int64)
    prefix = loose(text)
    last_page = None
    for position in _lowest_first(pages):
        page = int(pages[position])
        if page == last_page:  # A page can have thousands of names that start alike.
            continue
        redirect = None
        if position >= len(by_title):
            redirect = store.redirects.title(int(redirects[position - len(by_title)]))
        hit = Hit(page, redirect)
        # The index sorts names without any marks, though some marks make another word.
        if loose(_name(store, hit)).startswith(prefix):
            last_page = page
            yield hit


def _name(store: Store, hit: Hit) -> str:
    """The title or the redirect that matched."""
    return store.pages.title(hit.page) if hit.redirect is None else hit.redirect


def _lowest_first(numbers: Ints) -> Iterator[int]:
    """The positions that a stable argsort gives. Most callers take only a few, so it sorts more as they go on."""
    given = 0
    wanted = _SORTED_AT_FIRST
    while given < len(numbers):
        bound = np.partition(numbers, wanted)[wanted] if wanted < len(numbers) else numbers.max()
        positions = np.flatnonzero(numbers <= bound)
        in_order = positions[np.argsort(numbers[positions], kind="stable")]
        yield from in_order[given:].tolist()
        given = len(positions)
        wanted *= 16
