"""Finds the files of a graph or of ranks, and cuts them into splits."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from minispark.formats.commit import SUCCESS, is_part
from minispark.formats.files import Paths, is_data_file
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, files_in, is_directory, is_url
from wikigraph.io.source import Source
from wikigraph.tables.layout import Layout, TextOptions, find_layout
from wikigraph.tables.rows import Rows
from wikigraph.tables.text_splits import MAX_LINE_BYTES, line_too_long, plan_text_splits

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger(__name__)

TableInput: TypeAlias = "Paths | pa.Table"
HEAD_BYTES = 1 << 16
PARQUET_MAGIC = b"PAR1\x15"


class TableSplit(Protocol):
    @property
    def size(self) -> int | None: ...

    def read(self, block_bytes: int) -> Iterator[Rows]: ...


def is_table(given: Any) -> bool:
    """Whether it is an Arrow table or can become one, as a DataFrame of pandas or Polars can."""
    return hasattr(given, "__arrow_c_stream__")


def find_files(given: TableInput) -> list[str]:
    if is_table(given):
        return []
    if not (names := as_list(given)):
        raise UsageError("no input was given")
    return [file for name in names for file in (_files_in(name) if is_directory(name) else [name])]


def plan_splits(given: TableInput, files: list[str], kind: str, options: TextOptions, step: int) -> list[TableSplit]:
    """Splits of about `step` bytes for a table in memory, or for the `files` found for `given`."""
    if is_table(given):
        import pyarrow as pa

        from wikigraph.tables.arrow_splits import plan_table_splits

        return list(plan_table_splits(pa.table(given), kind, step))
    return [split for file in files for split in plan_file_splits(Source.at(file), kind, options, step)]


def plan_file_splits(source: Source, kind: str, options: TextOptions, step: int) -> list[TableSplit]:
    layout = layout_of(source, kind, options)
    if is_url(source.name):
        from wikigraph.tables.distributed import HadoopTable

        return [HadoopTable(source, layout, kind)]
    if layout is None:
        from wikigraph.tables.arrow_splits import plan_parquet_splits

        return list(plan_parquet_splits(source, kind))
    return list(plan_text_splits(source, layout, step))


def layout_of(source: Source, kind: str, options: TextOptions) -> Layout | None:
    """A text file's layout; None for Parquet."""
    size = HEAD_BYTES
    while size <= MAX_LINE_BYTES:
        head = source.head(size)
        if head.startswith(PARQUET_MAGIC):
            return None
        if layout := find_layout(source.name, head, len(head) < size, kind, options):
            return layout
        size *= 4
    raise line_too_long(source.name)


def _files_in(directory: str) -> list[str]:
    names = files_in(directory)
    files = list(filter(is_data_file, names))
    if parts := list(filter(is_part, files)):
        if SUCCESS not in names:
            log.warning("%s has no %s file, so its parts may be incomplete", directory, SUCCESS)
        if others := [name for name in files if not is_part(name)]:
            log.warning("%s: only the part-* files are read, and not %s", directory, ", ".join(others[:5]))
    elif not files and SUCCESS not in names:
        raise InputError(f"{directory} holds no file to read. Check the path.")
    return [names[name] for name in parts or files]
