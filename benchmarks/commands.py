"""The command lines of our jobs, and of the peers' programs."""

import os
import shutil
import sys
from pathlib import Path


def job(name, *arguments):
    return [sys.executable, "-m", f"jobs.{name}", *arguments, "--quiet"]


def peer(name, *arguments):
    return [sys.executable, Path(__file__).parent / "peers" / f"{name}.py", *arguments]


def link_index(index, copy):
    """A job that adds columns changes none of an index's files, so links to those will do for a copy."""
    shutil.copytree(index, copy, copy_function=os.link)
