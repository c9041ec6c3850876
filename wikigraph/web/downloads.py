"""Lists as CSV files. A download holds its rows' numbers and one piece of text, and only so many run at a time."""

import asyncio
import codecs
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.types import Send

from wikigraph.query.lazy_rows import LazyRows
from wikigraph.web.connections import StalledReaders
from wikigraph.web.errors import NotYet
from wikigraph.web.workers import Workers

# This is about what a spreadsheet holds.
MOST_IN_A_DOWNLOAD = 1_000_000
DOWNLOADS_AT_ONCE = 16
# A reader that has taken nothing for so long loses its place, but only to a download that needs it.
_STALLED_SECONDS = 3
_PATIENCE_SECONDS = 15
_RETRY_SECONDS = 0.1


class CsvFile(NamedTuple):
    """The `rows` to download, and the `notes` on the titles that chose them."""

    rows: LazyRows
    notes: tuple[str, ...] = ()


class Downloads:
    """The downloads that are under way. Only the event loop may use this."""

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

    async def send(self, rows: LazyRows, headers: dict[str, str], send: Send, *, with_body: bool) -> None:
        """A piece is made only once the reader has taken the one before."""
        headers = headers | {"content-type": "text/csv; charset=utf-8"}
        await send({"type": "http.response.start", "status": 200, "headers": Headers(headers).raw})
        next_piece = partial(next, _as_csv(rows), None)
        while with_body:
            piece = await self._workers.run(next_piece)
            if piece is None:
                break
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})


def _as_csv(rows: LazyRows) -> Iterator[bytes]:
    from wikigraph.write.printers.rows import CsvPrinter  # Arrow's functions take a while to import.

    yield codecs.BOM_UTF8  # Without it, Excel reads the titles in the machine's own code page.
    yield from map(bytes, CsvPrinter(rows.schema.names).document(rows.pieces()))
