"""Replays ranks in batches, into a directory or to a TCP client."""

import logging
import os
import select
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from minispark.fs import SUCCESS
from wikigraph.columns.ranks import RankRows
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import OutputError, UsageError
from wikigraph.live.framing import FIRST_LINE, last_line, tcp_address
from wikigraph.options import ReplayOptions
from wikigraph.read.tables.inputs import Table, read_rows
from wikigraph.read.tables.rows import Rows, no_ranks
from wikigraph.write.destination import Destination
from wikigraph.write.output import committing
from wikigraph.write.result import Form
from wikigraph.write.writers import in_batches, part_name

log = logging.getLogger(__name__)

_BLOCK_BYTES = 4 << 20
# How long to wait for a client to close. Spark's never does.
_GOODBYE_SECONDS = 1.0

Batches = Iterator[tuple[int, Iterator[Strings]]]


def emit(table: Table, output: str, options: ReplayOptions) -> int:
    """Returns the number of rows sent."""
    batches = partial(_batches, table.engine, table.splits(_BLOCK_BYTES), options)
    if address := tcp_address(output):
        return _serve(address, batches)
    directory = Destination.at(table.engine, output, Form.PARTS)
    if directory.form is Form.STREAM or output.startswith(("http:", "https:")) or os.path.isfile(output):
        raise UsageError(f"{output} is neither a directory nor tcp://HOST:PORT")
    directory.refuse_inputs(table.engine, table.names)
    return _publish(table.engine, directory, batches())


def _batches(engine: Engine, splits: list[Any], options: ReplayOptions) -> Batches:
    def texts() -> Iterator[Strings]:
        seen, first_problem = 0, None
        for rows, problems in read_rows(engine, splits, _BLOCK_BYTES).map(_as_rows).toLocalIterator():
            engine.check_inputs()
            for problem in problems:
                log.warning("%s; skipped", problem)
                first_problem = first_problem or problem
            seen += len(rows)
            yield rows
        if first_problem and not seen:
            raise no_ranks(first_problem)

    for number, pieces in in_batches(texts(), options.rows):
        if number:
            time.sleep(options.interval)
        yield number, pieces
        engine.report("sending", number + 1, None, "batch")


def _as_rows(rows: Rows) -> tuple[Strings, list[str]]:
    titles, ranks, problems = rows.ranks()
    return RankRows(titles.packed(), ranks).to_text(), problems


def _publish(engine: Engine, directory: Destination, batches: Batches) -> int:
    first = list(islice(batches, 1))  # An input that cannot be read must not cost the old parts.
    rows, files = 0, directory.files
    with committing(engine, directory) as commit:
        commit.remove_parts(directory.name, suffix=directory.part_suffix)
        for number, pieces in chain(first, batches):
            with files.create(commit.file(f"{directory.name}/{part_name(number)}")) as file:
                for piece in pieces:
                    file.write(piece.joined())
                    rows += len(piece)
            commit.publish()
        files.create(commit.file(f"{directory.name}/{SUCCESS}")).close()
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
