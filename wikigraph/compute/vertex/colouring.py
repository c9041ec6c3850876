"""Colours the pages so that those of one colour can be updated together, as GraphLab's chromatic engine does."""

import numpy as np

from wikigraph.columns.arrow import offsets_of
from wikigraph.compute.vertex.program import AllLinks
from wikigraph.native.arrays import Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import unsigned

DISTANCES = {"synchronous": 0, "vertex": 0, "edge": 1, "full": 2}


def colour_classes(pages: int, links: AllLinks, distance: int) -> list[Ints]:
    """The pages of each colour. No two of one colour are within the `distance`, by links in either direction."""
    ends = links.sources.astype(np.int64), links.targets.astype(np.int64)
    pairs = np.sort(np.concatenate([ends[0] << 32 | ends[1], ends[1] << 32 | ends[0]]))
    offsets, colours = offsets_of(np.bincount(pairs >> 32, minlength=pages)), np.full(pages, pages)
    colour_greedily(offsets, pairs.astype(np.uint32), distance == 2, np.full(pages + 1, -1), colours)
    return np.split(np.argsort(colours, kind="stable"), np.cumsum(np.bincount(colours))[:-1])


@kernel
def colour_greedily(offsets: Ints, neighbours: Ids, is_two_steps: bool, barred_for: Ints, colours: Ints) -> None:
    """Give each page in turn the lowest colour that none near it has. `colours` must come filled with their count.

    Invariant: `barred_for[c] == page` exactly if a page near `page` has the colour c.
    """
    for page in range(len(colours)):
        for k in range(offsets[page], offsets[page + 1]):
            near = neighbours[unsigned(k)]
            barred_for[unsigned(colours[near])] = page
            for far in range(offsets[near], offsets[near + 1] if is_two_steps else 0):
                barred_for[unsigned(colours[neighbours[unsigned(far)]])] = page
        colour = 0
        while barred_for[unsigned(colour)] == page:
            colour += 1
        colours[page] = colour
