"""Puts results at their destinations, whole or not at all."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from minispark import ScratchError
from minispark.fs import Commit, is_closed_pipe
from wikigraph.engine.protocols import Engine
from wikigraph.engine.result import Form, Result
from wikigraph.engine.writers import write_text
from wikigraph.errors import OutputError
from wikigraph.io.destination import Destination
from wikigraph.io.terminal import printable

_ADVICE = {errno.ENOSPC: "Make room, or write", errno.EFBIG: "Make room, or write", errno.EBUSY: "Wait, or write"}


@contextmanager
def committing(engine: Engine, destination: Destination) -> Iterator[Commit]:
    """If the block fails, or an input has changed, what was at the destination stays as it was."""
    with writing(destination.name), Commit(destination.files) as commit:
        if destination.form is Form.PARTS:
            commit.claim(destination.name)
        yield commit
        engine.check_inputs()
        engine.inputs.clear()  # The result is right, whatever becomes of them now.


def write(engine: Engine, result: Result, destination: Destination) -> None:
    with committing(engine, destination) as commit:
        stage(engine, result, destination, commit)


def stage(engine: Engine, result: Result, destination: Destination, commit: Commit, *, finished: bool = True) -> str:
    """Compute a result, to appear with all else in `commit`. Returns where it is until then."""
    name, form = destination.name, destination.form
    if form is Form.STREAM:
        with open_file(destination, commit) as file:
            if file.isatty():
                file.writelines(printable(str(lines.joined(), "utf-8")).encode() for lines in result.texts())
            else:
                write_text(result, file)
        return name
    path = commit.parts(name, ".tsv", finished=finished) if form is Form.PARTS else commit.file(name)
    engine.write(result, path, form)
    return path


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
