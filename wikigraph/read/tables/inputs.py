"""Finds the files of a graph or of ranks, and cuts them into splits."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import methodcaller
from typing import Protocol, cast

from minispark import RDD
from minispark.fs import SUCCESS, is_data_file, is_part, open_committed
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, reading
from wikigraph.options import TextOptions
from wikigraph.read.directories import find_inputs
from wikigraph.read.kinds import OTHER_DATABASE_ADVICE, OTHER_DATABASES, FileKind, proven_kind
from wikigraph.read.kinds import PARQUET_MAGIC as PARQUET_MAGIC
from wikigraph.read.source import Source
from wikigraph.read.tables.distributed import DistributedTable
from wikigraph.read.tables.given import TableInput, is_table
from wikigraph.read.tables.layout import Layout, find_layout
from wikigraph.read.tables.rows import Rows
from wikigraph.read.tables.text_splits import MAX_LINE_BYTES, line_too_long, plan_text_splits
from wikigraph.store.layout import MANIFEST, is_index, is_local_index

log = logging.getLogger(__name__)

HEAD_BYTES = 1 << 16
_ADVICE = {
    FileKind.SQL_DUMP: "{name} is {kind}, and no table of rows. Give it to `index` or `linkgraph`.",
    FileKind.ARROW: "{name} is {kind}. If it is of an index, give that directory.",
    FileKind.JSON_LINES: "{name} is {kind}, which can be written but not read. Give TSV, CSV or Parquet.",
} | dict.fromkeys(OTHER_DATABASES, OTHER_DATABASE_ADVICE)
_USUAL_ADVICE = "{name} is {kind}, and no table of rows. Give TSV, CSV or Parquet."


class TableSplit(Protocol):
    """The share of a table that one task reads."""

    @property
    def size(self) -> int | None: ...

    def read(self, block_bytes: int) -> Iterator[Rows]: ...


@dataclass(frozen=True)
class Table:
    """A graph or ranks, not yet read. `given` is what the user gave, and `files` are the files that it stands for."""

    engine: Engine
    given: TableInput
    kind: str
    options: TextOptions
    files: list[str]
    # The path of an index, if it is one.
    index: str | None = None

    @staticmethod
    def find(engine: Engine, given: TableInput, kind: str, options: TextOptions) -> "Table":
        if is_table(given):
            return Table(engine, given, kind, options, [])
        paths = as_list(given)
        if not paths:
            raise UsageError("no input was given")
        index = next(filter(is_local_index, paths), None)
        if index is None:
            return Table(engine, given, kind, options, find_inputs(engine, paths, _files_to_read))
        if len(paths) > 1:
            raise UsageError(f"{index} is an index, which cannot be joined with other inputs")
        with reading(index), open_committed(index, MANIFEST) as file:
            manifest = file.name
        engine.add_input(manifest)
        return Table(engine, given, kind, options, [manifest], os.path.abspath(index))

    @property
    def names(self) -> list[str]:
        """The paths that an output must not replace."""
        return self.files + as_list(self.given) if self.files else []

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
    # Neighbouring splits that this machine reads make one RDD, and a table that Spark reads makes another.
    for is_distributed, group in groupby(splits, lambda split: isinstance(split, DistributedTable)):
        if is_distributed:
            rdds += [cast(DistributedTable, table).rows(block_bytes) for table in group]
        else:
            rdds.append(engine.read(list(group), methodcaller("read", block_bytes)))
    if not rdds:
        return engine.read([], iter)
    return rdds[0] if len(rdds) == 1 else engine.context.union(rdds)


def _file_splits(source: Source, kind: str, options: TextOptions, step: int) -> list[TableSplit | DistributedTable]:
    layout = _layout_of(source, kind, options)
    if source.distributed:
        return [DistributedTable(source, source.distributed, layout, kind, options)]
    if layout is None:
        from wikigraph.read.tables.arrow_splits import plan_parquet_splits

        return list(plan_parquet_splits(source, kind, options))
    return list(plan_text_splits(source, layout, step))


def _layout_of(source: Source, kind: str, options: TextOptions) -> Layout | None:
    """A text file's layout; None for Parquet. More of the file is looked at until the layout shows."""
    size = HEAD_BYTES
    while size <= MAX_LINE_BYTES:
        head = source.head(size)
        file_kind = proven_kind(head)
        if file_kind is FileKind.PARQUET:
            return None
        if file_kind:
            raise file_kind.refusal(source.name, _ADVICE.get(file_kind, _USUAL_ADVICE))
        is_whole_file = len(head) < size
        if layout := find_layout(source.name, head, is_whole_file, kind, options):
            return layout
        size *= 4
    raise line_too_long(source.name)


def _files_to_read(directory: str, names: list[str]) -> list[str]:
    """A job's part-* files if the directory has any, and else all its files of data."""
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
