"""A mapped Arrow IPC file, of which only what is asked for is read."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array
from wikigraph.store.layout import COLUMNS

_FEW_ROWS = 2000


def schema_of(file: str) -> pa.Schema:
    return pa.schema(
        (name, pa.large_list(pa.large_string()) if kind.startswith("list") else kind)
        for name, kind in COLUMNS[file].items()
    )


class Numbers:
    """One buffer of a column through all batches. Row r is `values[bases[r // batch_rows] + r]`, in the file itself."""

    def __init__(self, values: Any, bases: list[int], batch_rows: int, count: int) -> None:
        self._values, self._bases, self._batch_rows, self._count = values, np.array(bases, np.int64), batch_rows, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, rows: Any) -> Any:
        return self._values[self._bases[rows // self._batch_rows] + rows]

    def ascending(self, rows: Any) -> Any:
        """The same as indexing, but quicker for very many rows that are in order."""
        starts = np.arange(0, self._count, self._batch_rows, dtype=rows.dtype)
        runs = np.split(rows, np.searchsorted(rows, starts[1:]))
        return np.concatenate(
            [piece.take(run - start) for piece, run, start in zip(self.pieces(), runs, starts, strict=True)]
        )

    def pieces(self) -> Iterator[Any]:
        for base, start in zip(self._bases.tolist(), range(0, self._count, self._batch_rows), strict=True):
            yield self._values[base + start : base + min(self._count, start + self._batch_rows)]

    def all(self) -> Any:
        return np.concatenate([self._values[:0], *self.pieces()])


class MappedTable:
    def __init__(self, name: str, file: pa.Buffer, rows: int, batch_rows: int) -> None:
        self.schema, self.batch_rows = schema_of(name), batch_rows
        self._name, self._file, self._rows = name, file, rows
        self._numbers: dict[str, Numbers] = {}
        self._checked: set[tuple[int, str]] = set()

    def __len__(self) -> int:
        return self._rows

    def numbers(self, column: str) -> Numbers:
        """A null reads as some number."""
        if column not in self._numbers:
            kind = self.schema.field(column).type
            dtype = np.dtype(np.float64 if pa.types.is_floating(kind) else f"i{kind.byte_width}")
            places = [batch[column].buffers()[1].address - self._file.address for batch in self._batches]
            bases = [place // dtype.itemsize - k * self.batch_rows for k, place in enumerate(places)]
            values = np.frombuffer(self._file, dtype, self._file.size // dtype.itemsize)
            self._numbers[column] = Numbers(values, bases, self.batch_rows, self._rows)
        return self._numbers[column]

    def title(self, row: int) -> str:
        batch, at = divmod(row, self.batch_rows)
        offsets, data = self._titles[batch]
        return str(data[offsets[at] : offsets[at + 1]], "utf-8")

    def titles(self, rows: Any) -> list[str]:
        return list(map(self.title, np.asarray(rows).tolist()))

    def column(self, batch: int, name: str) -> pa.Array:
        """Safe to hand to Arrow's functions."""
        column = self._batches[batch][name]
        if (batch, name) not in self._checked:
            column.validate(full=True)
            self._checked.add((batch, name))
        return column

    def take(self, rows: Any, columns: list[str] | None = None) -> pa.Table:
        """`rows` is a range, or an array of row numbers."""
        schema = pa.schema(map(self.schema.field, columns or self.schema.names))
        if not len(rows):
            return pa.Table.from_batches([], schema)
        if not isinstance(rows, range) and len(rows) > _FEW_ROWS:
            return self.take(range(self._rows), columns).take(number_array(rows))
        runs = (
            self._runs(rows) if isinstance(rows, range) else [(*divmod(r, self.batch_rows), 1) for r in rows.tolist()]
        )
        arrays = [[self.column(k, name).slice(at, count) for k, at, count in runs] for name in schema.names]
        joined = pa.chunked_array if isinstance(rows, range) else pa.concat_arrays
        return pa.Table.from_arrays(list(map(joined, arrays)), schema=schema)

    def _runs(self, rows: range) -> list[tuple[int, int, int]]:
        """Each batch that has some of the rows, the first of those in it, and their count."""
        size = self.batch_rows
        batches = range(rows.start // size, (rows.stop - 1) // size + 1)
        return [(k, at := max(rows.start - k * size, 0), min(rows.stop - k * size, size) - at) for k in batches]

    @cached_property
    def _batches(self) -> list[pa.RecordBatch]:
        reader = pa.ipc.open_file(self._file, options=pa.ipc.IpcReadOptions(use_threads=False))
        if not reader.schema.equals(self.schema):
            raise ValueError(f"{self._name} has other columns")
        batches = list(map(reader.get_batch, range(reader.num_record_batches)))
        sizes = [min(self.batch_rows, self._rows - start) for start in range(0, self._rows, self.batch_rows)]
        if list(map(len, batches)) != sizes:
            raise ValueError(f"{self._name} has other rows")
        for batch in batches:
            batch.validate()
        return batches

    @cached_property
    def _titles(self) -> list[tuple[memoryview, memoryview]]:
        buffers = (batch["title"].buffers() for batch in self._batches)
        return [(np.frombuffer(offsets, np.int64).data, memoryview(data or b"")) for _, offsets, data in buffers]
