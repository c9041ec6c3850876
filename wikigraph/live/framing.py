"""Ranks over TCP: addresses, and the two comment lines by which a whole stream is told from a cut one."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from minispark.streaming import Batch
from wikigraph.errors import InputError, UsageError

FIRST_LINE = b"# wikigraph ranks begin\n"
_LAST_LINE = re.compile(rb"^# wikigraph ranks end: (\d+) rows\n\Z", re.MULTILINE)


def last_line(rows: int) -> bytes:
    return b"# wikigraph ranks end: %d rows\n" % rows


def tcp_address(name: str) -> tuple[str, int] | None:
    """The host, by default this machine, and the port of `tcp://HOST:PORT`; None for any other name."""
    if not name.startswith("tcp:"):
        return None
    try:
        parts = urlsplit(name)
        if parts.port is not None and parts.path in ("", "/"):
            return parts.hostname or "127.0.0.1", parts.port
    except ValueError:
        pass
    raise UsageError(f"{name} is not an address; write it as in tcp://localhost:9999")


class Unframing:
    """Takes the frame off the batches of a connection, and checks it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._is_framed = False
        self._received = 0
        self._announced: int | None = None

    def strip(self, batch: Batch) -> None:
        """The first line stays: it is a comment at the top, as any rank file may have."""
        if batch.withdrawn:
            self._is_framed = any((chunk.data or b"").startswith(FIRST_LINE) for chunk in batch.chunks)
            self._received, self._announced = -1, None
        if not self._is_framed:
            return
        for k, chunk in enumerate(batch.chunks):
            data = chunk.data or b""
            data = data[: data.rfind(b"\n") + 1]  # Half a row could read as another rank.
            if last := _LAST_LINE.search(data, max(0, len(data) - 100)):
                data, self._announced = data[: last.start()], int(last[1])
            self._received += data.count(b"\n")
            batch.chunks[k] = replace(chunk, data=data)

    def check_whole(self) -> None:
        """Call when the connection has closed."""
        if self._is_framed and self._announced != self._received:
            of = "" if self._announced is None else f" of {self._announced:,}"
            raise InputError(
                f"{self._name} was cut off after {self._received:,}{of} rows: the sender died or the connection "
                "broke, and the list is incomplete. Start both again."
            )
