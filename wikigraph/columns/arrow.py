"""Between NumPy and Arrow by their buffers.

Arrow's own conversions import pandas if it is installed, which is slow. Where a function takes `is_valid`, the items
that it does not flag become null.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.native.arrays import Array, Bytes, Flags, Ints

if TYPE_CHECKING:
    import pyarrow as pa


def as_numpy(array: "pa.Array", dtype: type) -> Array:
    """A copy of an array's numbers. A null gives whatever number lies beneath it."""
    if dtype is np.bool_:
        array = array.cast("uint8")  # Arrow has a bit for each flag, and NumPy a byte.
    data = array.buffers()[1]  # The first buffer says which items are null.
    return np.frombuffer(data or b"", dtype)[array.offset : array.offset + len(array)].copy()


def number_array(values: Array, is_valid: Flags | None = None) -> "pa.Array":
    import pyarrow as pa

    kind = pa.from_numpy_dtype(values.dtype)
    values = np.ascontiguousarray(values)
    data = np.packbits(values, bitorder="little") if values.dtype == np.bool_ else values
    return pa.Array.from_buffers(kind, len(values), [_bitmap(is_valid), pa.py_buffer(data)])


def string_array(data: Bytes | bytes, offsets: Ints, is_valid: Flags | None = None) -> "pa.Array":
    """String i is `data[offsets[i]:offsets[i + 1]]`."""
    import pyarrow as pa

    buffers = [_bitmap(is_valid), pa.py_buffer(offsets), pa.py_buffer(data[: offsets[-1]])]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def list_array(values: "pa.Array", offsets: Ints) -> "pa.Array":
    """List i is `values[offsets[i]:offsets[i + 1]]`."""
    import pyarrow as pa

    kind = pa.large_list(values.type)
    return pa.Array.from_buffers(kind, len(offsets) - 1, [None, pa.py_buffer(offsets)], children=[values])


def text_array(texts: Sequence[str | None]) -> "pa.Array":
    encoded = [(text or "").encode() for text in texts]
    is_valid = np.array([text is not None for text in texts])
    return string_array(b"".join(encoded), offsets_of(list(map(len, encoded))), is_valid)


def text_scalar(text: str) -> "pa.Scalar":
    return text_array([text])[0]


def table_of(**columns: "pa.Array") -> "pa.Table":
    import pyarrow as pa

    return pa.Table.from_arrays(list(columns.values()), list(columns))


def take_by_batch(table: "pa.Table", rows: Array) -> "pa.Table":
    """The same as `table.take(rows)`, which would first join all batches into a copy of the table."""
    import pyarrow as pa

    if (rows[1:] < rows[:-1]).any():
        ascending, places = np.unique(rows, return_inverse=True)
        return take_by_batch(table, ascending).take(number_array(places))
    batches = table.to_batches()
    batch_starts = offsets_of([len(batch) for batch in batches])
    bounds = np.searchsorted(rows, batch_starts)
    if bounds[0] or bounds[-1] < len(rows):
        raise IndexError("the table has no such row")
    taken = [
        batch.take(number_array(rows[bounds[number] : bounds[number + 1]] - batch_starts[number]))
        for number, batch in enumerate(batches)
        if bounds[number] < bounds[number + 1]
    ]
    return pa.Table.from_batches(taken, table.schema)


def string_buffers(array: "pa.Array") -> tuple[Bytes, Ints]:
    """The bytes of an array of large strings, end to end, and their offsets from 0."""
    if not len(array):
        return np.empty(0, np.uint8), np.zeros(1, np.int64)
    _, offset_buffer, data = array.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, count=len(array) + 1, offset=8 * array.offset)
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def is_text(kind: "pa.DataType") -> bool:
    import pyarrow as pa

    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _bitmap(is_valid: Flags | None) -> "pa.Buffer | None":
    import pyarrow as pa

    if is_valid is None or is_valid.all():
        return None
    return pa.py_buffer(np.packbits(is_valid, bitorder="little"))
