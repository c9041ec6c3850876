"""Writes an answer while it is being made, so that it need not fit in memory."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from minispark.fs import Commit, PathLike
from wikigraph.engine import writers
from wikigraph.engine.result import Result
from wikigraph.io.destination import Destination
from wikigraph.io.output import _stage, local_files, writing


def write_tables(columns: dict[str, str], tables: Iterator[pa.Table], path: PathLike, format: str | None) -> int:
    """As `write_table`, for rows that come a table at a time. `columns` has their types. Returns the count of rows."""
    destination = Destination.on(local_files, path).formatted(format, has_header=True)
    result = _Tables(columns, tables)
    with writing(destination.name), Commit() as commit:
        _stage(result, destination, commit, partial(writers.write, destination.files))
    return result.rows


class _Tables(Result):
    """Its rows can be read once."""

    def __init__(self, columns: dict[str, str], tables: Iterator[pa.Table]) -> None:
        super().__init__(columns, ())
        self._tables = tables

    def tables(self) -> Iterator[pa.Table]:
        for table in self._tables:
            self.rows += len(table)
            yield table
