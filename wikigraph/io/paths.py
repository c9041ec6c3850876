"""Names of files and directories, and the errors of reading what they name."""

import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from minispark.fs import Paths, find_files, without_file_scheme
from wikigraph.errors import InputError

if TYPE_CHECKING:
    from wikigraph.engine.protocols import Engine


def as_list(paths: Paths) -> list[str]:
    return (
        [without_file_scheme(paths)] if isinstance(paths, str | os.PathLike) else list(map(without_file_scheme, paths))
    )


def beside(path: str, name: str) -> str:
    """The path or URL of the file of that name in the same directory as `path`."""
    return path.removesuffix(os.path.basename(path)) + name


def find_inputs(engine: "Engine", names: list[str], choose: Callable[[str, list[str]], list[str]]) -> list[str]:
    """The files that are named. `choose` gets a directory and its files' names, and says which of those to read."""

    def in_order(directory: str, files: list[str]) -> list[str]:
        return choose(directory, sorted(files, key=_natural_order))

    found = []
    for name in names:
        with reading(name):
            found += [name] if name == "-" else find_files([name], engine.file_system(name), in_order)
    return found


def _natural_order(name: str) -> list[Any]:
    """A sort key under which p2 comes before p10."""
    return [int(piece) if k % 2 else piece for k, piece in enumerate(re.split(r"([0-9]+)", name))]


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Report the failures of files and codecs as an InputError that names the file."""
    try:
        yield
    except FileNotFoundError as error:
        if name.startswith(("http://", "https://", "tcp://")):
            raise InputError(f"{name} is a URL. Download it first, or pipe it in and give - as the input.") from error
        raise InputError(f"{name} does not exist. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not text in one encoding: {error}.") from error
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name} cannot be read: {error.strerror}.") from error
        if isinstance(error, OSError | zlib.error | lzma.LZMAError) or type(error).__name__ in (
            "ZstdError",
            "IsalError",
        ):
            raise InputError(f"{name} is damaged ({error}). Fetch it again.") from error
        raise
