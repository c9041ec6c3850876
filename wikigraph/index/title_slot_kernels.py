"""A hash table of the titles in a mapped file, which holds no copy of them.

A slot is 0, or has a title's row plus one in its low bits, and in the others a *tag* from the title's hash.
"""

from typing import NamedTuple

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import NO_ROW, Bytes, Ids, Int32s, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import load64, prefetch, signed, unsigned
from wikigraph.native.spans import hash_span, same_span

_ALL = 0xFFFFFFFF
_AHEAD = 16


class MappedTitles(NamedTuple):
    """Arrow's strings in a `file`, in batches of `batch_rows`. Each batch has its offsets and its text somewhere."""

    file: Bytes
    offsets_at: Ints
    text_at: Ints
    batch_rows: int


class TitleSlots(NamedTuple):
    """There are more `slots` than titles. The low `row_bits` of a slot have its row."""

    slots: Ids
    row_bits: int


@helper
def _place_of_offset(titles: MappedTitles, row: int) -> tuple[int, int]:
    """A row's batch, and the byte of the file at which the row's offset lies."""
    batch = signed(unsigned(row) // unsigned(titles.batch_rows))
    return batch, titles.offsets_at[batch] + 8 * (row - batch * titles.batch_rows)


@helper
def _span_of(titles: MappedTitles, row: int) -> tuple[int, int]:
    """Where a row's title starts in the file, and its length."""
    batch, at = _place_of_offset(titles, row)
    offset = signed(load64(titles.file, at))
    return titles.text_at[batch] + offset, signed(load64(titles.file, at + 8)) - offset


@helper
def _home(table: TitleSlots, code: int) -> int:
    """From the hash's high bits; the tag has its low ones."""
    return signed(unsigned(code) * unsigned(len(table.slots)) >> unsigned(32))


@helper
def _after(table: TitleSlots, slot: int) -> int:
    return slot + 1 if slot + 1 < len(table.slots) else 0


@helper
def _next_candidate(table: TitleSlots, code: int, slot: int) -> tuple[int, int]:
    """The first slot from `slot` on that has the hash's tag, and its row; or the first empty slot, and NO_ROW."""
    tag = signed(code) << table.row_bits & _ALL
    while table.slots[unsigned(slot)]:
        without_tag = signed(table.slots[unsigned(slot)]) ^ tag
        if without_tag >> table.row_bits == 0:
            return slot, without_tag - 1
        slot = _after(table, slot)
    return slot, NO_ROW


@kernel
def add_titles(titles: MappedTitles, first_row: int, hashes: Ids, table: TitleSlots) -> None:
    """Give a slot to each of the `len(hashes)` rows from `first_row` on. `hashes` is working memory."""
    for n in range(len(hashes)):
        start, length = _span_of(titles, first_row + n)
        hashes[n] = hash_span(titles.file, start, length)
    for n in range(len(hashes)):
        prefetch(table.slots, _home(table, hashes[min(n + _AHEAD, len(hashes) - 1)]))
        slot = _home(table, hashes[n])
        while table.slots[unsigned(slot)]:
            slot = _after(table, slot)
        table.slots[unsigned(slot)] = signed(hashes[n]) << table.row_bits & _ALL | first_row + n + 1


@kernel
def find_titles(titles: MappedTitles, table: TitleSlots, sought: Spans, hashes: Ids, rows: Int32s) -> None:
    """The row of each sought title, or NO_ROW. Invariant: a title gets a row only if their bytes are equal.

    A look-up is three loads that each miss the cache. So the first pass only guesses the rows, by their tags, and the
    second asks for the offset and the text of a guess some titles ahead.
    """
    last = len(rows) - 1
    for n in range(len(rows)):
        prefetch(table.slots, _home(table, hashes[min(n + _AHEAD, last)]))
        _, rows[n] = _next_candidate(table, hashes[n], _home(table, hashes[n]))
    for n in range(len(rows)):
        _, offset_at = _place_of_offset(titles, max(rows[min(n + 2 * _AHEAD, last)], 0))
        prefetch(titles.file, offset_at)
        start, length = _span_of(titles, max(rows[min(n + _AHEAD, last)], 0))
        prefetch(titles.file, start)
        prefetch(titles.file, start + 63)
        if rows[n] == NO_ROW:
            continue
        slot, row = _next_candidate(table, hashes[n], _home(table, hashes[n]))
        while row != NO_ROW:
            start, length = _span_of(titles, row)
            is_as_long = length == sought.ends[n] - sought.starts[n]
            if is_as_long and same_span(titles.file, start, sought.data, sought.starts[n], length):
                break
            slot, row = _next_candidate(table, hashes[n], _after(table, slot))
        rows[n] = row
