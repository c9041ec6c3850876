"""Pages by their names: the nearest matches first, and among matches that are as near, the important ones."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Ids, Ints
from wikigraph.query.title_words import TitleWords
from wikigraph.store.store import Store
from wikigraph.titles.encoded import encodings_of
from wikigraph.titles.matching import spellings_of
from wikigraph.titles.spelling import loose

# Each order of the typed words is looked up, so there may be only a few.
_MOST_WORDS_REORDERED = 3
_SORTED_AT_FIRST = 256


class Hit(NamedTuple):
    """A page, and the redirect by which it was found, if it was. A guess is spelled only nearly as the text is."""

    page: int
    redirect: str | None
    is_guess: bool = False


def search(store: Store, text: str, limit: int) -> list[Hit]:
    """The pages that match the text. If none does, those whose titles would match but for a slip of the keys."""
    text = spellings_of(text)[-1 if "//" in text else 1]
    text = text.encode(errors="replace").decode()  # Arrow refuses the half of a surrogate pair.
    if not _folded_words(text) or not limit:
        return []
    hits: dict[int, Hit] = {}
    for hit in _matches(store, text):
        hits.setdefault(hit.page, hit)
        if len(hits) == limit:
            break
    if hits:
        return list(hits.values())
    title, _, section = text.partition("#")
    if title and section:
        return search(store, title, limit)
    guesses = TitleWords.of(store).nearly(_folded_words(text))
    return [Hit(page, None, is_guess=True) for page in guesses[:limit].tolist()]


def _words(text: str) -> list[str]:
    """Other marks than commas stay with their word, since C++ is not C."""
    return re.findall(r"[^\s,]+", text)


def _folded_words(text: str) -> list[str]:
    return list(dict.fromkeys(_words(loose(text))))


def _matches(store: Store, text: str) -> Iterator[Hit]:
    """From the nearest kind of match to the loosest. A kind is only looked for once those before it are used up."""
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
    return sorted(hits, key=lambda hit: (_name(store, hit) != text, _name(store, hit) != capitalised, hit.page))


def _partly_named(store: Store, text: str) -> Iterator[Hit]:
    """Titles with the whole words; names that start so; titles with words that start so; titles that hold the text."""
    words = _folded_words(text)
    if len(text) > 1:  # One letter is the start of a title far more often than it is a word.
        yield from _titled(TitleWords.of(store).whole(words))
        yield from _starting(store, f"{text} ", redirects=np.empty(0, np.int64))  # Also below the scanned pages.
    yield from _starting(store, text, redirects=store.redirect_names.starting(text))
    yield from _titled(TitleWords.of(store).starting(words))
    yield from _titled(TitleWords.of(store).holding(loose(text)))


def _titled(pages: Ints) -> Iterator[Hit]:
    return (Hit(int(page), None) for page in pages)


def _starting(store: Store, text: str, redirects: Ints | Ids) -> Iterator[Hit]:
    """The pages whose title starts with the text, or one of whose `redirects` does, the highest first."""
    titles = store.page_names.starting(text)
    led_to = store.redirects.numbers("page")[redirects.astype(np.int64)]
    pages = np.concatenate([titles, led_to], dtype=np.int64)
    start, last_page = loose(text), None
    for place in _lowest_first(pages):
        page = int(pages[place])
        if page == last_page:  # A page can have thousands of names that start alike.
            continue
        is_title = place < len(titles)
        hit = Hit(page, None if is_title else store.redirects.title(int(redirects[place - len(titles)])))
        # Names are sorted without any marks, also without those that make another word.
        if loose(_name(store, hit)).startswith(start):
            last_page = page
            yield hit


def _name(store: Store, hit: Hit) -> str:
    return store.pages.title(hit.page) if hit.redirect is None else hit.redirect


def _lowest_first(numbers: Ints) -> Iterator[int]:
    """Their places, as a stable sort would order them. Most callers want only a few, so it sorts more as they go."""
    given, wanted = 0, _SORTED_AT_FIRST
    while given < len(numbers):
        bound = np.partition(numbers, wanted)[wanted] if wanted < len(numbers) else numbers.max()
        places = np.flatnonzero(numbers <= bound)
        yield from places[np.argsort(numbers[places], kind="stable")][given:].tolist()
        given = len(places)
        wanted *= 16
