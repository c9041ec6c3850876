"""Writes a result in each of the output forms. The bytes depend on the rows alone, not on their blocks."""

import errno
import gzip
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from minispark.formats.commit import remove_parts, staged_file, staged_parts
from minispark.formats.files import codec
from minispark.storage.scratch import ScratchError
from wikigraph.columns.strings import Strings
from wikigraph.engine.result import Result
from wikigraph.errors import OutputError
from wikigraph.io.destination import Destination, Form
from wikigraph.io.paths import is_url

if TYPE_CHECKING:
    import pyarrow as pa

ROWS_PER_PART = 1_000_000
ROWS_PER_GROUP = 250_000


def write(result: Result, destination: Destination, finished: bool = True) -> None:
    """Compute and write a result. On failure, what was at the destination stays as it was."""
    if is_url(destination.name):
        raise OutputError(f"{destination.name} can be written only by a job that runs on Apache Spark.")
    with writing(destination.name):
        if destination.form is Form.PARTS:
            with staged_parts(destination.path, finished) as directory:
                _write_parts(result.texts(), directory)
        elif destination.form is Form.PARQUET:
            with staged_file(destination.path) as path, open(path, "wb") as file:
                _write_parquet(result.tables(), result.schema(), file)
        else:
            with open_text(destination) as file:
                for rows in result.texts():
                    file.write(rows.joined())


def clear(destination: Destination) -> None:
    """Remove `_SUCCESS` and the parts from a directory that is about to be published to bit by bit."""
    if destination.form is Form.PARTS:
        with writing(destination.name):
            destination.path.mkdir(parents=True, exist_ok=True)
            remove_parts(destination.path)


@contextmanager
def open_text(destination: Destination) -> Iterator[BinaryIO]:
    """A stream, or one file that appears when the block ends."""
    if destination.name == "-":
        sys.stdout.flush()
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    elif destination.form is Form.STREAM:
        with open(destination.name, "ab") as file:
            yield file
    else:
        suffix = destination.path.suffix.lower()
        with staged_file(destination.path) as path, open(path, "wb") as file, _compressing(file, suffix) as packed:
            yield packed


@contextmanager
def writing(name: str) -> Iterator[None]:
    """Report a failure to write as an OutputError that names the output."""
    try:
        yield
    except (BrokenPipeError, ScratchError):
        raise
    except OSError as error:
        name = "standard output" if name == "-" else name
        reason = "a part of its path is a file" if isinstance(error, FileExistsError) else error.strerror or error
        advice = "Make room, or write" if error.errno in (errno.ENOSPC, errno.EFBIG) else "Write"
        raise OutputError(f"cannot write {name}: {reason}. {advice} elsewhere.") from error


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


def _write_parts(texts: Iterable[Strings], directory: Path) -> None:
    (directory / part_name(0)).touch()
    for number, pieces in in_batches(texts, ROWS_PER_PART):
        with open(directory / part_name(number), "wb") as file:
            for rows in pieces:
                file.write(rows.joined())


def _write_parquet(tables: "Iterable[pa.Table]", schema: "pa.Schema", file: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with pq.ParquetWriter(file, schema) as writer:
        for _, pieces in in_batches(tables, ROWS_PER_GROUP):
            writer.write_table(pa.concat_tables(pieces).combine_chunks())
