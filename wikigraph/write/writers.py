"""Writes a result from the driver. The bytes depend on the rows alone, not on their blocks."""

import gzip
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, BinaryIO

from minispark.fs import FileSystem, codec
from wikigraph.write.result import Form, Result

ROWS_PER_PART = 1_000_000
ROWS_PER_GROUP = 250_000


def write(files: FileSystem, result: Result, path: str, form: Form) -> None:
    if form is Form.PARTS:
        _write_parts(result, files, path)
    elif form is Form.PARQUET:
        with files.create(path) as file:
            _write_parquet(result, file)
    else:
        with files.create(path) as file, _compressing(file, os.path.splitext(path)[1].lower()) as packed:
            packed.writelines(printed(result))


def printed(result: Result, blocks: Iterable[Any] | None = None) -> Iterator[Any]:
    """The text of one file: of the whole result, or of some of its `blocks`."""
    blocks = _printable_blocks(result) if blocks is None else blocks
    return result.printer.document(blocks) if result.printer else (rows.joined() for rows in blocks)


def _printable_blocks(result: Result) -> Iterator[Any]:
    return result.tables() if result.printer else result.texts()


def part_name(number: int) -> str:
    return f"part-{number:05}.tsv"


def in_batches(blocks: Iterable[Any], size: int) -> Iterator[tuple[int, Iterator[Any]]]:
    """Each batch of `size` rows: its number, and the slices of blocks that make it up."""

    def slices() -> Iterator[tuple[int, Any]]:
        rows = 0
        for block in blocks:
            start = 0
            while start < len(block):
                piece = block[start : start + size - rows % size]
                yield rows // size, piece
                start += len(piece)
                rows += len(piece)

    return ((number, map(itemgetter(1), pieces)) for number, pieces in groupby(slices(), itemgetter(0)))


def _compressing(file: BinaryIO, suffix: str) -> AbstractContextManager[Any]:
    if suffix == ".gz":  # Without a name or a time, so that the bytes repeat.
        return gzip.GzipFile("", "wb", 6, file, mtime=0)
    module = codec(suffix)
    return module.open(file, "wb") if module else nullcontext(file)


def _write_parts(result: Result, files: FileSystem, directory: str) -> None:
    files.make_directory(directory)
    for number, pieces in chain([(0, ())], in_batches(_printable_blocks(result), ROWS_PER_PART)):
        with files.create(f"{directory}/{part_name(number)}") as file:
            file.writelines(printed(result, pieces))


def _write_parquet(result: Result, file: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with pq.ParquetWriter(file, result.schema()) as writer:
        for _, pieces in in_batches(result.tables(), ROWS_PER_GROUP):
            writer.write_table(pa.concat_tables(pieces).combine_chunks())
