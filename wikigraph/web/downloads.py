"""Lists as files. A download holds its rows' numbers and one piece of the file, and only so many run at a time."""

import asyncio
import codecs
import logging
import threading
import time
from collections.abc import AsyncIterator, Generator
from contextlib import asynccontextmanager
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.types import Send

from wikigraph.errors import WikigraphError
from wikigraph.web.connections import StalledReaders
from wikigraph.web.errors import NotYet
from wikigraph.web.exports import ListFile
from wikigraph.web.notes import collected_notes
from wikigraph.web.workers import Workers

log = logging.getLogger(__name__)


class FileFormat(NamedTuple):
    """`name` is as for the commands' --format. The `ending` is that of the format's addresses and of its files."""

    name: str
    ending: str
    media_type: str


FILE_FORMATS = [
    FileFormat("csv", "csv", "text/csv; charset=utf-8"),
    FileFormat("wikitext", "wiki", "text/plain; charset=utf-8"),
    FileFormat("xlsx", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
]
DOWNLOADS_AT_ONCE = 16
# A reader that has taken nothing for so long loses its place, but only to a download that needs it.
_STALLED_SECONDS = 3
_PATIENCE_SECONDS = 15
_RETRY_SECONDS = 0.1
# Python writes a workbook cell by cell. Those of more rows than this take turns on one thread, and delay no other file.
_ROWS_OF_A_QUICK_WORKBOOK = 5000


class Downloads:
    """The downloads that are under way. Only the event loop may use this."""

    def __init__(self, stalled: StalledReaders) -> None:
        self._stalled = stalled
        self._workers = Workers("download", 2)
        self._workbook_worker = Workers("workbook", 1)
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

    async def send(
        self, file: ListFile, format: FileFormat, headers: dict[str, str], send: Send, *, with_body: bool
    ) -> None:
        """A piece is made only once the reader has taken the one before, and none after the reader has left.

        The headers do not wait for a workbook, so that the browser shows the download and can cancel it.
        """
        is_slow = format.name == "xlsx" and len(file.rows) > _ROWS_OF_A_QUICK_WORKBOOK
        workers = self._workbook_worker if is_slow else self._workers
        document = _Document(file, format.name)
        try:
            # If no file can be made at all, the first piece fails, and the client is still told why.
            piece = await workers.run(document.next_piece) if with_body else None
            headers = headers | {"content-type": format.media_type}
            await send({"type": "http.response.start", "status": 200, "headers": Headers(headers).raw})
            try:
                while piece is not None:
                    await send({"type": "http.response.body", "body": piece, "more_body": True})
                    piece = await workers.run(document.next_piece)
            except WikigraphError as error:
                log.warning("a download failed: %s", error)
                return  # The answer lacks its end, so the reader can tell that it is not whole.
            await send({"type": "http.response.body"})
        finally:
            workers.start(document.close)


class _Document:
    """The bytes of a file, for any thread. `close` waits for the piece that is being made, and frees scratch files."""

    def __init__(self, file: ListFile, format: str) -> None:
        self._pieces = _pieces_of(file, format)
        self._lock = threading.Lock()

    def next_piece(self) -> bytes | None:
        # A format's warnings come after the headers have gone, and are not for the server's terminal.
        with self._lock, collected_notes():
            return next(self._pieces, None)

    def close(self) -> None:
        with self._lock:
            self._pieces.close()


def _pieces_of(file: ListFile, format: str) -> Generator[bytes, None, None]:
    from wikigraph.write.documents import document  # Arrow's functions take a while to import.

    if format == "csv":
        yield codecs.BOM_UTF8  # Without it, Excel reads the titles in the machine's own code page.
    yield from document(format, file.schema, file.pieces())
