"""Finds the files of a graph or of ranks, and cuts them into splits."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from minispark import RDD
from minispark.fs import SUCCESS, Paths, is_data_file, is_part, open_committed
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, reading
from wikigraph.options import TextOptions
from wikigraph.read.directories import find_inputs
from wikigraph.read.source import Source
from wikigraph.read.tables.distributed import DistributedTable
from wikigraph.read.tables.layout import Layout, find_layout
from wikigraph.read.tables.other_databases import refuse_other_databases
from wikigraph.read.tables.rows import Rows
from wikigraph.read.tables.text_splits import MAX_LINE_BYTES, line_too_long, plan_text_splits
from wikigraph.store.layout import MANIFEST, is_index, is_local_index

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger(__name__)

TableInput: TypeAlias = "Paths | pa.Table"
HEAD_BYTES = 1 << 16
# Further down, what looks like the sign of a database may be a row.
_SIGN_BYTES = 64
PARQUET_MAGIC = b"PAR1\x15"
_OTHER_KINDS = {
    rb"-- (MySQL|MariaDB|phpMyAdmin SQL|Adminer \S+ MySQL.*) [dD]ump|/\*M!999999": (
        "an SQL dump, and no table of rows. Give it to `index` or `linkgraph`"
    ),
    rb"ARROW1\0\0": "an Arrow file. If it is of an index, give that directory",
    rb'\{"\w+":[^\t\n]*\}\r?\n': "JSON Lines, which can be written but not read. Give TSV, CSV or Parquet",
}


class TableSplit(Protocol):
    @property
    def size(self) -> int | None: ...

    def read(self, block_bytes: int) -> Iterator[Rows]: ...


def is_table(given: Any) -> bool:
    """Whether it is an Arrow table or can become one, as a DataFrame of pandas or Polars can."""
    return hasattr(given, "__arrow_c_stream__")


@dataclass(frozen=True)
class Table:
    """A graph or ranks, not yet read. `names` are all that an output must not replace."""

    engine: Engine
    given: TableInput
    kind: str
    options: TextOptions
    files: list[str]
    # The path of an index, if it is one.
    index: str | None = None

    @staticmethod
    def find(engine: Engine, given: TableInput, kind: str, options: TextOptions) -> "Table":
        if not is_table(given) and not as_list(given):
            raise UsageError("no input was given")
        if not is_table(given) and (indexes := list(filter(is_local_index, as_list(given)))):
            if len(as_list(given)) > 1:
                raise UsageError(f"{indexes[0]} is an index, which cannot be joined with other inputs")
            with reading(indexes[0]), open_committed(indexes[0], MANIFEST) as file:
                manifest = file.name
            engine.add_input(manifest)
            return Table(engine, given, kind, options, [manifest], os.path.abspath(indexes[0]))
        files = [] if is_table(given) else find_inputs(engine, as_list(given), _files_to_read)
        return Table(engine, given, kind, options, files)

    @property
    def names(self) -> list[str]:
        return self.files and self.files + as_list(self.given)

    def splits(self, step: int) -> list[TableSplit | DistributedTable]:
        """Splits of about `step` bytes."""
        if is_table(self.given):
            from wikigraph.read.tables.arrow_splits import plan_table_splits  # Parquet is slow to import.

            return list(plan_table_splits(self.given, self.kind, self.options, step))
        if self.index:
            from wikigraph.read.tables.index_splits import plan_index_splits

            return list(plan_index_splits(self.index, step))
        sources = (Source.input_of(self.engine, file) for file in self.files)
        return [split for source in sources for split in _file_splits(source, self.kind, self.options, step)]


def read_rows(engine: Engine, splits: list[TableSplit | DistributedTable], block_bytes: int) -> RDD:
    """The blocks of Rows, in order."""
    rdds = []
    for distributed, group in groupby(splits, lambda split: isinstance(split, DistributedTable)):
        run: list[Any] = list(group)
        rdds += (
            [each.rows(block_bytes) for each in run]
            if distributed
            else [engine.read(run, methodcaller("read", block_bytes))]
        )
    return engine.context.union(rdds) if len(rdds) > 1 else rdds[0] if rdds else engine.read([], iter)


def _file_splits(source: Source, kind: str, options: TextOptions, step: int) -> list[TableSplit | DistributedTable]:
    layout = _layout_of(source, kind, options)
    if source.distributed:
        return [DistributedTable(source, source.distributed, layout, kind, options)]
    if layout is None:
        from wikigraph.read.tables.arrow_splits import plan_parquet_splits

        return list(plan_parquet_splits(source, kind, options))
    return list(plan_text_splits(source, layout, step))


def _layout_of(source: Source, kind: str, options: TextOptions) -> Layout | None:
    """A text file's layout; None for Parquet."""
    size = HEAD_BYTES
    while size <= MAX_LINE_BYTES:
        head = source.head(size)
        if head.startswith(PARQUET_MAGIC):
            return None
        refuse_other_databases(source.name, head[:_SIGN_BYTES])
        for start, problem in _OTHER_KINDS.items():
            if re.match(start, head):
                raise InputError(f"{source.name} is {problem}.")
        if layout := find_layout(source.name, head, len(head) < size, kind, options):
            return layout
        size *= 4
    raise line_too_long(source.name)


def _files_to_read(directory: str, names: list[str]) -> list[str]:
    if is_index(names):
        raise InputError(f"{directory} is an index, which is read only by its own name on this machine. Copy it here.")
    files = list(filter(is_data_file, names))
    if parts := list(filter(is_part, files)):
        if SUCCESS not in names:
            log.warning("%s has no %s file, so its parts may be incomplete", directory, SUCCESS)
        if others := [name for name in files if not is_part(name)]:
            log.warning("%s: only the part-* files are read, and not %s", directory, ", ".join(others[:5]))
    elif not files and SUCCESS not in names:
        raise InputError(f"{directory} holds no file to read. Check the path.")
    return parts or files
