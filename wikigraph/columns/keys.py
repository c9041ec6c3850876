"""Rows as sort keys: strings and fixed-width fields, end to end. What follows the deciding part just rides along."""

from typing import Any

import numpy as np

from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Flags, Floats, padded
from wikigraph.native.jit import kernel
from wikigraph.native.spans import same_span

_SIGN = np.uint64(1 << 63)


def joined(*columns: Spans | np.ndarray[Any, Any]) -> Strings:
    """Each row's fields as one string. An array gives its items' bytes, so one that is to sort must be big-endian."""
    both = Spans.concatenate([each if isinstance(each, Spans) else as_spans(each) for each in columns])
    pieces = both.select(np.arange(len(both.starts)).reshape(len(columns), -1).T.ravel()).packed()
    return Strings(pieces.data, pieces.offsets[:: len(columns)].copy())


def as_spans(array: Any) -> Spans:
    starts = np.arange(len(array)) * array.itemsize
    return Spans(padded(np.ascontiguousarray(array).view(np.uint8)), starts, starts + array.itemsize)


def head(keys: Spans, dtype: Any) -> tuple[Any, Spans]:
    """The field that the keys start with, and the rest of them."""
    data, starts, ends = keys
    middles = starts + np.dtype(dtype).itemsize
    return _as_array(Spans(data, starts, middles), dtype), Spans(data, middles, ends)


def tail(keys: Spans, dtype: Any) -> tuple[Spans, Any]:
    """The keys without the field that they end with, and that field."""
    data, starts, ends = keys
    middles = ends - np.dtype(dtype).itemsize
    return Spans(data, starts, middles), _as_array(Spans(data, middles, ends), dtype)


def descending(ranks: Floats) -> Any:
    """Big-endian integers that ascend as the doubles descend."""
    return _flip(ranks.view(np.uint64)).astype(">u8")


def from_descending(keys: Any) -> Floats:
    return np.asarray(_flip(keys.astype(np.uint64)).view(np.float64))


class Runs:
    """Tells, block after block, which strings differ from the one before."""

    def __init__(self) -> None:
        self._last: bytes | None = None

    def firsts(self, strings: Spans) -> Flags:
        (data, starts, ends), is_first = strings, np.empty(len(strings.starts), np.bool_)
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


def _flip(bits: Any) -> Any:
    return np.where(bits & _SIGN, bits, bits ^ ~_SIGN)


def _as_array(fields: Spans, dtype: Any) -> Any:
    packed = fields.packed()
    return packed.data[: packed.size].view(dtype)
