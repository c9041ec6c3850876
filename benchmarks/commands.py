"""The command lines of our jobs, and of the peers' programs."""

import sys
from pathlib import Path


def job(name, *arguments):
    return [sys.executable, "-m", f"jobs.{name}", *arguments, "--quiet"]


def peer(name, *arguments):
    return [sys.executable, Path(__file__).parent / "peers" / f"{name}.py", *arguments]
