"""Ranks over TCP: addresses, and the two comment lines by which a whole stream is told from a cut one."""

import re
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

from minispark.streaming import Batch
from wikigraph.errors import InputError, UsageError

FIRST_LINE = b"# wikigraph ranks begin\n"
_LAST_LINE = re.compile(rb"^# wikigraph ranks end: (\d+) rows\n\Z", re.MULTILINE)
_MOST_LAST_LINE_BYTES = 100


class TcpAddress(NamedTuple):
    host: str
    port: int


def last_line(rows: int) -> bytes:
    return b"# wikigraph ranks end: %d rows\n" % rows


def tcp_address(name: str) -> TcpAddress | None:
    """The host, by default this machine, and the port of `tcp://HOST:PORT`; None for any other name."""
    if not name.startswith("tcp:"):
        return None
    try:
        parts = urlsplit(name)
        if parts.port is not None and parts.path in ("", "/"):
            return TcpAddress(parts.hostname or "127.0.0.1", parts.port)
    except ValueError:
        pass
    raise UsageError(f"{name} is not an address; write it as in tcp://localhost:9999")


class Unframing:
    """Takes the frame, which is the first and the last line, off a connection's batches, and checks the row count.

    A sender other than `emit` sends no frame. Its rows are taken as they come.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._is_framed = False
        self._received = 0
        self._announced: int | None = None

    def strip(self, batch: Batch) -> None:
        """Changes the batch in place. The first line stays: it is a comment at the top, as any rank file may have."""
        is_new_connection = bool(batch.withdrawn)
        if is_new_connection:
            self._is_framed = any((chunk.data or b"").startswith(FIRST_LINE) for chunk in batch.chunks)
            self._received = -1  # The first line is no row.
            self._announced = None
        if self._is_framed:
            batch.chunks = [replace(chunk, data=self._whole_rows(chunk.data or b"")) for chunk in batch.chunks]

    def check_whole(self) -> None:
        """Call when the connection has closed."""
        if self._is_framed and self._announced != self._received:
            of = "" if self._announced is None else f" of {self._announced:,}"
            raise InputError(
                f"{self._name} was cut off after {self._received:,}{of} rows: the sender died or the connection "
                "broke, and the list is incomplete. Start both again."
            )

    def _whole_rows(self, data: bytes) -> bytes:
        """The data without the frame's last line, and without half a row, which could read as another rank."""
        data = data[: data.rfind(b"\n") + 1]
        last = _LAST_LINE.search(data, max(0, len(data) - _MOST_LAST_LINE_BYTES))
        if last:
            self._announced = int(last[1])
            data = data[: last.start()]
        self._received += data.count(b"\n")
        return data
