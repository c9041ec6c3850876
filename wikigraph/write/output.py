"""Puts results at their destinations, whole or not at all."""

import errno
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

from minispark import ScratchError
from minispark.fs import Commit, FileSystem, LocalFileSystem, PathLike, is_closed_pipe
from wikigraph.errors import OutputError, UsageError
from wikigraph.write import writers
from wikigraph.write.destination import Destination
from wikigraph.write.protocols import ResultWriter
from wikigraph.write.result import Form, Result, StreamedTables, TableResult
from wikigraph.write.terminal import printable

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.write.printers.rows import Printer

_ADVICE = {errno.ENOSPC: "Make room, or write", errno.EFBIG: "Make room, or write", errno.EBUSY: "Wait, or write"}


@contextmanager
def committing(engine: ResultWriter, destination: Destination) -> Iterator[Commit]:
    """If the block fails, or an input has changed, what was at the destination stays as it was."""
    with writing(destination.name), Commit(destination.files) as commit:
        if destination.form is Form.PARTS:
            commit.claim_parts(destination.name, destination.part_suffix)
        yield commit
        engine.check_inputs()
        engine.inputs.clear()  # The result is right, whatever becomes of them now.


def write(engine: ResultWriter, result: Result, destination: Destination) -> None:
    with committing(engine, destination) as commit:
        stage(engine, result, destination, commit)


def write_table(table: "pa.Table", path: PathLike, format: str | None, inputs: list[str]) -> None:
    """Write an answer under a header, without an engine."""
    _write_answer(TableResult(table), path, format, inputs)


def write_tables(columns: dict[str, str], tables: "Iterator[pa.Table]", path: PathLike, format: str | None) -> int:
    """As `write_table`, for rows that need not fit in memory. `columns` has their types. Returns the count of rows."""
    result = StreamedTables(columns, tables)
    _write_answer(result, path, format, inputs=[])
    return result.rows


def _write_answer(result: Result, path: PathLike, format: str | None, inputs: list[str]) -> None:
    destination = Destination.on(local_files, path).formatted(format, course_step=False, has_header=True)
    destination.refuse(local_files, [name for name in inputs if "://" not in name])
    with writing(destination.name), Commit() as commit:
        _stage(result, destination, commit, partial(writers.write, destination.files))


def write_file(content: bytes, path: PathLike, file_system: Callable[[str], FileSystem]) -> None:
    destination = Destination.on(file_system, path, Form.TEXT)
    with writing(destination.name), Commit(destination.files) as commit, open_file(destination, commit) as file:
        file.write(content)


def stage(
    engine: ResultWriter, result: Result, destination: Destination, commit: Commit, *, finished: bool = True
) -> str:
    """Compute a result, to appear with all else in `commit`. Returns where it is until then."""
    return _stage(result, destination, commit, engine.write, finished=finished)


def _stage(
    result: Result,
    destination: Destination,
    commit: Commit,
    write: Callable[[Result, str, Form], None],
    *,
    finished: bool = True,
) -> str:
    path, form, suffix = destination.name, destination.form, destination.part_suffix
    result.printer = _printer(destination.format, list(result.columns)) if destination.format else None
    if form is Form.STREAM:
        with open_file(destination, commit) as file:
            pieces = writers.printed(result)
            file.writelines(map(_for_terminal, pieces) if file.isatty() else pieces)
    else:
        path = commit.parts(path, suffix, finished=finished) if form is Form.PARTS else commit.file(path)
        write(result, path, form)
    if result.printer:
        result.printer.finish()
    return path


def _for_terminal(lines: bytes) -> bytes:
    return printable(str(lines, "utf-8").replace("\r\n", "\n")).encode()


def _printer(format: str, names: list[str]) -> "Printer":
    if format == "graphml":
        from wikigraph.write.printers.graphml import GraphmlPrinter

        return GraphmlPrinter(names)
    from wikigraph.write.printers.rows import PRINTERS

    return PRINTERS[format](names)


def local_files(name: str) -> FileSystem:
    if "://" in name:
        raise UsageError(f"an answer is written on this machine, and {name} is a URL")
    return LocalFileSystem()


def open_file(destination: Destination, commit: Commit) -> BinaryIO:
    """A stream, or one file that the driver writes."""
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
        name = "standard output" if name == "-" else name
        reason = "a part of its path is a file" if isinstance(error, FileExistsError) else error.strerror or error
        advice = _ADVICE.get(error.errno or 0, "Write")
        raise OutputError(f"cannot write {name}: {reason}. {advice} elsewhere.") from error
