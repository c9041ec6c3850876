"""MapReduce as courses teach it, on the standard multiprocessing module: a process for each split of one file."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from minispark.errors import PermanentError
from minispark.formats.splits import FileSplit
from minispark.formats.text import raw_lines
from minispark.fs import Commit, PathLike

__all__ = ["MapReduceError", "MapReduceResult", "map_reduce"]

MAX_SPLITS = 256
# A running worker takes three file descriptors, and macOS allows 256.
_AT_ONCE = 32
LineFunction = Callable[[Iterator[bytes]], Iterable[bytes]]
# Each worker process, under the parent's end of the pipe to it. That end has another class on Windows.
_Workers = dict[Any, multiprocessing.Process]


class MapReduceError(PermanentError):
    """A worker failed or died."""


class MapReduceResult(NamedTuple):
    path: Path
    map_pids: list[int]
    reduce_pid: int
    microseconds: int


class _WorkerJob(NamedTuple):
    """A worker gives the lines of `splits` to `function`, and writes what it yields to `output`."""

    function: LineFunction
    splits: list[FileSplit]
    output: Path


def map_reduce(
    path: PathLike, splits: int, mapper: LineFunction, reducer: LineFunction, directory: PathLike = "."
) -> MapReduceResult:
    """Cut a file into pieces of about equal size, never inside a line, and map each in a process of its own.

    `mapper` gets a piece's lines, as bytes with their ends, and what it yields is written to `mr-N.itm`. The
    first process then gives the lines of all those files, in order, to `reducer`, whose output is `mr.rst`.
    """
    if not 1 <= splits <= MAX_SPLITS:
        raise ValueError(f"the number of splits must be from 1 to {MAX_SPLITS}")
    started = time.perf_counter()
    size = os.path.getsize(path)
    bounds = [k * size // splits for k in range(splits + 1)]
    map_jobs = [
        _WorkerJob(mapper, [FileSplit(os.fspath(path), start, end)], Path(directory, f"mr-{k}.itm"))
        for k, (start, end) in enumerate(pairwise(bounds))
    ]
    reduce_job = _WorkerJob(reducer, [FileSplit(str(job.output)) for job in map_jobs], Path(directory, "mr.rst"))
    workers: _Workers = {}
    pids: list[int] = []
    try:
        for start in range(0, splits, _AT_ONCE):
            wave: _Workers = {}
            for map_job in map_jobs[start : start + _AT_ONCE]:
                is_first = not pids
                jobs = [map_job, reduce_job] if is_first else [map_job]
                ours, theirs = multiprocessing.Pipe()
                worker = multiprocessing.Process(target=_work, args=(theirs, cloudpickle.dumps(jobs)))
                worker.start()
                theirs.close()
                workers[ours] = worker
                wave[ours] = worker
                pids.append(worker.pid or 0)
            _run_step(wave)
            _end(workers, keep=1)  # The first worker stays, to reduce.
        _run_step(workers)
    finally:
        _end(workers, keep=0)
    microseconds = round((time.perf_counter() - started) * 1e6)
    return MapReduceResult(reduce_job.output, pids, pids[0], microseconds)


def _end(workers: _Workers, keep: int) -> None:
    """End all workers but the first `keep`."""
    while len(workers) > keep:
        connection, worker = workers.popitem()
        worker.kill()
        worker.join()
        worker.close()
        connection.close()


def _run_step(workers: _Workers) -> None:
    """Tell each worker to do its next job, and wait until all have."""
    waiting = set(workers)
    connection: Any = None
    try:
        for connection in workers:
            connection.send(None)
        while waiting:
            for connection in wait(list(waiting)):
                if failure := connection.recv():
                    error = MapReduceError(f"worker {workers[connection].pid} failed: {failure.splitlines()[-1]}")
                    error.add_note(failure)
                    raise error
                waiting.remove(connection)
    except (EOFError, ConnectionError) as lost:
        worker = workers[connection]
        worker.join()
        raise MapReduceError(f"worker {worker.pid} died with exit code {worker.exitcode}") from lost


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(connection: Connection, payload: bytes) -> None:
    """Do each pickled job when the parent says so. Answer with None, or with the traceback of a failure."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        for function, splits, output in pickle.loads(payload):
            connection.recv()
            with Commit() as commit, open(commit.file(output), "wb") as file:
                file.writelines(function(line for split in splits for line in raw_lines(split)))
            connection.send(None)
    except Exception:
        connection.send(traceback.format_exc())
