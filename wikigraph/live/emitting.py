"""Replays ranks in batches, into a directory or to a TCP client."""

import logging
import os
import select
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from minispark.formats.commit import SUCCESS
from wikigraph.columns.ranks import RankRows
from wikigraph.columns.strings import Strings
from wikigraph.engine.local import Engine, ProgressCallback, open_engine
from wikigraph.errors import OutputError, UsageError
from wikigraph.io.destination import Destination, Form
from wikigraph.io.output import in_batches, part_name, writing
from wikigraph.io.paths import is_url
from wikigraph.live.framing import FIRST_LINE, last_line, tcp_address
from wikigraph.tables.inputs import TableSplit, find_files, plan_splits
from wikigraph.tables.layout import TextOptions
from wikigraph.tables.rows import Rows

log = logging.getLogger(__name__)

_BLOCK_BYTES = 4 << 20
# How long to wait for a client to close. Spark's never does.
_GOODBYE_SECONDS = 1.0

Batches = Iterator[tuple[int, Iterator[Strings]]]


@dataclass(frozen=True)
class Replay:
    ranks: str
    rows: int
    interval: float
    text: TextOptions

    def emit(self, destination: str, context: Any, progress: ProgressCallback | None = None) -> int:
        """Returns the number of rows sent."""
        files, address = find_files(self.ranks), tcp_address(destination)
        directory = Destination(destination, Form.PARTS)
        if not address:
            if ("://" in destination and not is_url(destination)) or destination == "-" or os.path.isfile(destination):
                raise UsageError(f"{destination} is neither a directory nor tcp://HOST:PORT")
            directory.refuse_inputs([self.ranks, *files])
        with open_engine(context, progress) as engine:
            batches = partial(self._batches, engine, plan_splits(self.ranks, files, "ranks", self.text, _BLOCK_BYTES))
            return _serve(address, batches) if address else _publish(engine, directory, batches())

    def _batches(self, engine: Engine, splits: list[TableSplit]) -> Batches:
        def texts() -> Iterator[Strings]:
            for rows, problems in engine.read_rows(splits, _BLOCK_BYTES).map(_as_rows).toLocalIterator():
                for problem in problems:
                    log.warning("%s; skipped", problem)
                yield rows

        for number, pieces in in_batches(texts(), self.rows):
            if number:
                time.sleep(self.interval)
            yield number, pieces
            engine.report("sending", number + 1, None, "batch")


def _as_rows(rows: Rows) -> tuple[Strings, list[str]]:
    titles, ranks, problems = rows.ranks()
    return RankRows(titles.packed(), ranks).to_text(), problems


def _publish(engine: Engine, directory: Destination, batches: Batches) -> int:
    first = list(islice(batches, 1))  # An input that cannot be read must not cost the old parts.
    folder: Any = directory.path
    if is_url(directory.name):
        from wikigraph.engine.spark.hadoop import HadoopPath

        folder = HadoopPath(directory.name)
    engine.clear(directory)
    rows, hidden = 0, folder / ".emitting.tmp"
    with writing(directory.name):
        try:
            for number, pieces in chain(first, batches):
                with hidden.open("wb") as file:
                    for piece in pieces:
                        file.write(piece.joined().tobytes())
                        rows += len(piece)
                hidden.replace(folder / part_name(number))
        finally:
            hidden.unlink(missing_ok=True)
        (folder / SUCCESS).touch()
    return rows


def _serve(address: tuple[str, int], batches: Callable[[], Batches]) -> int:
    host = address[0]
    try:
        server = socket.create_server(address, family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise OutputError(f"cannot listen on {host} at port {address[1]}: {error.strerror}. Choose another.") from error
    with server:
        log.info("listening on %s at port %d", host, server.getsockname()[1])
        while True:
            if select.select([server], [], [], 1.0)[0]:  # On Windows, Ctrl-C cannot end an endless wait.
                try:
                    with server.accept()[0] as connection:
                        return _send(connection, batches())
                except ConnectionError:
                    log.warning("the receiver left before the end; waiting for another")


def _send(connection: socket.socket, batches: Batches) -> int:
    """Blocks while the receiver is slow. Raises ConnectionError if it is known not to have taken all."""
    rows = 0
    connection.sendall(FIRST_LINE)
    for _, pieces in batches:
        for piece in pieces:
            connection.sendall(piece.joined())
            rows += len(piece)
    connection.sendall(last_line(rows))
    with suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
    # Closing with unread input would reset the connection, and cost the receiver rows still on their way.
    deadline = time.monotonic() + _GOODBYE_SECONDS
    while select.select([connection], [], [], max(0, deadline - time.monotonic()))[0] and connection.recv(1 << 16):
        if time.monotonic() > deadline:
            break
    if connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
        raise ConnectionResetError
    return rows
