"""Follows a source of ranks, and keeps the list of it written."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from minispark.fs import SUCCESS, PathLike, without_file_scheme
from minispark.streaming import Batch, DirectoryStream, SocketStream, StreamError
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.live.filtering import BatchFilter
from wikigraph.live.framing import Unframing, tcp_address
from wikigraph.live.listing import ListChange, Listing
from wikigraph.options import TextOptions
from wikigraph.read.directories import find_inputs
from wikigraph.read.tables.inputs import TableInput, is_table
from wikigraph.store.layout import is_local_index
from wikigraph.write.destination import Destination
from wikigraph.write.output import write
from wikigraph.write.result import Form

log = logging.getLogger(__name__)

_BUSY_SECONDS = 1.0


class Watcher:
    def __init__(self, engine: Engine, ranks: TableInput, threshold: float, text: TextOptions) -> None:
        self.listing = Listing(engine)
        self._engine, self._ranks = engine, ranks
        self._name = "" if is_table(ranks) else without_file_scheme(ranks)  # type: ignore[arg-type]
        self._address = tcp_address(self._name)
        self._filter = BatchFilter(engine, self.listing, threshold, text)
        status = engine.file_system(self._name).status(self._name)
        self._is_one_table = (
            is_table(ranks) or ranks == "-" or is_local_index(self._name) or bool(status and not status.is_directory)
        )

    def read_once(self) -> ListChange:
        """Make the list of what is there now."""
        if self._is_one_table:
            self._filter.take_table("", self._ranks)
        else:
            if not self._address:
                find_inputs(self._engine, [self._name], lambda *_: [])  # Refuses parts that are half replaced.
            next(batch for batch in self._batches(once=True) if batch.finished)
        self.listing.settle()
        self.listing.hint_at_scale()
        return self.listing.change

    def write_once(self, output: PathLike, format: str | None) -> ListChange:
        destination, change = self._destination(output, format, Form.TEXT, Form.STREAM), self.read_once()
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
        destination, listing = self._destination(output, format, Form.TEXT), self.listing
        path = Path(destination.name)
        if self._is_one_table:
            raise UsageError(
                "only a directory or tcp://HOST:PORT can be watched; one file, or an index, is listed by `write()`"
            )
        if until_done and (marker := Path(self._name, SUCCESS)).exists():
            log.warning("%s was there from the start, so these ranks are from an earlier run", marker)
        is_written, settled = False, time.monotonic()
        for batch in self._batches(once=False, poll=poll, stop=stop):
            # A directory is shown only as a whole; a sender that never pauses is shown as it goes.
            if batch.caught_up or batch.finished or (self._address and time.monotonic() - settled > _BUSY_SECONDS):
                if listing.settle() or not is_written or (path.parent.is_dir() and not path.exists()):
                    write(self._engine, listing.result(), destination)
                    is_written = True
                    if on_change:
                        on_change(listing.change)
                settled = time.monotonic()
            if batch.finished:
                listing.hint_at_scale()
                if until_done:
                    for error in self._filter.unreadable.values():
                        raise error
                    break
        return listing.unchanged()

    def _destination(self, output: PathLike, format: str | None, *forms: Form) -> Destination:
        destination = Destination.at(self._engine, output)
        if destination.form not in forms:
            raise UsageError(f"the list is one text file, such as important.tsv, which {destination.name} is not")
        if self._name and destination.form is Form.TEXT:
            destination.refuse_inputs(self._engine, [self._name])
            path = Path(destination.name).resolve()
            if path.parent == Path(self._name).resolve() and not path.name.startswith("_"):
                raise UsageError(f"inside {self._name} the list would be read as ranks; start its name with _")
        return destination.formatted(format, course_step=True)

    def _batches(self, *, once: bool, poll: bool = False, stop: threading.Event | None = None) -> Iterator[Batch]:
        """Each batch, after it has gone into the listing. Files that are read once are better read by tasks."""
        context, is_text = self._engine.context, (lambda _: False) if once else self._filter.is_text
        stream: DirectoryStream | SocketStream
        if self._address:
            stream = SocketStream(context, *self._address, stop=stop)
        else:
            stream = DirectoryStream(context, self._name, once=once, poll=poll, is_text=is_text, stop=stop)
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
