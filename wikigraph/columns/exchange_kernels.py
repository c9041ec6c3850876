"""Sends strings to shards by hash, and numbers the distinct strings of a shard exactly.

A request is a run of entries: a string's hash, its length and its slot at the sender, four bytes each, and
then its bytes. An answer is a uint64 with the slot in its high half.
"""

from typing import NamedTuple

from wikigraph.columns.strings import Spans
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ids, Ints, Words
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import WIDTH, load32, prefetch, signed, store32, unsigned
from wikigraph.native.spans import copy_span, hash_span, same_span

HEADER = 12
ABSENT = 0xFFFFFFFF
# A string that is not sent, since it repeats the source before it. No hash has this value.
_REPEAT = 0xFFFFFFFF
_LOW = 0xFFFFFFFF
_TABLE_AHEAD, _OFFSETS_AHEAD, _POOL_AHEAD = 24, 16, 8
_REQUEST_BYTES_AHEAD = 1024


class HashTable(NamedTuple):
    """String n is `pool[offsets[n]:offsets[n + 1]]`, and each of the `slots` is 0, or a hash above n + 1."""

    slots: Words
    pool: Bytes
    offsets: Ints


@helper
def _shard_of(code: int, shards: int) -> int:
    """From the hash's high bits; the tables use its low ones."""
    return code * shards >> 32


@helper
def _measure(spans: Spans, row: int, sizes: Ints, counts: Ints) -> int:
    length = spans.ends[row] - spans.starts[row]
    code = min(hash_span(spans.data, spans.starts[row], length), _REPEAT - 1)
    shard = unsigned(_shard_of(code, len(sizes)))
    sizes[shard] += HEADER + length
    counts[shard] += 1
    return code


@kernel
def measure_requests(first: Spans, second: Spans, hashes: Ids, sizes: Ints, counts: Ints) -> None:
    """Hash the strings, and add up the bytes and entries that each shard will get.

    If `second` is not empty, a row is a link and has two slots; a source that equals the one before is left out.
    """
    data, starts, ends = first
    width = 1 + (len(second.starts) > 0)
    for row in range(len(starts)):
        length = ends[row] - starts[row]
        is_as_long = width == 2 and row > 0 and ends[row - 1] - starts[row - 1] == length
        is_repeat = is_as_long and same_span(data, starts[row], data, starts[row - 1], length)
        hashes[unsigned(width * row)] = _REPEAT if is_repeat else _measure(first, row, sizes, counts)
        if width == 2:
            hashes[unsigned(2 * row + 1)] = _measure(second, row, sizes, counts)


@kernel
def fill_requests(first: Spans, second: Spans, hashes: Ids, cursors: Ints, out: Bytes) -> None:
    """Append each slot's entry at its shard's cursor. Requests must lie a padding apart."""
    is_pair = len(second.starts) > 0
    for slot in range(len(hashes)):
        code = signed(hashes[slot])
        if code != _REPEAT:
            data, starts, ends = second if slot & is_pair else first
            row, shard = unsigned(slot >> is_pair), unsigned(_shard_of(code, len(cursors)))
            at, length = cursors[shard], ends[row] - starts[row]
            prefetch(out, at + 256)
            store32(out, at, code)
            store32(out, at + 4, length)
            store32(out, at + 8, slot)
            cursors[shard] = copy_span(data, starts[row], length, out, at + HEADER)


@helper
def _next_entry(request: Bytes, at: int) -> int:
    return at + HEADER + load32(request, at + 4)


@helper
def _likely_number(table: Words, code: int) -> int:
    """A guess at a hash's number from its first two slots. It is 0 or the number of some known string."""
    mask = len(table) - 1
    first, second = signed(table[unsigned(code & mask)]), signed(table[unsigned(code + 1 & mask)])
    return max(((first if first >> 32 & _LOW == code else second) & _LOW) - 1, 0)


@kernel
def number_entries(
    request: Bytes, at: int, answers: Words, strings: HashTable, known: int, add: bool
) -> tuple[int, int, int]:
    """Answer `len(answers)` entries from `at` with their strings' numbers.

    A new string gets the next number if `add`, and else ABSENT. Stops when the table needs to grow. Returns the
    entries done, the next entry's place and the strings known. Invariant: two strings get one number only if their
    bytes are equal.
    """
    table, pool, offsets = strings
    mask, count = len(table) - 1, len(answers)
    far = middle = near = at
    for i in range(-_TABLE_AHEAD, count):
        # A look-up is three loads that each miss the cache, so each is asked for some entries ahead of the next.
        if i + _TABLE_AHEAD < count:
            prefetch(request, far + _REQUEST_BYTES_AHEAD)
            prefetch(table, load32(request, far) & mask)
            far = _next_entry(request, far)
        if 0 <= i + _OFFSETS_AHEAD < count:
            prefetch(offsets, _likely_number(table, load32(request, middle)))
            middle = _next_entry(request, middle)
        if 0 <= i + _POOL_AHEAD < count:
            likely = offsets[unsigned(_likely_number(table, load32(request, near)))]
            prefetch(pool, likely)
            prefetch(pool, likely + WIDTH - 1)
            near = _next_entry(request, near)
        if i < 0:
            continue
        code, length = load32(request, at), load32(request, at + 4)
        slot = code & mask
        while True:
            entry = signed(table[unsigned(slot)])
            number = (entry & _LOW) - 1
            if not entry:
                break
            if entry >> 32 & _LOW == code:
                start = offsets[unsigned(number)]
                if offsets[unsigned(number + 1)] - start == length and same_span(
                    request, at + HEADER, pool, start, length
                ):
                    break
            slot = slot + 1 & mask
        if not entry and add:
            if known + 1 >= len(offsets) or offsets[known] + length + PADDING > len(pool):
                return i, at, known
            number = known
            known += 1
            offsets[known] = copy_span(request, at + HEADER, length, pool, offsets[number])
            table[unsigned(slot)] = code << 32 | known
        answers[unsigned(i)] = load32(request, at + 8) << 32 | number & _LOW
        at += HEADER + length
    return count, at, known


@kernel
def rehash(old: Words, table: Words) -> None:
    """Put the slots of `old` into an empty, larger table."""
    mask = len(table) - 1
    for i in range(len(old)):
        if old[i]:
            slot = signed(old[i] >> unsigned(32)) & mask
            while table[slot]:
                slot = slot + 1 & mask
            table[slot] = old[i]


@kernel
def place_answers(answers: Words, base: int, step: int, values: Ids) -> None:
    """Store `base` plus `step` times each answer at its slot."""
    for i in range(len(answers)):
        answer = signed(answers[i])
        values[unsigned(answer >> 32)] = base + step * (answer & _LOW)


@kernel
def read_slots(request: Bytes, slots: Ids) -> None:
    """The slot of each entry."""
    at = 0
    for i in range(len(slots)):
        slots[i] = load32(request, at + 8)
        at = _next_entry(request, at)
