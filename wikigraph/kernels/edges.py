"""Turns pairs of page ids into lists of in-links. An edge is a uint64: its target above its source."""

from wikigraph.kernels.arrays import Ids, Ints, Words
from wikigraph.kernels.dictionary import ABSENT
from wikigraph.kernels.jit import helper, kernel
from wikigraph.kernels.simd import signed, unsigned

_LOW = 0xFFFFFFFF


@helper
def _band_of(page: int, bounds: Ints, hints: Ids, shift: int) -> int:
    """The band b with `bounds[b] <= page < bounds[b + 1]`. `hints[page >> shift]` is b or a little less."""
    band = signed(hints[unsigned(page >> shift)])
    while page >= bounds[unsigned(band + 1)]:
        band += 1
    return band


@kernel
def count_by_band(pages: Ids, first: int, step: int, bounds: Ints, hints: Ids, shift: int, counts: Ints) -> None:
    """Count `pages[first::step]` by band."""
    for i in range(first, len(pages), step):
        counts[unsigned(_band_of(signed(pages[unsigned(i)]), bounds, hints, shift))] += 1


@kernel
def route_edges(ids: Ids, bounds: Ints, hints: Ids, shift: int, cursors: Ints, edges: Words) -> None:
    """Append each row's edge at the cursor of its target's band.

    `ids` holds source, target, source and so on; an ABSENT source repeats the one before.
    """
    source = 0
    for i in range(0, len(ids), 2):
        given, target = signed(ids[unsigned(i)]), signed(ids[unsigned(i + 1)])
        source = source if given == ABSENT else given
        band = unsigned(_band_of(target, bounds, hints, shift))
        edges[unsigned(cursors[band])] = target << 32 | source
        cursors[band] += 1


@kernel
def route_pages(pages: Ids, bounds: Ints, hints: Ids, shift: int, cursors: Ints, out: Ids) -> None:
    """Append each page at the cursor of its band."""
    for i in range(len(pages)):
        band = unsigned(_band_of(signed(pages[i]), bounds, hints, shift))
        out[unsigned(cursors[band])] = pages[i]
        cursors[band] += 1


@kernel
def compress_edges(edges: Words, first_page: int, keep_repeats: bool, offsets: Ints, sources: Ids) -> int:
    """Turn sorted edges into in-link lists, and return their total length.

    Invariant: `sources[offsets[v]:offsets[v + 1]]` are the pages that link to `first_page + v`, ascending.
    `offsets` must come filled with zeros.
    """
    count = 0
    for i in range(len(edges)):
        edge = edges[i]
        sources[unsigned(count)] = signed(edge) & _LOW
        count += keep_repeats or i == 0 or edge != edges[i - 1]
        offsets[unsigned(signed(edge >> unsigned(32)) - first_page + 1)] = count
    for page in range(1, len(offsets)):
        offsets[page] = max(offsets[page], offsets[page - 1])
    return count


@kernel
def count_pages(pages: Ids, first_page: int, counts: Ids) -> None:
    for i in range(len(pages)):
        counts[unsigned(signed(pages[i]) - first_page)] += 1


@kernel
def gather_lists(pages: Ids, starts: Ints, offsets: Ints, out: Ids) -> None:
    """Fill `out[offsets[k]:offsets[k + 1]]` with as many of `pages` from `starts[k]` on."""
    for k in range(len(starts)):
        shift = starts[k] - offsets[k]
        for at in range(offsets[k], offsets[k + 1]):
            out[unsigned(at)] = pages[unsigned(at + shift)]
