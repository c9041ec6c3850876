"""Names of files and directories, local or at a URL, and the errors of reading what they name."""

import lzma
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from minispark.formats.files import PathLike, Paths
from wikigraph.errors import InputError


def is_url(name: str) -> bool:
    """Whether only Spark's Hadoop layer can reach it."""
    return bool(re.match(r"(?!(?:https?|file|tcp):)[a-z][a-z0-9+.-]+:/", name))


def local_name(path: PathLike) -> str:
    return os.fspath(path).removeprefix("file://")


def as_list(paths: Paths) -> list[str]:
    return [local_name(paths)] if isinstance(paths, str | os.PathLike) else list(map(local_name, paths))


def is_directory(name: str) -> bool:
    if is_url(name):
        from wikigraph.engine.spark.hadoop import HadoopPath

        return HadoopPath(name).is_dir()
    return os.path.isdir(name)


def files_in(directory: str) -> dict[str, str]:
    """The path of each file in a directory, by name, in natural order."""
    if is_url(directory):
        from wikigraph.engine.spark.hadoop import HadoopPath

        paths = {name: f"{directory.rstrip('/')}/{name}" for name in HadoopPath(directory).file_names()}
    else:
        with reading(directory):
            paths = {entry.name: entry.path for entry in os.scandir(directory) if entry.is_file()}
    return {name: paths[name] for name in sorted(paths, key=_natural_order)}


def _natural_order(name: str) -> list[Any]:
    """A sort key under which p2 comes before p10."""
    return [int(piece) if k % 2 else piece for k, piece in enumerate(re.split(r"([0-9]+)", name))]


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Report the failures of files and codecs as an InputError that names the file."""
    try:
        yield
    except FileNotFoundError as error:
        if "://" in name:
            raise InputError(f"{name} is a URL. Download it first, or pipe it in and give - as the input.") from error
        raise InputError(f"{name} does not exist. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not text in one encoding: {error}.") from error
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name} cannot be read: {error.strerror}.") from error
        if isinstance(error, OSError | zlib.error | lzma.LZMAError) or type(error).__name__ == "ZstdError":
            raise InputError(f"{name} is damaged ({error}). Fetch it again.") from error
        raise
