"""Runs a job module: parses its arguments, and turns each way of ending into a message and a status.

A job's docstring is its help, up to `examples:`, which ends the help. It has the functions
`add_arguments(parser)` and `run(args, console)`.
"""

import _thread
import argparse
import gc
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from jobs.cli.console import Console
from jobs.cli.parser import Parser
from minispark import PermanentError, ScratchError
from minispark.fs import is_closed_pipe
from wikigraph.errors import SparkError, UsageError

# The status of a process that a signal ended is this plus the signal's number, as in a shell.
_KILLED_BY_SIGNAL = 128


def main(job: ModuleType | None = None, arguments: list[str] | None = None, name: str | None = None) -> NoReturn:
    """Run `job`, by default the module that Python was started with, and exit."""
    job = job or sys.modules["__main__"]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # No job uses BLAS, whose threads spin at start-up.
    # Imports make some 150,000 objects, nearly all of which last. So garbage collection starts only well past that.
    gc.set_threshold(300_000)
    _exit_on_signals()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    if arguments is None:
        arguments = sys.argv[1:]
    if not name:
        name = f"python -m jobs.{Path(job.__file__ or '').stem}"
    status = run(job, arguments, name)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # All is cleaned up by now. Python's own exit would take apart Numba, and wait for a task stuck in a call.
    os._exit(status)


def _exit_on_signals() -> None:
    """Turns the signals that end a process into SystemExit, so that the job cleans up after itself."""
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):  # Windows has no SIGHUP.
        if signal.getsignal(ending) != signal.SIG_IGN:  # One that is ignored, as under nohup, stays ignored.
            signal.signal(ending, lambda number, _: sys.exit(_KILLED_BY_SIGNAL + number))
    sys.unraisablehook = _repeat_a_lost_signal


def _repeat_a_lost_signal(ignored: "sys.UnraisableHookArgs") -> None:
    """Python ignores an exception in a finalizer, even that of a signal which happens to arrive just then."""
    error = ignored.exc_value
    if isinstance(error, KeyboardInterrupt):
        number = signal.SIGINT
    elif isinstance(error, SystemExit) and isinstance(error.code, int) and error.code > _KILLED_BY_SIGNAL:
        number = signal.Signals(error.code - _KILLED_BY_SIGNAL)
    else:
        sys.__unraisablehook__(ignored)
        return
    # If the signal were raised at once, it would be lost again, in this hook.
    threading.Timer(0.05, _thread.interrupt_main, [number]).start()


def run(job: ModuleType, arguments: list[str], name: str) -> int:
    """Run a job, and return its exit status."""
    parser = build_parser(job, name)
    try:
        args = parser.parse_intermixed_args(arguments)
    except SystemExit as exit_:
        return int(exit_.code or 0)
    with Console(args.quiet) as console:
        try:
            job.run(args, console)
            sys.stdout.flush()
        except KeyboardInterrupt:
            return _KILLED_BY_SIGNAL + signal.SIGINT
        except SystemExit as exit_:
            return int(exit_.code or 0)
        except UsageError as error:
            console.error(f"{error}\n`{name} --help` shows the usage.")
            return 2
        except Exception as error:
            if is_closed_pipe(error):
                return 0
            if args.debug:
                traceback.print_exc()
            console.error(_describe(error))
            return 1
    return 0


def build_parser(job: ModuleType, name: str) -> argparse.ArgumentParser:
    """The parser of a job's arguments. Both `--help` and docs/reference.md are made from it."""
    description, heading, examples = (job.__doc__ or "").partition("examples:")
    parser = Parser(
        name,
        description=description,
        epilog=heading + examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # A prefix that works today could clash with tomorrow's flag.
    )
    job.add_arguments(parser)
    group = parser.add_argument_group("messages")
    group.add_argument(
        "-q", "--quiet", action="store_true", help="show no progress and no summary. Warnings are still shown"
    )
    group.add_argument("--debug", action="store_true", help="show the traceback of an error")
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, SparkError):
        return f"{error} (--debug shows all that it said)"
    if isinstance(error, PermanentError):
        return str(error)
    if isinstance(error, ScratchError):
        return (
            f"cannot write scratch files in {error.filename}: {error.strerror}. "
            "Give --scratch a directory with more room, or raise --memory."
        )
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "out of memory. Lower --memory, so that more goes to scratch files."
    return f"{type(error).__name__}: {error} (--debug shows where)"
