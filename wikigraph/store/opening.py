"""Maps all files of an index as they are at one moment, although another program may be changing them."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import pyarrow as pa

from minispark.fs import INCOMING, open_committed
from wikigraph.errors import InputError
from wikigraph.store import layout, manifest
from wikigraph.store.column_files import ColumnFiles, is_column_file
from wikigraph.store.tables import mapped

T = TypeVar("T")

_ATTEMPTS = 5


class MappedFiles(NamedTuple):
    manifest: manifest.Manifest
    # The files that the manifest lists, by their names.
    files: dict[str, pa.Buffer]
    column_files: ColumnFiles


class _DirectoryState(NamedTuple):
    """Every build writes the manifest anew, and every change to the columns adds a file."""

    manifest_identity: tuple[int, int] | None
    column_files: set[str]


def open_index(directory: str) -> MappedFiles:
    if "://" in directory:
        raise InputError(f"{directory} is a URL, and an index is read only from this machine's files. Copy it here.")
    return _while_unchanged(directory, _map_index)


def open_column_files(directory: str) -> ColumnFiles:
    return _while_unchanged(directory, _map_column_files)


def _while_unchanged(directory: str, map_files: Callable[[str], T]) -> T:
    """If a job commits while the files are being mapped, some could be from before and some from after. Start again."""
    for _ in range(_ATTEMPTS):
        before = _state_of(directory)
        try:
            opened = map_files(directory)
        except InputError:
            if _state_of(directory) == before:
                raise
        else:
            if _state_of(directory) == before:
                return opened
    return map_files(directory)


def _state_of(directory: str) -> _DirectoryState:
    identity = None
    with suppress(OSError), open_committed(directory, layout.MANIFEST) as file:
        status = os.fstat(file.fileno())
        identity = status.st_ino, status.st_mtime_ns
    return _DirectoryState(identity, _column_file_names(directory))


def _column_file_names(directory: str) -> set[str]:
    """Committed files move from INCOMING up to the directory, so listing those in that order misses none."""
    names: set[str] = set()
    for folder in (os.path.join(directory, INCOMING), directory):
        with suppress(OSError):
            names.update(filter(is_column_file, os.listdir(folder)))
    return names


def _map_index(directory: str) -> MappedFiles:
    try:
        _refuse_what_is_no_index(directory)
        with open_committed(directory, layout.MANIFEST) as manifest_file:
            described = manifest.parsed(directory, manifest_file.read())
        files = {name: _map_file(directory, name) for name in described["files"]}
    except OSError as error:
        raise _unreadable(directory, error) from error
    for name, about in described["files"].items():
        if files[name].size != about["bytes"]:
            raise InputError(
                f"the index {directory} is damaged: {name} has {files[name].size:,} bytes, and should have "
                f"{about['bytes']:,}. {manifest.REBUILD}"
            )
    return MappedFiles(described, files, _map_column_files(directory))


def _map_column_files(directory: str) -> ColumnFiles:
    try:
        return ColumnFiles({name: _map_file(directory, name) for name in _column_file_names(directory)})
    except OSError as error:
        raise _unreadable(directory, error) from error


def _refuse_what_is_no_index(path: str) -> None:
    if not os.path.exists(path):
        if earlier := layout.set_aside(path):
            raise InputError(f"a build was killed while it replaced {path}. Rename {earlier} to {path}.")
        raise InputError(f"{path} does not exist. Check the path, or make an index with `wikigraph index`.")
    if not os.path.isdir(path) or not layout.is_index(os.listdir(path)):
        raise InputError(f"{path} is not an index. Make one of a dump or a graph with `wikigraph index`.")


def _map_file(directory: str, name: str) -> pa.Buffer:
    with open_committed(directory, name) as file:
        return mapped(file)


def _unreadable(directory: str, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        name = os.path.basename(error.filename or "")
        return InputError(f"the index {directory} is damaged: it lacks {name}. {manifest.REBUILD}")
    return InputError(f"the index {directory} cannot be read: {error.strerror}.")
