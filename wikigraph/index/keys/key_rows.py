"""Finds the rows of a column that equal some keys, in one scan of that column."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, number_array, string_buffers
from wikigraph.native.arrays import NO_ROW, Array, Bytes, Flags, Int32s, Ints
from wikigraph.store.scanning import ROWS_IN_A_RUN, scan_column
from wikigraph.store.tables import MappedTable, RowNumbers

_WORD_BYTES = 8
# Large odd numbers. A product with one has high bits that depend on all bits of the other factor.
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Sieve:
    """Lets through every one of some 64-bit hashes, and few others: at most one in 32, up to a million hashes."""

    def __init__(self, hashes: Array) -> None:
        bits = min(len(hashes).bit_length() + 5, 25)
        self._shift = np.uint64(64 - bits)
        self._is_open = np.zeros(1 << bits, np.bool_)
        self._is_open[self._slots(hashes)] = True

    def passes(self, hashes: Array) -> Flags:
        return self._is_open.take(self._slots(hashes))

    def _slots(self, hashes: Array) -> Ints:
        slots: Ints = (hashes >> self._shift).view(np.int64)
        return slots


def rows_of(keys: pa.Array, column: pa.ChunkedArray) -> Int32s:
    """For each key, the one row of the column that equals it. NO_ROW if none does, or several, or the key is null."""
    if not len(keys):
        return np.empty(0, np.int32)
    # Of keys that are equal, `index_in` gives the first. One call hashes the keys once for all batches.
    firsts, *batches = _places_in(keys, [keys, *column.chunks])
    rows = np.full(len(keys) + 1, NO_ROW, np.int32)  # The last is for the keys that are null.
    counts = np.zeros(len(keys) + 1, np.int32)
    first_row = 0
    for places in batches:
        hits = np.flatnonzero(places != NO_ROW)
        rows[places[hits]] = first_row + hits
        np.add.at(counts, places[hits], np.int32(1))
        first_row += len(places)
    rows[counts > 1] = NO_ROW
    return rows[firsts]


def rows_of_texts(
    keys: pa.Array, table: MappedTable, column: str, respell: Callable[[pa.Array], pa.Array] | None = None
) -> Int32s:
    """As `rows_of`, for a table's column of text, and several times as fast.

    With `respell`, the keys are compared with the texts that it makes of the column's. A piece of the column that it
    gives back as it is has been searched before, and is passed over.
    """
    if not len(keys) or not len(table):
        return np.full(len(keys), NO_ROW, np.int32)
    runs_of_keys = (keys.slice(start, ROWS_IN_A_RUN) for start in range(0, len(keys), ROWS_IN_A_RUN))
    sieve = Sieve(np.concatenate([_hashes_of(run) for run in runs_of_keys]))

    def sifted(run: RowNumbers, stored: pa.Array) -> tuple[Ints, pa.Array]:
        texts = respell(stored) if respell else stored
        was_searched_before = respell is not None and texts is stored
        if was_searched_before:
            return np.empty(0, np.int64), stored.slice(0, 0)
        passing = np.flatnonzero(sieve.passes(_hashes_of(texts)))
        return run[0] + passing, texts.take(number_array(passing))

    rows, texts = zip(*scan_column(sifted, table, column), strict=True)
    # The last entry is what NO_ROW picks.
    rows_of_passing = np.concatenate([*rows, [NO_ROW]]).astype(np.int32)
    return rows_of_passing[rows_of(keys, pa.chunked_array(texts))]


def _places_in(keys: pa.Array, batches: list[pa.Array]) -> list[Int32s]:
    """For each value of each batch, the place of the first key that equals it, or NO_ROW."""
    places = pc.index_in(pa.chunked_array(batches, keys.type), keys, skip_nulls=True)
    filled = places.fill_null(number_array(np.array([NO_ROW], np.int32))[0])
    return np.split(as_numpy(filled.combine_chunks(), np.int32), np.cumsum([len(batch) for batch in batches[:-1]]))


def _hashes_of(texts: pa.Array) -> Array:
    data, offsets = string_buffers(texts)
    return hashes_of_ends(data, offsets[:-1], offsets[1:])


def hashes_of_ends(data: Bytes, starts: Ints, ends: Ints) -> Array:
    """A hash of the length, the first 8 bytes and the last 8 bytes of each string `data[starts[i]:ends[i]]`."""
    padded = np.pad(data, _WORD_BYTES)
    # The 8 bytes before and after each place in `data`, each as one number.
    before: Array = np.ndarray(len(data) + _WORD_BYTES + 1, "<u8", padded, strides=(1,))
    after = before[_WORD_BYTES:]
    lengths = (ends - starts).view(np.uint64)
    # The words of a short string reach into its neighbours. Those bits are shifted out.
    foreign_bits = 8 * (_WORD_BYTES - np.minimum(lengths, _WORD_BYTES))
    first_words = after[starts] << foreign_bits
    last_words = before[ends] >> foreign_bits

    hashes: Array = (first_words + lengths) * _MIXERS[0]
    hashes ^= hashes >> np.uint64(32)
    hashes += last_words
    hashes *= _MIXERS[1]
    return hashes
