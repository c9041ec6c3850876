"""Cuts the map into tiles, so that a viewer loads only what is in sight, and the important pages first.

Level 0 is one tile, and each further level halves the sides of the tiles. Levels 0 to z together have the highest
8,192 * 4**z pages, each of them once. So the dots are as dense on one side of a tile's edge as on the other, and no
tile needs to be stored.
"""

from dataclasses import dataclass

import numpy as np

from wikigraph.columns.arrays import concatenated
from wikigraph.errors import UsageError
from wikigraph.native.arrays import Flags, Floats, Ints
from wikigraph.store.tables import Numbers

PAGES_IN_LEVEL_0 = 8192


@dataclass(frozen=True)
class MapTile:
    """One square of a level. `x` counts the tiles from the left, and `y` from the top."""

    level: int
    x: int
    y: int

    def __post_init__(self) -> None:
        if self.x not in range(self._across) or self.y not in range(self._across):
            raise UsageError(f"the tiles of level {self.level} are numbered from 0 to {self._across - 1:,} each way")

    @property
    def page_rows(self) -> range:
        """The rows of the page table that the tiles of this level share among them."""
        stop = PAGES_IN_LEVEL_0 * 4**self.level
        return range(stop // 4 if self.level else 0, stop)

    def indices_within(self, x: Floats, y: Floats) -> Ints:
        """The indices in `x` and `y` of the points that lie in the tile."""
        in_column = np.flatnonzero(self._are_in_strip(x, self.x))
        return in_column[self._are_in_strip(y[in_column], self.y)]

    @property
    def _across(self) -> int:
        return 1 << self.level

    def _are_in_strip(self, values: Floats, strip: int) -> Flags:
        """A point on an edge belongs to the later strip, and one on the map's far edge to the last."""
        is_last = strip == self._across - 1
        end = np.inf if is_last else (strip + 1) / self._across
        return (values >= strip / self._across) & (values < end)


def rows_in_tile(tile: MapTile, x: Numbers, y: Numbers) -> Ints:
    """The rows of the tile's pages, ascending. Only the level's own rows of the columns `x` and `y` are read."""
    wanted = tile.page_rows
    found = []
    batch_start = 0
    for batch_x, batch_y in zip(x.pieces(), y.pieces(), strict=True):
        if batch_start >= wanted.stop:
            break
        part = slice(max(0, wanted.start - batch_start), wanted.stop - batch_start)
        found.append(batch_start + part.start + tile.indices_within(batch_x[part], batch_y[part]))
        batch_start += len(batch_x)
    return concatenated(found, np.int64)
