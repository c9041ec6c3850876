"""Step three: from ranks to the list of the pages that matter."""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minispark.formats.commit import SUCCESS
from minispark.formats.files import PathLike
from minispark.streaming import Batch, DirectoryStream, SocketStream, StreamError
from wikigraph.columns.ranks import COLUMNS, RankRows
from wikigraph.engine.local import Engine, open_engine
from wikigraph.engine.result import Result
from wikigraph.errors import InputError, UsageError
from wikigraph.io.destination import Destination, Form
from wikigraph.io.paths import is_url
from wikigraph.live.filtering import BatchFilter, hint_at_scale
from wikigraph.live.framing import Unframing, tcp_address
from wikigraph.live.listing import Listing
from wikigraph.tables.inputs import is_table, plan_splits
from wikigraph.tables.layout import TextOptions

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger(__name__)

_ROWS_NAMED = 200
_BUSY_SECONDS = 1.0


@dataclass(frozen=True)
class ListChange:
    """The list now has `listed` of the `seen` rows. `came` and `went` name at most the 200 highest of the
    `came_count` titles that entered it and the `went_count` that left, and `top` as many of its first rows."""

    listed: int
    seen: int
    came_count: int
    went_count: int
    came: list[tuple[str, float]]
    went: list[tuple[str, float]]
    top: list[tuple[str, float]]


