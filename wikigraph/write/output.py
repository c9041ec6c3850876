"""Puts results at their destinations, whole or not at all.

A file is first *staged*, which is to write it under a hidden name. A `Commit` then gives all its staged files their
real names. A *result* is what a job computes on an engine. An *answer* is Arrow tables that need no engine.
"""

import errno
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

from minispark import ScratchError
from minispark.fs import Commit, FileSystem, LocalFileSystem, PathLike, is_closed_pipe
from wikigraph.errors import OutputError, UsageError
from wikigraph.write import writers
from wikigraph.write.destination import Destination
from wikigraph.write.protocols import ResultWriter
from wikigraph.write.result import ColumnTypes, Form, Result
from wikigraph.write.terminal import printable

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.write.printers.rows import Printer

_ROWS_AT_A_TIME = 1 << 16
_ADVICE = {
    errno.ENOSPC: "Make room, or write elsewhere.",
    errno.EFBIG: "Make room, or write elsewhere.",
    errno.EBUSY: "Wait, or write elsewhere.",
}


@contextmanager
def committing(engine: ResultWriter, destination: Destination) -> Iterator[Commit]:
    """A commit that is made when the block ends.

    If the block fails, or an input has changed, what was at the destination stays as it was.
    """
    with writing(destination.name), Commit(destination.files) as commit:
        if destination.form is Form.PARTS:
            commit.claim_parts(destination.name, destination.part_suffix)
        yield commit
        engine.check_inputs()
        engine.inputs.clear()  # The result is right, whatever becomes of them now.


def write(engine: ResultWriter, result: Result, destination: Destination) -> None:
    """Compute a result, and put it at its destination."""
    with committing(engine, destination) as commit:
        stage(engine, result, destination, commit)


def stage(
    engine: ResultWriter, result: Result, destination: Destination, commit: Commit, *, finished: bool = True
) -> str:
    """Compute a result, to appear with all else in `commit`. Returns where it is until then.

    Parts that are not `finished` get no _SUCCESS.
    """
    printer = _printer(destination.format, list(result.columns)) if destination.format else None
    if destination.form is Form.STREAM:
        path = destination.name
        _write_stream(writers.printable_rows(result, printer).as_one_file(), destination, commit)
    else:
        path = _staged_path(destination, commit, finished=finished)
        engine.write(result, path, destination.form, printer)
    if printer:
        printer.finish()
    return path


def write_table(table: "pa.Table", path: PathLike, format: str | None, inputs: list[str]) -> None:
    """Write an answer under a header. It must not replace any of the `inputs`."""
    columns = {field.name: field.type for field in table.schema}
    slices = (table.slice(start, _ROWS_AT_A_TIME) for start in range(0, len(table), _ROWS_AT_A_TIME))
    _write_answer(columns, slices, path, format, inputs)


def write_tables(columns: ColumnTypes, tables: "Iterable[pa.Table]", path: PathLike, format: str | None) -> int:
    """As `write_table`, for an answer that need not fit in memory. Returns the count of its rows."""
    rows = 0

    def counted() -> "Iterator[pa.Table]":
        nonlocal rows
        for table in tables:
            rows += len(table)
            yield table

    _write_answer(columns, counted(), path, format, inputs=[])
    return rows


def write_file(content: bytes, path: PathLike, file_system: Callable[[str], FileSystem]) -> None:
    """Write these bytes as they are, whatever the name ends in."""
    destination = Destination.on(file_system, path, Form.TEXT)
    with writing(destination.name), Commit(destination.files) as commit, open_file(destination, commit) as file:
        file.write(content)


def local_files(name: str) -> FileSystem:
    """The file system for an answer. Without an engine, no URL can be reached."""
    if "://" in name:
        raise UsageError(f"an answer is written on this machine, and {name} is a URL")
    return LocalFileSystem()


def open_file(destination: Destination, commit: Commit) -> BinaryIO:
    """Opens a stream, or stages one file for the driver to write."""
    if destination.name == "-":
        sys.stdout.flush()
        return open(sys.stdout.fileno(), "wb", closefd=False)
    if destination.form is Form.STREAM:
        return open(destination.name, "ab")
    return destination.files.create(commit.file(destination.name))


@contextmanager
def writing(name: str) -> Iterator[None]:
    """Report a failure to write as an OutputError that names the output."""
    try:
        yield
    except OSError as error:
        if isinstance(error, ScratchError) or is_closed_pipe(error):
            raise
        if name == "-":
            name = "standard output"
        reason = error.strerror or str(error)
        if isinstance(error, FileExistsError):
            reason = "a part of its path is a file"
        advice = _ADVICE.get(error.errno or 0, "Write elsewhere.")
        raise OutputError(f"cannot write {name}: {reason}. {advice}") from error


def _write_answer(
    columns: ColumnTypes, tables: "Iterable[pa.Table]", path: PathLike, format: str | None, inputs: list[str]
) -> None:
    destination = Destination.on(local_files, path).formatted(format, course_step=False, has_header=True)
    destination.refuse(local_files, [name for name in inputs if "://" not in name])
    with writing(destination.name), Commit() as commit:
        if destination.form is Form.PARQUET:
            writers.write_parquet(destination.files, columns, tables, _staged_path(destination, commit))
            return
        assert destination.format  # Text under a header always has one.
        printer = _printer(destination.format, list(columns))
        rows = writers.PrintableRows(tables, printer.document)
        if destination.form is Form.STREAM:
            _write_stream(rows.as_one_file(), destination, commit)
        else:
            writers.write_text(destination.files, rows, _staged_path(destination, commit), destination.form)
        printer.finish()


def _staged_path(destination: Destination, commit: Commit, *, finished: bool = True) -> str:
    if destination.form is Form.PARTS:
        return commit.parts(destination.name, destination.part_suffix, finished=finished)
    return commit.file(destination.name)


def _write_stream(pieces: Iterable[bytes | memoryview], destination: Destination, commit: Commit) -> None:
    with open_file(destination, commit) as file:
        file.writelines(map(_for_terminal, pieces) if file.isatty() else pieces)


def _for_terminal(lines: bytes | memoryview) -> bytes:
    return printable(str(lines, "utf-8").replace("\r\n", "\n")).encode()


def _printer(format: str, names: list[str]) -> "Printer":
    """Printers are imported only when needed. All load Arrow's functions, and that of GraphML loads kernels."""
    if format == "graphml":
        from wikigraph.write.printers.graphml import GraphmlPrinter

        return GraphmlPrinter(names)
    from wikigraph.write.printers.rows import PRINTERS

    return PRINTERS[format](names)
