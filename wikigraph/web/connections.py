"""Keeps track of readers that have stopped reading, since each holds on to the rest of its answer."""

import asyncio
import time

from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_STALLED = 64


class StalledReaders:
    """The connections whose send buffers are full, the longest first. Only the event loop may use this."""

    def __init__(self) -> None:
        self._since: dict[asyncio.Transport, float] = {}

    def add(self, transport: asyncio.Transport) -> None:
        self._since[transport] = time.monotonic()
        if len(self._since) > MOST_STALLED:
            self.cut_off_longest(at_least_seconds=0)

    def discard(self, transport: asyncio.Transport) -> None:
        self._since.pop(transport, None)

    def cut_off_longest(self, at_least_seconds: float) -> None:
        """Its answer lacks its end, so the reader can tell that it is not whole."""
        longest = next(iter(self._since), None)
        if longest is not None and time.monotonic() - self._since[longest] >= at_least_seconds:
            del self._since[longest]
            longest.abort()


def watched_protocol(stalled: StalledReaders) -> type[H11Protocol]:
    """Uvicorn's HTTP, which also tells `stalled` what asyncio says of each connection's send buffer."""

    class Watched(H11Protocol):
        def pause_writing(self) -> None:
            super().pause_writing()
            stalled.add(self.transport)

        def resume_writing(self) -> None:
            super().resume_writing()
            stalled.discard(self.transport)

        def connection_lost(self, exc: Exception | None) -> None:
            super().connection_lost(exc)
            stalled.discard(self.transport)

    return Watched
