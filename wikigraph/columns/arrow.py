"""Between NumPy and Arrow by their buffers. Arrow's own conversions import pandas, if that is installed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa


def as_numpy(array: "pa.Array", dtype: type) -> Any:
    """A copy of an array without nulls."""
    array = array.cast("uint8") if dtype is np.bool_ else array
    return np.frombuffer(array.buffers()[1] or b"", dtype)[array.offset : array.offset + len(array)].copy()


def number_array(values: Any, is_valid: Any = None) -> "pa.Array":
    import pyarrow as pa

    kind, values = pa.from_numpy_dtype(values.dtype), np.ascontiguousarray(values)
    data = np.packbits(values, bitorder="little") if values.dtype == np.bool_ else values
    return pa.Array.from_buffers(kind, len(values), [_bitmap(is_valid), pa.py_buffer(data)])


def string_array(data: Any, offsets: Any, is_valid: Any = None) -> "pa.Array":
    """String i is `data[offsets[i]:offsets[i + 1]]`."""
    import pyarrow as pa

    buffers = [_bitmap(is_valid), pa.py_buffer(offsets), pa.py_buffer(data[: offsets[-1]])]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def list_array(values: "pa.Array", offsets: Any) -> "pa.Array":
    import pyarrow as pa

    kind = pa.large_list(values.type)
    return pa.Array.from_buffers(kind, len(offsets) - 1, [None, pa.py_buffer(offsets)], children=[values])


def text_array(texts: Sequence[str | None]) -> "pa.Array":
    encoded, is_valid = [(text or "").encode() for text in texts], np.array([text is not None for text in texts])
    return string_array(b"".join(encoded), offsets_of(list(map(len, encoded))), is_valid)


def text_scalar(text: str) -> "pa.Scalar":
    return text_array([text])[0]


def table_of(**columns: "pa.Array") -> "pa.Table":
    import pyarrow as pa

    return pa.Table.from_arrays(list(columns.values()), list(columns))


def string_buffers(array: "pa.Array") -> tuple[Any, Any]:
    """The bytes of an array of large strings, end to end, and their offsets from 0."""
    if not len(array):
        return np.empty(0, np.uint8), np.zeros(1, np.int64)
    _, offset_buffer, data = array.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, 8 * array.offset)
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def offsets_of(lengths: Any) -> Any:
    """Where each of some runs starts when they are laid end to end, and where the last ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(np.asarray(lengths, np.int64), out=offsets[1:])  # One that casts would hold the GIL.
    return offsets


def _bitmap(is_valid: Any) -> "pa.Buffer | None":
    import pyarrow as pa

    return None if is_valid is None or is_valid.all() else pa.py_buffer(np.packbits(is_valid, bitorder="little"))
