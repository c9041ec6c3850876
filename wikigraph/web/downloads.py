"""Lists as CSV files. A download holds its rows' numbers and one piece of text, and only so many run at a time."""

import asyncio
import codecs
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from starlette.datastructures import Headers
from starlette.types import Send

from wikigraph.columns.arrow import number_array, offsets_of
from wikigraph.native.arrays import Ids
from wikigraph.web.connections import StalledReaders
from wikigraph.web.errors import NotYet
from wikigraph.web.workers import Workers

# What a spreadsheet holds, about.
MOST_IN_A_DOWNLOAD = 1_000_000
DOWNLOADS_AT_ONCE = 16
_ROWS_IN_A_PIECE = 4096
# A reader that has taken nothing for so long loses its place, but only to a download that needs it.
_STALLED_SECONDS = 3
_PATIENCE_SECONDS, _RETRY_SECONDS = 15, 0.1


class Listed(NamedTuple):
    """Some `rows` of a `table` that all downloads share, and the `notes` on the titles that chose them."""

    table: pa.Table
    rows: range | Ids
    notes: tuple[str, ...] = ()

    def pieces(self) -> Iterator[pa.Table]:
        for start in range(0, len(self.rows), _ROWS_IN_A_PIECE):
            rows = self.rows[start : start + _ROWS_IN_A_PIECE]
            yield self.table.slice(rows.start, len(rows)) if isinstance(rows, range) else _taken(self.table, rows)


def _taken(table: pa.Table, rows: Ids) -> pa.Table:
    """Batch by batch, since Arrow's own `take` first joins all batches into a copy of the table."""
    batches = table.to_batches()
    starts = offsets_of([len(batch) for batch in batches])
    order = np.argsort(rows)
    ascending = rows[order]
    runs = np.split(ascending, np.searchsorted(ascending, starts[1:-1]))
    taken = [batch.take(number_array(run - start)) for batch, run, start in zip(batches, runs, starts, strict=False)]
    return pa.Table.from_batches(taken).take(number_array(np.argsort(order)))


class Downloads:
    """Only the event loop may use this."""

    def __init__(self, stalled: StalledReaders) -> None:
        self._stalled = stalled
        self._workers = Workers("download", 2)
        self._running = 0

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        """Waits for one of the places, and raises NotYet if none comes free."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._running >= DOWNLOADS_AT_ONCE:
            if time.monotonic() > deadline:
                raise NotYet(f"{DOWNLOADS_AT_ONCE} downloads are under way. Try again when one has ended.")
            self._stalled.cut_off_longest(_STALLED_SECONDS)
            await asyncio.sleep(_RETRY_SECONDS)
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1

    async def send(self, listed: Listed, headers: dict[str, str], send: Send, *, with_body: bool) -> None:
        """A piece is made only once the reader has taken the one before."""
        headers = headers | {"content-type": "text/csv; charset=utf-8"}
        await send({"type": "http.response.start", "status": 200, "headers": Headers(headers).raw})
        pieces = _as_csv(listed)
        while with_body and (piece := await self._workers.run(partial(next, pieces, None))) is not None:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})


def _as_csv(listed: Listed) -> Iterator[bytes]:
    from wikigraph.write.printers.rows import CsvPrinter  # Arrow's functions take a while to import.

    yield codecs.BOM_UTF8  # Without it, Excel reads the titles in the machine's own code page.
    yield from map(bytes, CsvPrinter(listed.table.column_names).document(listed.pieces()))
