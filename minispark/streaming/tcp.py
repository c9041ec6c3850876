"""A stream of the lines that a TCP server sends."""

import logging
import select
import socket
import threading
import time
from collections.abc import Iterator

from minispark.context import SparkContext
from minispark.streaming.batch import Batch, Chunk, Stream, StreamError

log = logging.getLogger(__name__)

MAX_LINE_BYTES = 1 << 20
_BATCH_BYTES = 4 << 20
_BATCH_SECONDS = 0.1
_RETRY_SECONDS = 0.1
_CONNECT_SECONDS = 5.0


class SocketStream(Stream):
    """Connects to `host` and `port`, and tries again until a server is there.

    The batch that ends a connection is `finished`. If the stream is read on, it connects again, and the new
    connection withdraws the old. A line of more than 1 MB, or a broken connection, raises StreamError.
    """

    def __init__(self, context: SparkContext, host: str, port: int, *, stop: threading.Event | None = None) -> None:
        super().__init__(context, stop)
        self._address = host, port
        self._origin = f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}"

    def batches(self) -> Iterator[Batch]:
        while connection := self._connect():
            with connection:
                yield from self._receive(connection)
            self._stop.wait(_RETRY_SECONDS)

    def _connect(self) -> socket.socket | None:
        has_logged = False
        while not self._stop.is_set():
            try:
                connection = socket.create_connection(self._address, _CONNECT_SECONDS)
                # On loopback, a client that keeps trying can be given the very port that it asks for.
                if connection.getsockname() != connection.getpeername():
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                    return connection
                connection.close()
            except socket.gaierror as error:
                raise StreamError(f"{self._origin}: the host's name is unknown ({error.strerror})") from error
            except OSError:
                if not has_logged:
                    log.info("waiting for a sender at %s", self._origin)
                has_logged = True
            self._stop.wait(_RETRY_SECONDS)
        return None

    def _receive(self, connection: socket.socket) -> Iterator[Batch]:
        held = bytearray()  # Received, and not yet handed out.
        offset = 0
        lines = 0
        closed = False
        while not closed and not self._stop.is_set():
            deadline = time.monotonic() + _BATCH_SECONDS
            while not closed and len(held) < _BATCH_BYTES:
                wait = deadline - time.monotonic()
                if wait <= 0:
                    break
                readable, _, _ = select.select([connection], [], [], wait)
                if not readable:
                    break
                closed = not self._receive_into(held, connection)
            end = len(held) if closed else held.rfind(b"\n") + 1
            if end or closed:
                chunks = [Chunk(self._origin, bytes(held[:end]), offset, lines)] if end else []
                # A connection's first batch withdraws what the connection before it sent.
                withdrawn = [self._origin] if offset == 0 else []
                yield Batch(self.context, chunks, withdrawn, caught_up=len(held) < _BATCH_BYTES, finished=closed)
                offset += end
                lines += held.count(b"\n")
                del held[:end]

    def _receive_into(self, held: bytearray, connection: socket.socket) -> bool:
        """Add the bytes that have arrived to `held`. Return False if the sender has closed the connection."""
        try:
            data = connection.recv(MAX_LINE_BYTES)
        except OSError as error:
            raise StreamError(f"{self._origin} was cut off: {error.strerror or error}") from error
        # Only the line that began in `held` can be too long, since `data` is no longer than the limit.
        bytes_in_held = len(held) - held.rfind(b"\n") - 1
        bytes_in_data = len(data.partition(b"\n")[0])
        if bytes_in_held + bytes_in_data > MAX_LINE_BYTES:
            raise StreamError(f"{self._origin} sent a line of more than {MAX_LINE_BYTES >> 20} MB")
        held += data
        return bool(data)
