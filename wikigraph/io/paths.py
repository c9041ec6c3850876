"""Names of files and directories, and the errors of reading what they name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from minispark.fs import Paths, without_file_scheme
from wikigraph.errors import InputError


def as_list(paths: Paths) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        return [without_file_scheme(paths)]
    return [without_file_scheme(path) for path in paths]


def beside(path: str, name: str) -> str:
    """The path or URL of the file of that name in the same directory as `path`."""
    return path.removesuffix(os.path.basename(path)) + name


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Report the failures of files and codecs as an InputError that names the file.

    The system's errors have a `strerror`. The OSError of a decompressor has none, and means that the data is wrong.
    """
    try:
        yield
    except FileNotFoundError as error:
        if name.startswith(("http://", "https://", "tcp://")):
            raise InputError(f"{name} is a URL. Download it first, or pipe it in and give - as the input.") from error
        raise InputError(f"{name} does not exist. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not text in one encoding: {error}.") from error
    except OSError as error:
        if error.strerror:
            raise InputError(f"{name} cannot be read: {error.strerror}.") from error
        raise InputError(f"{name} is damaged ({error}). Fetch it again.") from error
