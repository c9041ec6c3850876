"""Runs tasks in a worker process, for functions that hold the GIL."""

import os
import pickle
import signal
import threading
import traceback
from concurrent.futures import wait
from dataclasses import replace

import cloudpickle
import loky
import psutil

from minispark.engine.files import added, adopt
from minispark.engine.task import Outcome, RunningTask, Task, TaskSpace
from minispark.errors import TaskCancelled, WorkerDiedError
from minispark.storage.blocks import StoredBlock

_CANCEL_CHECK_SECONDS = 0.1
_FEEDER_SECONDS = 1


class RemoteTraceback(Exception):
    """The traceback of an exception, as the worker process printed it."""


class ProcessExecutor:
    """One process in a pool of its own, so that its death fails no other task. Its blocks are all files."""

    def __init__(self, workspace: TaskSpace) -> None:
        self._workspace = replace(workspace, budget=None)
        self._pool: loky.ProcessPoolExecutor | None = None

    def run(self, task: Task) -> Outcome:
        try:
            payload = cloudpickle.dumps((replace(task, deliver=None), self._workspace), protocol=5)
            if self._pool is None:
                # All workers get the same hash seed, since keys of some types are placed by `hash`.
                self._pool = loky.ProcessPoolExecutor(1, initializer=_prepare, env={"PYTHONHASHSEED": "0"})
            future = self._pool.submit(_run, payload, *added())
            while not wait([future], _CANCEL_CHECK_SECONDS).done:
                if task.cancelled:
                    self.close()
                    return Outcome(task.id, error=TaskCancelled())
            outcome, delivered, remote_traceback = pickle.loads(future.result())
        except loky.BrokenProcessPool as error:
            self.close()
            return Outcome(task.id, error=WorkerDiedError(f"a worker process died: {error}"))
        except Exception as error:
            return Outcome(task.id, error=error)
        if outcome.error is not None:
            outcome.error.__cause__ = RemoteTraceback(f"\n{remote_traceback}")
        for block in delivered:
            assert task.deliver
            task.deliver(block)
        return outcome

    def close(self) -> None:
        if self._pool:
            feeder = getattr(self._pool._call_queue, "_thread", None)
            self._pool.shutdown(kill_workers=True)
            if feeder:  # loky leaves the thread that feeds its queue to end by itself, some time later.
                feeder.join(_FEEDER_SECONDS)
        self._pool = None


def _prepare() -> None:
    """Set up a new worker process, so that it ends when the driver does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the driver's to handle.
    driver = psutil.Process(os.getppid())

    def follow_driver() -> None:
        driver.wait()
        os._exit(1)

    threading.Thread(target=follow_driver, daemon=True).start()


def _run(payload: bytes, file_paths: dict[str, str], import_paths: list[str]) -> bytes:
    """Run a pickled task in the worker process. Return its outcome, its streamed blocks and its traceback, pickled."""
    adopt(file_paths, import_paths)
    task, workspace = pickle.loads(payload)
    delivered: list[StoredBlock] = []
    task.deliver = delivered.append
    outcome = RunningTask(task, workspace).run()
    text = ""
    if outcome.error is not None:
        text = "".join(traceback.format_exception(outcome.error))
        try:
            pickle.loads(cloudpickle.dumps(outcome.error))
        except Exception:  # Such as an exception whose constructor needs more than its message.
            outcome.error = RuntimeError(f"{type(outcome.error).__name__}: {outcome.error}")
    return cloudpickle.dumps((outcome, delivered, text), protocol=5)
