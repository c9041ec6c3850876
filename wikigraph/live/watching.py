"""Follows a source of ranks, and keeps the list of it written."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

from minispark.fs import SUCCESS, PathLike, without_file_scheme
from minispark.streaming import Batch, DirectoryStream, SocketStream, StreamError
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.live.filtering import BatchFilter
from wikigraph.live.framing import Unframing, tcp_address
from wikigraph.live.listing import ListChange, Listing
from wikigraph.options import TextOptions
from wikigraph.read.directories import find_inputs
from wikigraph.read.tables.given import TableInput, is_table
from wikigraph.store.layout import is_local_index
from wikigraph.write.destination import Destination
from wikigraph.write.output import write
from wikigraph.write.result import Form

log = logging.getLogger(__name__)

# While a sender never pauses, the list is written this often.
_BUSY_SECONDS = 1.0


class Watcher:
    """Makes the `listing` of some ranks. They are a directory, a TCP address, or one table, which is only read once."""

    def __init__(self, engine: Engine, ranks: TableInput, threshold: float, text: TextOptions) -> None:
        self.listing = Listing(engine)
        self._engine = engine
        self._ranks = ranks
        # A table in memory has no name.
        self._name = "" if is_table(ranks) else without_file_scheme(cast(PathLike, ranks))
        self._address = tcp_address(self._name)
        self._filter = BatchFilter(engine, self.listing, threshold, text)
        self._is_one_table = is_table(ranks) or _is_file_or_index(engine, self._name) or ranks == "-"

    def read_once(self) -> ListChange:
        """Make the list of what is there now."""
        if self._is_one_table:
            self._filter.take_table("", self._ranks)
        else:
            if not self._address:
                find_inputs(self._engine, [self._name], lambda *_: [])  # Refuses parts that are half replaced.
            for batch in self._batches(once=True):
                if batch.finished:
                    break
        self.listing.settle()
        self.listing.hint_at_scale()
        return self.listing.change

    def write_once(self, output: PathLike, format: str | None) -> ListChange:
        destination = self._destination(output, format, allowed=(Form.TEXT, Form.STREAM))
        change = self.read_once()
        write(self._engine, self.listing.result(), destination)
        return change

    def watch(
        self,
        output: PathLike,
        *,
        format: str | None,
        until_done: bool,
        poll: bool,
        on_change: Callable[[ListChange], object] | None,
        stop: threading.Event | None,
    ) -> ListChange:
        """See `RankList.watch`."""
        destination = self._destination(output, format, allowed=(Form.TEXT,))
        if self._is_one_table:
            raise UsageError(
                "only a directory or tcp://HOST:PORT can be watched; one file, or an index, is listed by `write()`"
            )
        marker = Path(self._name, SUCCESS)
        if until_done and marker.exists():
            log.warning("%s was there from the start, so these ranks are from an earlier run", marker)

        is_written = False
        settled_at = time.monotonic()
        for batch in self._batches(once=False, poll=poll, stop=stop):
            if self._is_time_to_settle(batch, settled_at):
                has_changed = self.listing.settle()
                if has_changed or not is_written or _was_removed(destination):
                    write(self._engine, self.listing.result(), destination)
                    is_written = True
                    if on_change:
                        on_change(self.listing.change)
                settled_at = time.monotonic()
            if batch.finished:
                self.listing.hint_at_scale()
                if until_done:
                    self._filter.check_all_readable()
                    break
        return self.listing.unchanged()

    def _is_time_to_settle(self, batch: Batch, settled_at: float) -> bool:
        """A directory is shown only as a whole. A sender that never pauses is shown as it goes."""
        if batch.caught_up or batch.finished:
            return True
        return self._address is not None and time.monotonic() - settled_at > _BUSY_SECONDS

    def _destination(self, output: PathLike, format: str | None, allowed: tuple[Form, ...]) -> Destination:
        destination = Destination.at(self._engine, output)
        if destination.form not in allowed:
            raise UsageError(f"the list is one text file, such as important.tsv, which {destination.name} is not")
        if self._name and destination.form is Form.TEXT:
            destination.refuse_inputs(self._engine, [self._name])
            path = Path(destination.name).resolve()
            if path.parent == Path(self._name).resolve() and not path.name.startswith("_"):
                raise UsageError(f"inside {self._name} the list would be read as ranks; start its name with _")
        return destination.formatted(format, course_step=True)

    def _batches(self, *, once: bool, poll: bool = False, stop: threading.Event | None = None) -> Iterator[Batch]:
        """Each batch of the stream, after it has gone into the listing."""
        stream = self._stream(once=once, poll=poll, stop=stop)
        frame = Unframing(self._name)
        try:
            for batch in stream.batches():
                if self._address:
                    frame.strip(batch)
                self._filter.take(batch, strict=once)
                if batch.finished:
                    frame.check_whole()
                yield batch
        except StreamError as error:
            raise InputError(f"{error}. Check the source.") from error

    def _stream(self, *, once: bool, poll: bool, stop: threading.Event | None) -> DirectoryStream | SocketStream:
        context = self._engine.context
        if self._address:
            return SocketStream(context, self._address.host, self._address.port, stop=stop)

        def is_followed_by_lines(head: bytes) -> bool:
            """The stream only names any other file. That suits a file that is read once, as tasks can then share it."""
            return not once and self._filter.is_text(head)

        return DirectoryStream(context, self._name, once=once, poll=poll, is_text=is_followed_by_lines, stop=stop)


def _is_file_or_index(engine: Engine, name: str) -> bool:
    """A name that does not exist is neither, as it may yet become a directory."""
    status = engine.file_system(name).status(name)
    is_file = status is not None and not status.is_directory
    return is_file or is_local_index(name)


def _was_removed(destination: Destination) -> bool:
    """Whether the list is gone from a directory that is still there."""
    path = Path(destination.name)
    return path.parent.is_dir() and not path.exists()
