"""Rows as sort keys. The engine sorts only strings, by their bytes, so a row is sorted as its fields end to end."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Array, Flags, Floats, Ints, Words, padded
from wikigraph.native.jit import kernel
from wikigraph.native.spans import same_span

# The type that `descending` gives.
DESCENDING = ">u8"
_SIGN = np.uint64(1 << 63)


class KeyParts(NamedTuple):
    """Keys taken apart. A part that their layout lacks is empty."""

    lead: Array
    text: Spans
    rider: Array


@dataclass(frozen=True)
class KeyLayout:
    """How a row lies in a key: `lead, text, 0, rider`. A layout may lack the lead, and the zero with the rider.

    Keys sort by the *lead*, a number, and then by the text. A number sorts by its bytes only if its type is unsigned
    and big-endian. The *rider* holds the row's other fields, which come through the sort with it, so that no join is
    needed afterwards. The zero ends the text: "a" then sorts before "ab" whatever their riders are.
    """

    lead: DTypeLike | None = None
    rider: DTypeLike | None = None

    def pack(self, *texts: Spans, lead: Array | None = None, rider: Array | None = None) -> Strings:
        """A key for each row. Several `texts` become one, with zeros between them, so they sort one after another."""
        first_text, *later_texts = texts
        rows = len(first_text.starts)
        columns: list[Spans | Array] = []
        if self.lead is not None:
            columns.append(np.asarray(lead, self.lead))
        columns.append(first_text)
        for text in later_texts:
            columns += [np.zeros(rows, np.uint8), text]
        if self.rider is not None:
            endings = np.zeros(rows, self._ending())
            endings["rider"] = rider
            columns.append(endings)
        return joined(*columns)

    def unpack(self, keys: Strings) -> KeyParts:
        text = keys.spans()
        lead = rider = np.empty(0)
        if self.lead is not None:
            lead, text = head(text, self.lead)
        if self.rider is not None:
            text, endings = tail(text, self._ending())
            rider = endings["rider"]
        return KeyParts(lead, text, rider)

    def _ending(self) -> np.dtype[np.void]:
        return np.dtype([("zero", "u1"), ("rider", self.rider)])


def joined(*columns: Spans | Array) -> Strings:
    """Each row's fields as one string. An array gives its items' bytes."""
    by_column = Spans.concatenate([column if isinstance(column, Spans) else as_spans(column) for column in columns])
    fields = by_column.select(_row_by_row(len(by_column.starts), len(columns))).packed()
    return Strings(fields.data, fields.offsets[:: len(columns)].copy())


def _row_by_row(fields: int, columns: int) -> Ints:
    """Of fields that lie one column after another, the places of the first row's, then the second row's, and so on."""
    return np.arange(fields).reshape(columns, -1).T.ravel()


def as_spans(array: Array) -> Spans:
    """The bytes of each item."""
    starts = np.arange(len(array)) * array.itemsize
    return Spans(padded(np.ascontiguousarray(array).view(np.uint8)), starts, starts + array.itemsize)


def head(keys: Spans, dtype: DTypeLike) -> tuple[Array, Spans]:
    """The field that the keys start with, and the rest of them."""
    data, starts, ends = keys
    middles = starts + np.dtype(dtype).itemsize
    return _as_array(Spans(data, starts, middles), dtype), Spans(data, middles, ends)


def tail(keys: Spans, dtype: DTypeLike) -> tuple[Spans, Array]:
    """The keys without the field that they end with, and that field."""
    data, starts, ends = keys
    middles = ends - np.dtype(dtype).itemsize
    return Spans(data, starts, middles), _as_array(Spans(data, middles, ends), dtype)


def _as_array(fields: Spans, dtype: DTypeLike) -> Array:
    packed = fields.packed()
    return packed.data[: packed.size].view(dtype)


def descending(ranks: Floats) -> Array:
    """Big-endian integers that ascend as the doubles descend."""
    return _flip(ranks.view(np.uint64)).astype(DESCENDING)


def from_descending(keys: Array) -> Floats:
    return _flip(keys.astype(np.uint64)).view(np.float64)


def _flip(bits: Words) -> Words:
    """A lower negative double has greater bits already. A positive one gets all but its sign bit inverted."""
    return np.where(bits & _SIGN, bits, bits ^ ~_SIGN)


class Runs:
    """Tells, block after block, which strings differ from the one before, and so start a run of equal strings."""

    def __init__(self) -> None:
        self._last: bytes | None = None

    def firsts(self, strings: Spans) -> Flags:
        data, starts, ends = strings
        is_first = np.empty(len(starts), np.bool_)
        if len(is_first):
            mark_changes(strings, is_first)
            is_first[0] = data[starts[0] : ends[0]].tobytes() != self._last
            self._last = data[starts[-1] : ends[-1]].tobytes()
        return is_first


@kernel
def mark_changes(strings: Spans, differs: Flags) -> None:
    """From the second string on, whether it differs from the one before."""
    data, starts, ends = strings
    for i in range(1, len(starts)):
        length = ends[i] - starts[i]
        differs[i] = length != ends[i - 1] - starts[i - 1] or not same_span(
            data, starts[i], data, starts[i - 1], length
        )
