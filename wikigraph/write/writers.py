"""Writes files from the driver. Their bytes depend on the rows alone, not on how those came in blocks."""

import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, BinaryIO, Generic, NamedTuple

from minispark.fs import FileSystem, codec
from wikigraph.io.syncing import SyncingFiles
from wikigraph.write.result import Form, Result, SliceableT, schema_of

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.columns.strings import Strings
    from wikigraph.write.printers.rows import Printer

ROWS_PER_PART = 1_000_000
ROWS_PER_GROUP = 250_000


@dataclass(frozen=True)
class PrintableRows(Generic[SliceableT]):
    """Blocks of rows, and the function that turns any run of them into the text of one file, with any header."""

    blocks: Iterable[SliceableT]
    document: Callable[[Iterable[SliceableT]], Iterable[bytes | memoryview]]

    def as_one_file(self) -> Iterable[bytes | memoryview]:
        return self.document(self.blocks)


class _BatchPiece(NamedTuple, Generic[SliceableT]):
    batch: int
    rows: SliceableT


def write(files: FileSystem, result: Result, path: str, form: Form, printer: "Printer | None") -> None:
    """Computes a result into a new file or directory."""
    if form is Form.PARQUET:
        write_parquet(files, schema_of(result.columns), result.tables(), path)
    else:
        write_text(files, printable_rows(result, printer), path, form)


def printable_rows(result: Result, printer: "Printer | None") -> PrintableRows[Any]:
    """Without a printer, the blocks print themselves as tab-separated lines, which needs no Arrow table."""
    if printer:
        return PrintableRows(result.tables(), printer.document)
    return PrintableRows(result.texts(), _end_to_end)


def write_text(files: FileSystem, rows: PrintableRows[SliceableT], path: str, form: Form) -> None:
    """Writes a directory of parts, or one file that is compressed as its name says."""
    if form is Form.PARTS:
        _write_parts(files, rows, path)
        return
    suffix = os.path.splitext(path)[1].lower()
    with SyncingFiles(files) as syncing, syncing.create(path) as file, _compressing(file, suffix) as packed:
        packed.writelines(rows.as_one_file())


def write_parquet(files: FileSystem, schema: "pa.Schema", tables: "Iterable[pa.Table]", path: str) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with SyncingFiles(files) as syncing, syncing.create(path) as file, pq.ParquetWriter(file, schema) as writer:
        for _, pieces in in_batches(tables, ROWS_PER_GROUP):
            writer.write_table(pa.concat_tables(pieces).combine_chunks())


def part_name(number: int) -> str:
    """The name of a part while it is staged. A commit gives it the ending of its format."""
    return f"part-{number:05}.tsv"


def in_batches(blocks: Iterable[SliceableT], size: int) -> Iterator[tuple[int, Iterator[SliceableT]]]:
    """Each batch of `size` rows: its number, and the slices of blocks that make it up.

    Nothing is copied or held, so a batch's slices must be taken before the next batch is.
    """
    for number, pieces in groupby(_cut_at_batches(blocks, size), key=lambda piece: piece.batch):
        yield number, (piece.rows for piece in pieces)


def _cut_at_batches(blocks: Iterable[SliceableT], size: int) -> Iterator[_BatchPiece[SliceableT]]:
    rows_given = 0
    for block in blocks:
        start = 0
        while start < len(block):
            batch, rows_in_batch = divmod(rows_given, size)
            piece = block[start : start + size - rows_in_batch]
            yield _BatchPiece(batch, piece)
            start += len(piece)
            rows_given += len(piece)


def _end_to_end(blocks: "Iterable[Strings]") -> Iterator[memoryview]:
    return (lines.joined() for lines in blocks)


def _compressing(file: BinaryIO, suffix: str) -> AbstractContextManager[Any]:
    if suffix == ".gz":  # Without a name or a time, so that the bytes repeat.
        return gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=file, mtime=0)
    module = codec(suffix)
    return module.open(file, "wb") if module else nullcontext(file)


def _write_parts(files: FileSystem, rows: PrintableRows[SliceableT], directory: str) -> None:
    def write_part(number: int, blocks: Iterable[SliceableT]) -> None:
        with syncing.create(f"{directory}/{part_name(number)}") as file:
            file.writelines(rows.document(blocks))

    files.make_directory(directory)
    with SyncingFiles(files) as syncing:
        write_part(0, [])  # Even a result without rows has a part. The first batch replaces it.
        for number, blocks in in_batches(rows.blocks, ROWS_PER_PART):
            write_part(number, blocks)
