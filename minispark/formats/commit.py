"""Writing files and directories of parts so that they appear whole or not at all."""

import os
import re
import shutil
import socket
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SUCCESS = "_SUCCESS"
_PART = re.compile(r"part-\d{5,}(-[0-9a-f-]{36})?([-.]c\d+)?(\.(tsv|csv|txt|snappy|parquet|gz|bz2|zst|xz))*")
_STAGED = re.compile(r"\.staged-([0-9a-f]+)-(\d+)-[0-9a-f]+\..*")


def is_part(name: str) -> bool:
    """Whether a file is named as this engine or Spark names the parts of a result."""
    return bool(_PART.fullmatch(name))


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """A hidden path to write to, renamed to `path` if the block ends without an error."""
    path = path.resolve()
    with _staging(path.parent, path.name[-100:]) as staged:
        yield staged
        if path.exists():
            shutil.copymode(path, staged)
        os.replace(staged, path)


@contextmanager
def staged_parts(directory: Path, finished: bool = True) -> Iterator[Path]:
    """A hidden directory to write parts to. If the block ends without an error, they replace the parts in
    `directory`, with `_SUCCESS` absent meanwhile and written last if `finished`. Other files stay."""
    with _staging(directory, "parts") as staged:
        staged.mkdir()
        yield staged
        names = sorted(filter(is_part, os.listdir(staged)))
        _remove(directory / SUCCESS)
        for name in names:
            _remove_checksum(directory / name)
            os.replace(staged / name, directory / name)
        remove_parts(directory, keep=set(names))
        shutil.rmtree(staged)
        if finished:
            (directory / SUCCESS).touch()


def remove_parts(directory: Path, keep: set[str] | frozenset[str] = frozenset()) -> None:
    _remove(directory / SUCCESS)
    for name in os.listdir(directory):
        if is_part(name) and name not in keep:
            _remove(directory / name)


@contextmanager
def _staging(directory: Path, ending: str) -> Iterator[Path]:
    created = [parent for parent in (directory, *directory.parents) if not parent.exists()]
    directory.mkdir(parents=True, exist_ok=True)
    host = f"{zlib.crc32(socket.gethostname().encode()):x}"
    _remove_abandoned(directory, host)
    staged = directory / f".staged-{host}-{os.getpid()}-{os.urandom(4).hex()}.{ending}"
    try:
        yield staged
    except BaseException:
        _remove_staged(staged)
        with suppress(OSError):
            for parent in created:
                parent.rmdir()
        raise


def _remove_abandoned(directory: Path, host: str) -> None:
    """Remove what a killed process on this machine left staged."""
    for name in os.listdir(directory):
        if (match := _STAGED.fullmatch(name)) and match[1] == host:
            import psutil

            if not psutil.pid_exists(int(match[2])):
                _remove_staged(directory / name)


def _remove_staged(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def _remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    _remove_checksum(path)


def _remove_checksum(path: Path) -> None:
    """Hadoop refuses to read a file beside a stale checksum."""
    path.with_name(f".{path.name}.crc").unlink(missing_ok=True)
