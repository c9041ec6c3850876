"""Puts results at their destinations, whole or not at all.

A file is first *staged*, which is to write it under a hidden name. A `Commit` then gives all its staged files their
real names. A *result* is what a job computes on an engine. `answers` writes Arrow tables, which need no engine.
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
from wikigraph.write.result import Form, Result
from wikigraph.write.terminal import printable

if TYPE_CHECKING:
    from wikigraph.write.printers.rows import Printer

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
        write_stream(writers.printable_rows(result, printer).as_one_file(), destination, commit)
    else:
        path = staged_path(destination, commit, finished=finished)
        engine.write(result, path, destination.form, printer)
    if printer:
        printer.finish()
    return path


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


def staged_path(destination: Destination, commit: Commit, *, finished: bool = True) -> str:
    """Where a file or a directory of parts is written until the commit is made."""
    if destination.form is Form.PARTS:
        return commit.parts(destination.name, destination.part_suffix, finished=finished)
    return commit.file(destination.name)


def write_stream(pieces: Iterable[bytes | memoryview], destination: Destination, commit: Commit) -> None:
    """Write to standard output, a device or a pipe. A terminal gets no character that it would obey."""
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