@dataclass(frozen=True)
class RankList:
    """The rows `title, rank` whose rank is strictly above a threshold: highest first, then by title.

    Malformed rows are skipped, with a logged warning. `context`, where it is given, is one of minispark.

    Args:
        ranks: a directory of rank files, or `tcp://HOST:PORT`. Except for `watch`, also one file, or an Arrow
            table or DataFrame.
        threshold: the rank to exceed.
        text: how to read text files where they do not make it plain.

    >>> import pyarrow as pa, wikigraph
    >>> wikigraph.RankList(pa.table({"title": ["a", "b", "c"], "rank": [0.6, 0.5, 2]})).to_table().to_pydict()
    {'title': ['c', 'a'], 'rank': [2.0, 0.6]}
    """

    ranks: "PathLike | pa.Table"
    _: KW_ONLY
    threshold: float = 0.5
    text: TextOptions = field(default_factory=TextOptions)

    def __post_init__(self) -> None:
        if math.isnan(self.threshold):
            raise UsageError("the threshold must be a number")
        if not is_table(self.ranks) and is_url(os.fspath(self.ranks)):
            raise InputError(f"{self.ranks} can be reached only through Apache Spark. Add --master to the watch job.")

    def to_table(self, context: Any = None) -> "pa.Table":
        """The list of what is there now, as an Arrow table."""
        with open_engine(context) as engine:
            return Result(COLUMNS, [self._read_once(engine)[0].rows]).table()

    def write(self, output: PathLike, context: Any = None) -> ListChange:
        """Write the list of what is there now to a text file or `-`."""
        destination = self._destination(output, (Form.TEXT, Form.STREAM))
        with open_engine(context) as engine:
            listing, change = self._read_once(engine)
            engine.write(Result(COLUMNS, [listing.rows]), destination)
        return change

    def watch(
        self,
        output: PathLike,
        context: Any = None,
        *,
        until_done: bool = False,
        poll: bool = False,
        on_change: Callable[[ListChange], object] | None = None,
        stop: threading.Event | None = None,
    ) -> ListChange:
        """Keep the list in a text file up to date, replacing it by rename. Returns its last state.

        Args:
            until_done: return once `_SUCCESS` is there and all is read, or the sender has finished.
            poll: look at the directory five times a second, for file systems that send no events.
            on_change: called after each write of the list.
            stop: an event that ends the watching.
        """
        destination = self._destination(output, (Form.TEXT,))
        if self._is_single_table():
            raise UsageError("only a directory or tcp://HOST:PORT can be watched; for one file, add --once")
        if until_done and os.path.exists(os.path.join(self.ranks, SUCCESS)):
            log.warning(
                "%s was there from the start, so these ranks are from an earlier run", Path(self.ranks, SUCCESS)
            )
        change = None
        with open_engine(context) as engine:
            batch_filter = BatchFilter(engine, self.threshold, self.text, strict=False)
            written = time.monotonic()
            for batch in self._batches(engine, batch_filter, once=False, poll=poll, stop=stop):
                # A directory is shown only as a whole; a sender that never pauses is shown as it goes.
                is_due = self._address() and time.monotonic() - written > _BUSY_SECONDS
                if batch.caught_up or batch.finished or is_due:
                    moved = batch_filter.listing.settle()
                    if (
                        moved
                        or change is None
                        or (os.path.isdir(destination.path.parent) and not destination.path.exists())
                    ):
                        engine.write(Result(COLUMNS, [batch_filter.listing.rows]), destination)
                        change = self._describe(batch_filter.listing, moved)
                        if on_change:
                            on_change(change)
                    written = time.monotonic()
                if batch.finished:
                    self._hint_at_scale(batch_filter.listing)
                    if until_done:
                        for error in batch_filter.unreadable.values():
                            raise error
                        break
            return self._describe(batch_filter.listing, None)

    def _address(self) -> tuple[str, int] | None:
        return None if is_table(self.ranks) else tcp_address(os.fspath(self.ranks))

    def _is_single_table(self) -> bool:
        ranks = self.ranks
        return is_table(ranks) or ranks == "-" or (os.path.exists(ranks) and not os.path.isdir(ranks))

    def _destination(self, output: PathLike, forms: tuple[Form, ...]) -> Destination:
        destination = Destination.at(output)
        if destination.form not in forms:
            raise UsageError(f"the list is one text file, such as important.tsv, which {destination.name} is not")
        if not is_table(self.ranks) and destination.form is Form.TEXT:
            destination.refuse_inputs([os.fspath(self.ranks)])
            path = destination.path.resolve()
            if path.parent == Path(self.ranks).resolve() and not path.name.startswith("_"):
                raise UsageError(f"inside {self.ranks} the list would be read as ranks; start its name with _")
        return destination

    def _read_once(self, engine: Engine) -> tuple[Listing, ListChange]:
        batch_filter = BatchFilter(engine, self.threshold, self.text, strict=True)
        if self._is_single_table():
            files = [] if is_table(self.ranks) else [os.fspath(self.ranks)]
            batch_filter.take_splits("", plan_splits(self.ranks, files, "ranks", self.text, engine.block_bytes // 4))
        else:
            next(batch for batch in self._batches(engine, batch_filter, once=True) if batch.finished)
        change = self._describe(batch_filter.listing, batch_filter.listing.settle())
        self._hint_at_scale(batch_filter.listing)
        return batch_filter.listing, change

    def _batches(
        self,
        engine: Engine,
        batch_filter: BatchFilter,
        once: bool,
        poll: bool = False,
        stop: threading.Event | None = None,
    ) -> Iterator[Batch]:
        """Each batch, after it has gone through `batch_filter`."""
        stream: DirectoryStream | SocketStream
        if address := self._address():
            stream = SocketStream(engine.context, *address, stop=stop)
        else:
            stream = DirectoryStream(
                engine.context, self.ranks, once=once, poll=poll, is_text=batch_filter.is_text, stop=stop
            )
        frame = Unframing(os.fspath(self.ranks))
        try:
            for batch in stream.batches():
                if address:
                    frame.strip(batch)
                batch_filter.take(batch)
                if batch.finished:
                    frame.check_whole()
                yield batch
        except StreamError as error:
            raise InputError(f"{error}. Check the source.") from error

    def _describe(self, listing: Listing, moved: tuple[RankRows, RankRows] | None) -> ListChange:
        if moved and (title := listing.repeated_title()) is not None:
            log.warning("%r is listed more than once: two files or rows have it", title)
        came, went = moved or (RankRows.concatenate([]),) * 2
        named = (rows.take(slice(_ROWS_NAMED)).pairs() for rows in (came, went, listing.rows))
        return ListChange(len(listing.rows), listing.seen, len(came), len(went), *named)

    def _hint_at_scale(self, listing: Listing) -> None:
        if not len(listing.rows):
            hint_at_scale(listing.seen, listing.total)
