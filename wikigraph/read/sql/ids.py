"""Joins by id, as lookups in arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikigraph.native.arrays import Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import prefetch, unsigned

# What an id leads to. A page has its id in the graph, from 0, and the missing title m has MISSING - m.
DANGLING, UNWANTED, IN_A_LOOP, BROKEN, INVALID, MISSING = range(-1, -7, -1)
# The tally of a link that is dropped for its target is at -1 - that; these come after.
TO_ITSELF, FROM_ELSEWHERE = range(-MISSING - 1, -MISSING + 1)
TALLIES = FROM_ELSEWHERE + 1
_SPARE = 1 << 20
_AHEAD = 48
_UNSET = np.iinfo(np.int32).min


@dataclass(frozen=True)
class IdMap:
    """An int32 for each id, which is `values[id]`. If ids are too far apart for that, it goes by their place in `keys`.

    The last value is that of every id that was not given. `repeats` counts the ids that had been given before.
    """

    values: Any
    keys: Ints | None = None
    repeats: int = 0

    @staticmethod
    def of(count: int, bounds: tuple[int, int], blocks: Iterable[tuple[Any, Any]], absent: int = DANGLING) -> "IdMap":
        """From blocks of ids and their values. There are `count` of them, within the `bounds`."""
        if bounds[0] >= 0 and bounds[1] < 8 * count + _SPARE:
            values = np.full(bounds[1] + 2, _UNSET, np.int32)
            for ids, given in blocks:
                values[ids] = given
            distinct = len(values) - _fill_unset(values, absent)
            return IdMap(values, repeats=count - distinct)
        keys, values = map(np.concatenate, zip(*blocks, strict=True))
        order = np.argsort(keys)
        keys = keys[order].astype(np.int64)
        return IdMap(np.append(values[order], absent).astype(np.int32), keys, int((keys[1:] == keys[:-1]).sum()))

    @staticmethod
    def from_arrays(ids: Any, values: Any, absent: int = DANGLING) -> "IdMap":
        return IdMap.of(len(ids), (int(ids.min(initial=0)), int(ids.max(initial=0))), [(ids, values)], absent)

    def places(self, ids: Any) -> Ints:
        """Ids as indexes of `values`, which may lie outside it."""
        if self.keys is None:
            return np.asarray(ids, np.int64)
        places = np.searchsorted(self.keys, ids)
        return np.where(self.keys[np.minimum(places, len(self.keys) - 1)] == ids, places, -1)

    def __getitem__(self, ids: Any) -> Any:
        return self.values[np.minimum(self.places(ids).view(np.uint64), len(self.values) - 1).view(np.int64)]


def _fill_unset(values: NDArray[np.int32], absent: int) -> int:
    """Returns how many were unset. It goes by runs, so as to need no second array of that length."""
    count = 0
    for start in range(0, len(values), _SPARE):
        run = values[start : start + _SPARE]
        is_unset = run == _UNSET
        np.putmask(run, is_unset, absent)
        count += int(np.count_nonzero(is_unset))
    return count


class Joined(NamedTuple):
    """Source, target, source and so on: of `links` to pages, and of `red_links` to missing titles by their numbers."""

    links: Ids
    red_links: Ids
    tally: Ints


def join(rows: Iterable[tuple[Ints, Ints]], pages: IdMap, targets: IdMap, room: int) -> Iterator[Joined]:
    """From rows of a page's id and a target's, blocks of about `room` links. Each is good only until the next."""
    out, counts = Joined(np.empty(0, np.uint32), np.empty(0, np.uint32), np.zeros(TALLIES, np.int64)), (0, 0)
    for sources, ends in rows:
        if max(counts) + 2 * len(sources) > len(out.links):
            yield Joined(out.links[: counts[0]], out.red_links[: counts[1]], out.tally)
            counts, out.tally[:] = (0, 0), 0
            if (size := 2 * max(room, len(sources))) > len(out.links):
                out = Joined(np.empty(size, np.uint32), np.empty(size, np.uint32), out.tally)
        counts = join_links(pages.places(sources), targets.places(ends), pages.values, targets.values, out, counts)
    yield Joined(out.links[: counts[0]], out.red_links[: counts[1]], out.tally)


@kernel
def join_links(
    sources: Ints, ends: Ints, pages: Any, targets: Any, out: Joined, counts: tuple[int, int]
) -> tuple[int, int]:
    """Append each row to the links or the red links, or tally it. Returns the new `counts` of their entries.

    Invariant: every row is in exactly one of the three, and an id outside its array is DANGLING.
    """
    (links, red_links, tally), (blue, red) = out, counts
    last_page, last_target = unsigned(len(pages) - 1), unsigned(len(targets) - 1)
    for i in range(len(sources)):
        prefetch(pages, sources[unsigned(min(i + _AHEAD, len(sources) - 1))])
        source, target = pages[min(unsigned(sources[i]), last_page)], targets[min(unsigned(ends[i]), last_target)]
        if source < 0:
            tally[0 if source == DANGLING else FROM_ELSEWHERE] += 1
        elif target == source:
            tally[TO_ITSELF] += 1
        elif target >= 0:
            links[unsigned(blue)], links[unsigned(blue + 1)] = source, target
            blue += 2
        elif target <= MISSING:
            red_links[unsigned(red)], red_links[unsigned(red + 1)] = source, MISSING - target
            red += 2
        else:
            tally[unsigned(-1 - target)] += 1
    return blue, red
