"""The command lines of our jobs, and of the peers' programs."""

import os
import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.measure import Contender


def job(name, *arguments):
    return [sys.executable, "-m", f"jobs.{name}", *arguments, "--quiet"]


def peer(name, *arguments):
    return [sys.executable, Path(__file__).parent / "peers" / f"{name}.py", *arguments]


def link_index(index, copy):
    """A job that adds columns changes none of an index's files, so links to those will do for a copy."""
    shutil.copytree(index, copy, copy_function=os.link)


def adding_to_copy(inputs, index, name, command, **settings):
    """A contender whose `command` adds files to a copy of the index, which it names as `{directory}`.

    All such contenders of one job must add the same bytes.
    """
    copy = inputs.directory / "out"  # It is cleared away after each run.
    module = command[command.index("-m") + 1]
    # The name of each added file holds its checksum.
    answers = {f"files of {module}": lambda _: sorted(path.name for path in copy.glob("added-*"))}
    return Contender(name, command, answers, before=partial(link_index, index, copy), **settings)
