"""Sends files to the disk while they are being written, so that the commit has little left to wait for."""

import io
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, BinaryIO, Self, cast

from minispark.fs import FileSystem

_BYTES_BETWEEN_SYNCS = 16 << 20


class SyncingFiles:
    """Creates files, which a thread of its own syncs. The end of the `with` block waits for it, and raises its errors.

    A system may report a failed write only once. If this thread got that error, the commit's own sync would succeed.
    """

    def __init__(self, files: FileSystem) -> None:
        self._files = files
        self._thread = ThreadPoolExecutor(1)
        self._syncs: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._thread.shutdown(cancel_futures=bool(failure))
        if not failure:
            for sync in self._syncs:
                sync.result()

    def create(self, path: str) -> BinaryIO:
        return cast(BinaryIO, _SyncedFile(self._files.create(path), partial(self._start_sync, path)))

    def _start_sync(self, path: str) -> Future[None]:
        self._syncs.append(self._thread.submit(self._files.sync, path))
        return self._syncs[-1]


class _SyncedFile(io.RawIOBase):
    """Starts a sync whenever the last one is over and enough has been written since, and once more at its end."""

    def __init__(self, file: BinaryIO, start_sync: Callable[[], Future[None]]) -> None:
        self._file = file
        self._start_sync = start_sync
        self._sync: Future[None] | None = None
        self._size = 0
        self._size_at_last_sync = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        size = memoryview(data).nbytes
        self._file.write(data)
        self._size += size
        is_syncing = self._sync is not None and not self._sync.done()
        if self._size - self._size_at_last_sync >= _BYTES_BETWEEN_SYNCS and not is_syncing:
            self._sync = self._start_sync()
            self._size_at_last_sync = self._size
        return size

    def tell(self) -> int:
        return self._size

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._file.close()
            self._start_sync()
