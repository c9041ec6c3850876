"""From the paths that a user gives to the files that they stand for."""

import re
from collections.abc import Callable

from minispark.fs import find_files
from wikigraph.engine.protocols import Engine
from wikigraph.io.paths import reading


def find_inputs(engine: Engine, names: list[str], choose: Callable[[str, list[str]], list[str]]) -> list[str]:
    """The files that are named. `choose` gets a directory and its files' names, and says which of those to read."""

    def in_order(directory: str, files: list[str]) -> list[str]:
        return choose(directory, sorted(files, key=_natural_order))

    found = []
    for name in names:
        if name == "-":
            found.append(name)
            continue
        with reading(name):
            found += find_files([name], engine.file_system(name), in_order)
    return found


def _natural_order(name: str) -> list[int | str]:
    """A sort key under which p2 comes before p10."""
    pieces = re.split(r"([0-9]+)", name)  # Text and digits take turns, so the digits are at the odd places.
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
