"""Files of pickled records: a line that gives the format's version, then pickled lists."""

import pickle
from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from typing import Any, BinaryIO

import cloudpickle

from minispark.errors import FormatError

_FIRST_LINE = b"minispark pickles 1\n"
_MOVED = {"minispark.rdd.statistics": "minispark.operators.statistics"}


def write(records: Iterator[Any], file: BinaryIO, batch_size: int = 100) -> None:
    file.write(_FIRST_LINE)
    while batch := list(islice(records, max(1, batch_size))):
        cloudpickle.dump(batch, file, protocol=5)


def read(path: str) -> Iterator[Any]:
    with open(path, "rb") as file:
        if file.readline(len(_FIRST_LINE)) != _FIRST_LINE:
            raise FormatError(f"{path} was not written by saveAsPickleFile in this or an earlier minispark")
        while file.peek(1):
            yield from _Unpickler(file).load()


class _Unpickler(pickle.Unpickler):
    """Finds a class that has moved to another module since the pickle was written.

    The class is sought through `_MOVED`, and then among the public names of its top-level package.
    """

    def find_class(self, module: str, name: str) -> Any:
        try:
            return super().find_class(_MOVED.get(module, module), name)
        except (ImportError, AttributeError):
            package = import_module(module.partition(".")[0])
            if name not in getattr(package, "__all__", ()):
                raise
            return getattr(package, name)
