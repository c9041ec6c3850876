"""Replaces several files of a directory in one step, without moving the directory or any other file in it.

The new files are written to a hidden folder inside the directory, so this works on a mount point too. Renaming that
folder to INCOMING is the step that commits them. They are then moved up, one by one. Until the last has been, a
reader finds each file in INCOMING or else in the directory, and the next job finishes what a killed one left.
"""

import json
import os
from collections.abc import Iterable
from typing import BinaryIO

from minispark.fs.finding import join
from minispark.fs.system import FileSystem

INCOMING = ".minispark-incoming"
# Among the new files: a JSON list of the names of the earlier files, which they replace.
_REPLACED = ".replaced"


def open_committed(directory: str, name: str) -> BinaryIO:
    """Open a file of a local directory that `Commit.directory` wrote."""
    try:
        return open(os.path.join(directory, INCOMING, name), "rb")
    except FileNotFoundError:
        return open(os.path.join(directory, name), "rb")


def list_replaced(files: FileSystem, staged: str, names: Iterable[str]) -> None:
    """Before the commit, note among the new files which earlier ones are to go."""
    with files.create(join(staged, _REPLACED)) as file:
        file.write(json.dumps(sorted(names)).encode())


def move_up(files: FileSystem, directory: str) -> None:
    """Give any committed files their places. This may be interrupted, and run again.

    All the earlier files go first, so a program that knows nothing of INCOMING never sees files of two runs.
    """
    incoming = join(directory, INCOMING)
    if not files.status(incoming):
        return
    listing = join(incoming, _REPLACED)
    if files.status(listing):
        with files.open(listing) as file:
            replaced = json.load(file)
        for name in files.entries(directory).keys() & replaced:
            files.remove(join(directory, name))
        files.remove(listing)
        files.sync(incoming)
    for name in files.entries(incoming):
        files.replace(join(incoming, name), join(directory, name))
    files.sync(directory)
    files.remove(incoming)
