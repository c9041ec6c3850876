"""Finds words anywhere in the titles of the highest pages."""

import re
from collections.abc import Iterable
from urllib.parse import unquote
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import as_numpy, number_array, text_array
from wikigraph.native.arrays import Ints
from wikigraph.store.store import Store
from wikigraph.titles.spelling import loose

# Each search is a scan, so it covers only so many pages.
SCANNED_PAGES = 1 << 17
# In the syntax of RE2, which Arrow uses. A word is a run of letters, marks and digits, in any script.
_WORD_START = r"(?:^|[^\pL\pM\pN])"
_WORD_END = r"(?:$|[^\pL\pM\pN])"
# A slip turns a shorter word into too many others, and the pattern of a longer one is slow.
_LENGTHS_WITH_SLIPS = range(4, 31)
_IN_A_WORD = "[^ ]"


class TitleWords:
    """The titles of the highest pages, *folded*: without their case and accents.

    Each method takes folded text, and gives the matching pages, the highest first. Words may come in any order.
    """

    def __init__(self, folded: pa.Array) -> None:
        self._folded = folded

    @staticmethod
    def of(store: Store) -> "TitleWords":
        """The titles are folded once, and kept for as long as the index is open."""
        if store not in _kept:
            _kept[store] = TitleWords(_folded_titles(store))
        return _kept[store]

    def whole(self, words: list[str]) -> Ints:
        return self._matching(_WORD_START + re.escape(word) + _WORD_END for word in words)

    def starting(self, words: list[str]) -> Ints:
        return self._matching(_WORD_START + re.escape(word) for word in words)

    def holding(self, text: str) -> Ints:
        return self._matching([re.escape(text)])

    def nearly(self, words: list[str]) -> Ints:
        """As `whole`, but each word may have one slip."""
        return self._matching(_WORD_START + _with_a_slip(word) + _WORD_END for word in words)

    def _matching(self, patterns: Iterable[str]) -> Ints:
        """The pages whose titles match every pattern."""
        import pyarrow.compute as pc  # It takes a fifth of a small question's time to import.

        titles = self._folded
        pages = np.arange(len(titles))
        for pattern in patterns:
            if not len(pages):
                break
            is_match = pc.match_substring_regex(titles, pattern)
            matching = as_numpy(pc.indices_nonzero(is_match), np.int64)
            titles = titles.take(number_array(matching))
            pages = pages[matching]
        return pages


_kept: WeakKeyDictionary[Store, TitleWords] = WeakKeyDictionary()


def _folded_titles(store: Store) -> pa.Array:
    pages = range(min(SCANNED_PAGES, len(store.pages)))
    titles = store.pages.take(pages, ["title"])["title"].to_pylist()
    if store.is_of_a_plain_graph:  # Its titles may be percent-encoded.
        titles = list(map(unquote, titles))
    return text_array([loose(title) for title in titles])


def _with_a_slip(word: str) -> str:
    """A pattern for the word with one letter dropped, added or changed, or with two neighbours swapped."""
    if len(word) not in _LENGTHS_WITH_SLIPS:
        return re.escape(word)
    patterns = [re.escape(word) + _IN_A_WORD]
    for place in range(len(word)):
        before, letter, after = word[:place], word[place], word[place + 1 :]
        changed_or_dropped = f"{re.escape(before)}{_IN_A_WORD}?{re.escape(after)}"
        added = f"{re.escape(before)}{_IN_A_WORD}{re.escape(letter + after)}"
        swapped = re.escape(before + after[:1] + letter + after[1:])
        patterns += [changed_or_dropped, added, swapped]
    return f"(?:{'|'.join(patterns)})"
