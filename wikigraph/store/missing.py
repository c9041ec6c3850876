"""Finds missing titles, without reading all of them.

Their table is in the order of their links, and then of their code points. So it is a few thousand runs, each of which
is sorted like a dictionary, and a search can leap over all titles that start in a way that cannot match.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import neg

from wikigraph.store.tables import MappedTable
from wikigraph.titles.folding import Folding
from wikigraph.titles.matching import Missing
from wikigraph.titles.spelling import loose

# The search tries so many code points for the next one that can match. If none can, it leaps to the last of them.
_LOOKED_AHEAD = 256
_LAST_CODE = 0x10FFFF


class MissingTitles:
    def __init__(self, table: MappedTable) -> None:
        self._table = table

    def equal(self, text: str) -> list[Missing]:
        """The missing titles that are loosely spelled as `text`, the most linked first."""
        search = _Search(text)
        key = loose(text)
        title = self._table.title
        return [
            Missing(title(row), links, row)
            for links, run in self._runs
            for row in self._candidates(run, search)
            if loose(title(row)) == key
        ]

    @cached_property
    def _runs(self) -> list[tuple[int, range]]:
        """Each run's count of links, and its rows. No run crosses from one batch to the next."""
        runs = []
        first_row = 0
        for piece in self._table.numbers("links_in").pieces():
            counts = piece.data
            start = 0
            while start < len(counts):
                stop = bisect_right(counts, -counts[start], start + 1, key=neg)
                runs.append((counts[start], range(first_row + start, first_row + stop)))
                start = stop
            first_row += len(counts)
        return runs

    def _candidates(self, run: range, search: "_Search") -> Iterator[int]:
        """The rows of the run whose titles fold as the text does, and some whose titles are only the start of it."""
        place = 0
        while place < len(run):
            title = self._table.title(run[place])
            bound = search.next_possible(title)
            if bound is None:
                yield run[place]
                place += 1
            else:
                place = bisect_left(run, bound, place + 1, key=self._table.title)


class _Search:
    """Which titles can fold as a text does. It remembers what it works out, as every run asks much the same."""

    def __init__(self, text: str) -> None:
        self._folding = Folding()
        self._key = self._folding(text)
        # By the length of the key that has been matched and a character that does not fit: the next one that may.
        self._next: dict[tuple[int, str], str] = {}

    def next_possible(self, title: str) -> str | None:
        """None if the folded title starts the key. Otherwise a bound: no title from this one up to it can match."""
        matched = 0
        for place, character in enumerate(title):
            folded = self._folded(ord(character))
            if not self._key.startswith(folded, matched):
                return title[:place] + self._next_character(matched, character)
            matched += len(folded)
        return None

    def _next_character(self, matched: int, character: str) -> str:
        if (matched, character) not in self._next:
            last = min(ord(character) + _LOOKED_AHEAD, _LAST_CODE)
            ahead = range(ord(character) + 1, last)
            fitting = (code for code in ahead if self._key.startswith(self._folded(code), matched))
            self._next[matched, character] = chr(next(fitting, last))
        return self._next[matched, character]

    def _folded(self, code: int) -> str:
        return self._folding.setdefault(code, self._folding[code])
