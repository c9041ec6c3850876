"""Colours the pages so that those of one colour can be updated together, as GraphLab's chromatic engine does."""

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.compute.vertex.program import AllLinks
from wikigraph.native.arrays import Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import unsigned


def colour_classes(pages: int, links: AllLinks, distance: int) -> list[Ints]:
    """The pages of each colour. No two of one colour are within `distance` links, 1 or 2, in either direction."""
    offsets, neighbours = _undirected_lists(pages, links)
    colours = np.full(pages, pages)
    barred_for = np.full(pages + 1, -1)
    colour_greedily(offsets, neighbours, distance == 2, barred_for, colours)
    pages_by_colour = np.argsort(colours, kind="stable")
    colour_ends = np.cumsum(np.bincount(colours))
    return np.split(pages_by_colour, colour_ends[:-1])


def _undirected_lists(pages: int, links: AllLinks) -> tuple[Ints, Ids]:
    """Page v has the neighbours `neighbours[offsets[v]:offsets[v + 1]]`, by links in either direction."""
    sources = links.sources.astype(np.int64)
    targets = links.targets.astype(np.int64)
    # A pair has a page in its high 32 bits and a neighbour in its low ones, so one sort groups the pairs by page.
    pairs = np.sort(np.concatenate([sources << 32 | targets, targets << 32 | sources]))
    offsets = offsets_of(np.bincount(pairs >> 32, minlength=pages))
    neighbours = pairs.astype(np.uint32)
    return offsets, neighbours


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
