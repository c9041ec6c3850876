"""Compiles kernels in other processes, ahead of the job that needs them.

Numba compiles one kernel at a time in a process, when it is first called. So other processes run *warm-ups*, which
call the kernels of a part of `index`. They hand the kernels over through the cache on disk, and nothing else depends
on them: whatever they have not cached in time, the job compiles itself.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from enum import StrEnum
from tempfile import TemporaryDirectory

# A smaller dump may need fewer kernels, and a smaller download is over before any could be compiled.
_FEWEST_BYTES = 1 << 20
# A warm-up takes seconds. One that takes this long is stuck, and the job goes on without it.
_MOST_SECONDS_TO_WAIT = 120


class WarmUp(StrEnum):
    """`wikigraph/warm_ups.py` has the code of each. The first takes about as long as the others together."""

    WIKITEXT = "wikitext"
    BZIP2 = "bzip2"
    XML = "xml"
    # What every kind of dump needs: numbering titles, ranking and sorting.
    INDEX = "index"


def is_worth_warming_up(sizes: Sequence[int | None]) -> bool:
    """For files of these sizes. A size that is not known is taken to be large."""
    return None in sizes or sum(size or 0 for size in sizes) >= _FEWEST_BYTES


@contextmanager
def warming_up(warm_ups: Sequence[WarmUp], processes: int, *, waits: bool) -> Iterator[None]:
    """Runs the warm-ups beside the `with` block. At its end they are stopped, unless it `waits` and has not failed."""
    processes = min(processes, len(warm_ups)) if sys.executable else 0  # An embedded Python may not know its program.
    with ExitStack() as cleanup:
        started = []
        with suppress(OSError):  # There may be no temporary directory, or no room for another process.
            for first in range(processes):
                started.append(cleanup.enter_context(_process(warm_ups[first::processes])))
        yield
        if waits:
            with suppress(subprocess.TimeoutExpired):
                for process in started:
                    process.wait(_MOST_SECONDS_TO_WAIT)


@contextmanager
def _process(warm_ups: Sequence[WarmUp]) -> Iterator[subprocess.Popen[bytes]]:
    # The process must import the same code as this one. With -P it does not look in the working directory.
    search_path = os.pathsep.join(entry for entry in sys.path if isinstance(entry, str))
    environment = os.environ | {"PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"}
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        command = [sys.executable, "-P", "-m", "wikigraph.warm_ups", directory, *warm_ups]
        nowhere = subprocess.DEVNULL
        with subprocess.Popen(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
            try:
                yield process
            finally:
                process.kill()
