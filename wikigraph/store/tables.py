"""A mapped Arrow IPC file, of which only what is asked for is read."""

import math
import mmap
import os
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import take_by_batch
from wikigraph.native.arrays import Array
from wikigraph.store import layout

# Numbers of rows. A range stands for neighbouring rows, and saves making an array.
RowNumbers = range | Array

# Up to so many rows are cut out one by one, which leaves the rest of the file unread.
_FEW_ROWS = 2000


def mapped(file: BinaryIO) -> pa.Buffer:
    """The bytes of a local file, which stay readable after it is closed, replaced or deleted."""
    if not os.fstat(file.fileno()).st_size:  # An empty file cannot be mapped.
        return pa.py_buffer(b"")
    return pa.py_buffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def open_arrow(file: pa.Buffer) -> "pa.ipc.RecordBatchFileReader":
    return pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))


def schema_of(file: str, index_format: int = layout.FORMAT) -> pa.Schema:
    """The schema of one of the index's own tables."""
    fields = []
    for name, kind in layout.COLUMNS_BY_FORMAT[index_format][file].items():
        fields.append((name, pa.large_list(pa.large_string()) if kind == layout.TEXTS else kind))
    return pa.schema(fields)


class Numbers:
    """A column of numbers, read in place although it lies in several batches.

    `values` is the whole file seen as numbers of the column's type. Each batch has a base, such that row r is
    `values[bases[r // batch_rows] + r]`.
    """

    def __init__(self, values: Array, bases: list[int], batch_rows: int, count: int) -> None:
        self._values = values
        self._bases = np.array(bases, np.int64)
        self._batch_rows = batch_rows
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, rows: int | Array) -> Any:
        """A number for one row, or an array for an array of rows."""
        return self._values[self._bases[rows // self._batch_rows] + rows]

    def ascending(self, rows: Array) -> Array:
        """The same as indexing, but quicker for very many rows that are in order."""
        starts = np.arange(0, self._count, self._batch_rows, dtype=rows.dtype)
        runs = np.split(rows, np.searchsorted(rows, starts[1:]))
        return np.concatenate(
            [piece.take(run - start) for piece, run, start in zip(self.pieces(), runs, starts, strict=True)]
        )

    def pieces(self) -> Iterator[Array]:
        """The numbers of each batch in turn, without a copy."""
        for batch, base in enumerate(self._bases.tolist()):
            start = batch * self._batch_rows
            stop = min(self._count, start + self._batch_rows)
            yield self._values[base + start : base + stop]

    def all(self) -> Array:
        return np.concatenate([self._values[:0], *self.pieces()])


class _BatchSlice(NamedTuple):
    """Some neighbouring rows of one batch. `start` counts from the batch's first row."""

    batch: int
    start: int
    length: int


class MappedTable:
    """The `file` must have the `schema` and so many `rows`, in batches of `batch_rows`. `name` is for messages."""

    def __init__(self, name: str, file: pa.Buffer, schema: pa.Schema, rows: int, batch_rows: int) -> None:
        self.schema = schema
        self.batch_rows = batch_rows
        self._name = name
        self._file = file
        self._file_schema = schema
        self._rows = rows
        self._numbers: dict[str, Numbers] = {}
        self._validated: set[tuple[int, str]] = set()
        # The columns that lie in other files, each with the table that has it.
        self._added: dict[str, MappedTable] = {}

    def __len__(self) -> int:
        return self._rows

    @property
    def batch_count(self) -> int:
        return math.ceil(self._rows / self.batch_rows)

    def has_values(self, column: str) -> bool:
        """Whether any row has something other than null in the column."""
        batches = (self.column(batch, column) for batch in range(self.batch_count))
        return any(values.null_count < len(values) for values in batches)

    def with_columns_of(self, others: "Sequence[MappedTable]") -> "MappedTable":
        """A table that has these columns, and after them those of other tables with the same rows and batches."""
        wider = copy(self)
        wider.schema = pa.schema([field for table in (self, *others) for field in table.schema])
        wider._added = self._added | {name: table for table in others for name in table.schema.names}
        return wider

    def numbers(self, column: str) -> Numbers:
        """A column of integers or floats. A null reads as some number."""
        if column in self._added:
            return self._added[column].numbers(column)
        if column not in self._numbers:
            self._numbers[column] = self._find_numbers(column)
        return self._numbers[column]

    def title(self, row: int) -> str:
        batch, at = divmod(row, self.batch_rows)
        offsets, data = self._titles[batch]
        return str(data[offsets[at] : offsets[at + 1]], "utf-8")

    def titles(self, rows: Array | Sequence[int]) -> list[str]:
        return list(map(self.title, np.asarray(rows).tolist()))

    def column(self, batch: int, name: str) -> pa.Array:
        """One batch of a column. It has been validated, and so is safe to hand to Arrow's functions."""
        if name in self._added:
            return self._added[name].column(batch, name)
        column = self._batches[batch][name]
        if (batch, name) not in self._validated:
            column.validate(full=True)
            self._validated.add((batch, name))
        return column

    def whole(self, name: str) -> pa.ChunkedArray:
        """All rows of one column, without a copy."""
        return self.take(range(self._rows), [name]).column(0)

    def take(self, rows: RowNumbers, columns: list[str] | None = None) -> pa.Table:
        """Some rows of some columns, by default of all. A range must ascend, and is not copied."""
        schema = pa.schema(map(self.schema.field, columns or self.schema.names))
        if not len(rows):
            return pa.Table.from_batches([], schema)
        if isinstance(rows, range):
            slices = self._slices_of(rows)
            join = pa.chunked_array
        elif len(rows) <= _FEW_ROWS:
            slices = [_BatchSlice(row // self.batch_rows, row % self.batch_rows, 1) for row in rows.tolist()]
            join = pa.concat_arrays
        else:
            return take_by_batch(self.take(range(self._rows), columns), rows)
        arrays = []
        for name in schema.names:
            arrays.append(join([self.column(batch, name).slice(start, length) for batch, start, length in slices]))
        return pa.Table.from_arrays(arrays, schema=schema)

    def _slices_of(self, rows: range) -> list[_BatchSlice]:
        slices = []
        row = rows.start
        while row < rows.stop:
            batch, start = divmod(row, self.batch_rows)
            length = min(rows.stop - row, self.batch_rows - start)
            slices.append(_BatchSlice(batch, start, length))
            row += length
        return slices

    def _find_numbers(self, column: str) -> Numbers:
        kind = self.schema.field(column).type
        if pa.types.is_floating(kind):
            dtype = np.dtype("f8")
        elif pa.types.is_integer(kind):
            dtype = np.dtype(f"i{kind.byte_width}")
        else:
            raise TypeError(f"the column {column} holds no numbers")
        bases = []
        for number, batch in enumerate(self._batches):
            _validity, data = batch[column].buffers()
            first_place = (data.address - self._file.address) // dtype.itemsize
            bases.append(first_place - number * self.batch_rows)
        values = np.frombuffer(self._file, dtype, self._file.size // dtype.itemsize)
        return Numbers(values, bases, self.batch_rows, self._rows)

    @cached_property
    def _batches(self) -> list[pa.RecordBatch]:
        reader = open_arrow(self._file)
        if not reader.schema.equals(self._file_schema):
            raise ValueError(f"{self._name} has other columns")
        batches = list(map(reader.get_batch, range(reader.num_record_batches)))
        if list(map(len, batches)) != [each.length for each in self._slices_of(range(self._rows))]:
            raise ValueError(f"{self._name} has other rows")
        for batch in batches:
            batch.validate()
        return batches

    @cached_property
    def _titles(self) -> list[tuple[memoryview, memoryview]]:
        """The offsets and the bytes of each batch's titles, as memoryviews, which are the quickest to index."""
        buffers = (batch["title"].buffers() for batch in self._batches)
        return [(np.frombuffer(offsets, np.int64).data, memoryview(data or b"")) for _, offsets, data in buffers]


def own_table(name: str, file: pa.Buffer, manifest: dict[str, Any]) -> MappedTable:
    """One of the tables that every index has, such as `layout.PAGES`."""
    schema = schema_of(name, manifest["format"])
    return MappedTable(name, file, schema, manifest["rows"][name], manifest["batch_rows"])
