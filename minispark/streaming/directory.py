"""A stream of what the files in a directory hold, through any change to them."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from minispark.context import SparkContext
from minispark.fs import SUCCESS, PathLike, is_data_file
from minispark.streaming.batch import Batch, Chunk, Stream, StreamError
from minispark.streaming.followed_file import FollowedFile, Stamp

log = logging.getLogger(__name__)

T = TypeVar("T")

_POLL_SECONDS = 0.2
# Changes behind a symbolic link send no event.
_RESCAN_SECONDS = 5.0
_BATCH_BYTES_PER_WORKER = 16 << 20


class DirectoryStream(Stream):
    """Follows the files in `path`, which need not exist yet.

    Applied in order, the batches always come to the lines that the files hold. Events only say when to look;
    what changed is told from the files. A last line without its newline waits until its file has been quiet
    for two seconds. The stream is finished while `_SUCCESS` is there and all is read. Hidden files, logs,
    temporary files and subdirectories are ignored.

    Args:
        once: take what is there, and finish. Then a missing directory or an unreadable file is an error.
        poll: look five times a second, for file systems that send no events.
        is_text: tells from a file's first bytes whether to read it by lines.
        stop: an event that ends the stream.
    """

    def __init__(
        self,
        context: SparkContext,
        path: PathLike,
        *,
        once: bool = False,
        poll: bool = False,
        is_text: Callable[[bytes], bool] = lambda _: True,
        stop: threading.Event | None = None,
    ) -> None:
        super().__init__(context, stop)
        self._path = os.fspath(path)
        self._once = once
        self._poll = poll
        self._is_text = is_text
        self._files: dict[str, FollowedFile] = {}
        self._unreachable: set[str] = set()

    def batches(self) -> Iterator[Batch]:
        if self._once:
            yield from self._read_changes(self._list())
            return
        was_finished = None
        for _ in self._times_to_look():
            while not self._stop.is_set():
                had_marker = os.path.exists(os.path.join(self._path, SUCCESS))
                stamps = self._list()
                if self._has_changes(stamps):
                    was_finished = False
                    yield from self._read_changes(stamps)
                    if had_marker:
                        continue  # `_SUCCESS` counts only once a look that began after it finds nothing new.
                else:
                    finished = had_marker and all(file.due is None for file in self._files.values())
                    if finished != was_finished:
                        was_finished = finished
                        yield Batch(self.context, caught_up=True, finished=finished)
                break

    def _has_changes(self, stamps: dict[str, Stamp]) -> bool:
        if stamps.keys() != self._files.keys():
            return True
        return any(self._files[path].needs_reading(stamp) for path, stamp in stamps.items())

    def _list(self) -> dict[str, Stamp]:
        """The stamp of each data file in the directory, by path."""
        stamps = {}
        try:
            for entry in os.scandir(self._path):
                try:
                    if is_data_file(entry.name) and entry.is_file():
                        stamps[entry.path] = Stamp.of(os.stat(entry.path))
                except FileNotFoundError:
                    continue
                except OSError as error:  # Such as a link that leads round in a circle.
                    if entry.path not in self._unreachable:
                        log.warning("%s is left out: %s", entry.path, error.strerror)
                    self._unreachable.add(entry.path)
        except OSError as error:
            if self._once or not isinstance(error, FileNotFoundError):
                raise StreamError(f"{self._path} cannot be listed: {error.strerror}") from error
        return stamps

    def _read_changes(self, stamps: dict[str, Stamp]) -> Iterator[Batch]:
        batch = Batch(self.context, withdrawn=[path for path in self._files if path not in stamps])
        self._files = {path: self._files.get(path) or FollowedFile(path, self._is_text) for path in sorted(stamps)}
        changed = [file for file in self._files.values() if file.needs_reading(stamps[file.path])]
        if changed and not self._once:
            _outwait_clock_tick(max(stamps[file.path].latest_time for file in changed))
        size = 0
        for file in changed:
            for news in self._read(file, stamps[file.path]):
                if isinstance(news, str):  # The path of a file whose earlier lines are withdrawn.
                    batch.chunks = [chunk for chunk in batch.chunks if chunk.origin != news]
                    batch.withdrawn.append(news)
                    continue
                batch.chunks.append(news)
                size += len(news.data or b"")
                if size >= _BATCH_BYTES_PER_WORKER * self.context.defaultParallelism:
                    yield batch
                    batch = Batch(self.context)
                    size = 0
        batch.caught_up = True
        batch.finished = self._once
        yield batch

    def _read(self, file: FollowedFile, stamp: Stamp) -> Iterator[Chunk | str]:
        """As `FollowedFile.read`, but a file that is gone or cannot be read is withdrawn."""
        try:
            yield from file.read(stamp, self._once)
        except FileNotFoundError:
            del self._files[file.path]
            yield file.path
        except (OSError, StreamError) as error:
            problem = f"{file.path} cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
            if self._once:
                raise StreamError(problem) from error
            log.warning("%s; it is left out until it changes", problem)
            self._files[file.path] = FollowedFile(file.path, self._is_text)
            self._files[file.path].stamp = stamp
            yield file.path

    def _times_to_look(self) -> Iterator[None]:
        while not self._stop.is_set():
            yield
            if not self._poll and os.path.isdir(self._path):
                yield from self._events()
            else:
                self._stop.wait(_POLL_SECONDS)

    def _events(self) -> Iterator[None]:
        """Yields when something may have changed, and ends if the directory may no longer be the one watched."""
        import watchfiles

        directory = os.path.realpath(self._path)
        options = {"debounce": 100, "step": 20, "rust_timeout": 200, "yield_on_timeout": True, "recursive": False}
        next_scan = 0.0  # The first wait may have missed a change made while it began.
        try:
            inode = os.stat(directory).st_ino
            changes = watchfiles.watch(directory, watch_filter=None, stop_event=self._stop, **options)  # type: ignore[arg-type]
            # In the main thread, watchfiles would turn whatever a signal's handler raises into a KeyboardInterrupt.
            for events in _awaited_in_a_thread(changes):
                if os.stat(self._path).st_ino != inode or any(path == directory for _, path in events):
                    return
                if events or time.monotonic() >= next_scan:
                    yield
                    due_times = [file.due for file in self._files.values() if file.due]
                    next_scan = min([time.monotonic() + _RESCAN_SECONDS, *due_times])
        except FileNotFoundError:
            return
        except (OSError, RuntimeError) as error:
            log.warning("%s gives no events (%s), so it is polled", self._path, error)
            self._poll = True


def _awaited_in_a_thread(items: Iterator[T]) -> Iterator[T]:
    thread = ThreadPoolExecutor(1, "minispark-events")
    try:
        while (item := thread.submit(next, items, None).result()) is not None:
            yield item
    finally:
        # A signal's exception can leave a future locked, and the thread would then never end.
        thread.shutdown(wait=False)


def _outwait_clock_tick(stamped_ns: int) -> None:
    """File times move in ticks. Reading only after the tick makes sure that any later write changes the stamp."""
    # A time in whole seconds suggests a coarse clock, such as FAT's, which ticks every two seconds.
    tick = 0.02 if stamped_ns % 10**9 else 2.0
    time.sleep(min(tick, max(0.0, stamped_ns / 1e9 + tick - time.time())))
