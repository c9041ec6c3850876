"""Puts results at their destinations, whole or not at all."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from minispark import ScratchError
from minispark.fs import Commit
from wikigraph.engine.protocols import Engine
from wikigraph.engine.result import Form, Result
from wikigraph.engine.writers import write_text
from wikigraph.errors import OutputError
from wikigraph.io.destination import Destination


@contextmanager
def committing(destination: Destination) -> Iterator[Commit]:
    """If the block fails, what was at the destination stays as it was."""
    with writing(destination.name), Commit(destination.files) as commit:
        yield commit


def write(engine: Engine, result: Result, destination: Destination) -> None:
    with committing(destination) as commit:
        stage(engine, result, destination, commit)


def stage(engine: Engine, result: Result, destination: Destination, commit: Commit, *, finished: bool = True) -> str:
    """Compute a result, to appear with all else in `commit`. Returns where it is until then."""
    name, form = destination.name, destination.form
    if form is Form.STREAM:
        with open_file(destination, commit) as file:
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
    except (BrokenPipeError, ScratchError):
        raise
    except OSError as error:
        name = "standard output" if name == "-" else name
        reason = "a part of its path is a file" if isinstance(error, FileExistsError) else error.strerror or error
        advice = "Make room, or write" if error.errno in (errno.ENOSPC, errno.EFBIG) else "Write"
        raise OutputError(f"cannot write {name}: {reason}. {advice} elsewhere.") from error
