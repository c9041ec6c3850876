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

from minispark import RDD
from minispark.fs import SUCCESS
from wikigraph.columns.ranks import RankRows
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import OutputError, UsageError
from wikigraph.live.framing import FIRST_LINE, TcpAddress, last_line, tcp_address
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

# The number of each batch, and its lines in some pieces.
Batches = Iterator[tuple[int, Iterator[Strings]]]


def emit(table: Table, output: str, options: ReplayOptions) -> int:
    """Replays a table of ranks to a directory or to `tcp://HOST:PORT`. Returns the number of rows sent."""
    blocks = read_rows(table.engine, table.splits(_BLOCK_BYTES), _BLOCK_BYTES)
    batches = partial(_batches, table.engine, blocks, options)  # A server starts anew for each client.
    if address := tcp_address(output):
        return _serve(address, batches)
    directory = Destination.at(table.engine, output, Form.PARTS)
    if directory.form is Form.STREAM or output.startswith(("http:", "https:")) or os.path.isfile(output):
        raise UsageError(f"{output} is neither a directory nor tcp://HOST:PORT")
    directory.refuse_inputs(table.engine, table.names)
    return _publish(table.engine, directory, batches())


def _batches(engine: Engine, blocks: RDD, options: ReplayOptions) -> Batches:
    """Gives each batch when its time has come."""
    for number, pieces in in_batches(_good_lines(engine, blocks), options.rows):
        if number:
            time.sleep(options.interval)
        yield number, pieces
        engine.report("sending", number + 1, None, "batch")


def _good_lines(engine: Engine, blocks: RDD) -> Iterator[Strings]:
    """The good rows as tab-separated lines. Warns of the bad rows, and raises if there are no others."""
    good_count = 0
    first_problem = None
    for lines, problems in blocks.map(_lines_and_problems).toLocalIterator():
        engine.check_inputs()
        for problem in problems:
            log.warning("%s; skipped", problem)
            first_problem = first_problem or problem
        good_count += len(lines)
        yield lines
    if first_problem and not good_count:
        raise no_ranks(first_problem)


def _lines_and_problems(rows: Rows) -> tuple[Strings, list[str]]:
    titles, ranks, problems = rows.ranks()
    return RankRows(titles.packed(), ranks).to_text(), problems


def _publish(engine: Engine, directory: Destination, batches: Batches) -> int:
    """Replaces the directory's parts by one for each batch. Each part appears whole, and _SUCCESS comes last."""
    first = list(islice(batches, 1))  # An input that cannot be read must not cost the old parts.
    files = directory.files
    rows = 0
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


def _serve(address: TcpAddress, batches: Callable[[], Batches]) -> int:
    """Serves one client after another, until one has taken all the rows."""
    with _listen(address) as server:
        while True:
            if not _is_readable(server, 1.0):  # On Windows, Ctrl-C cannot end an endless wait.
                continue
            try:
                connection, _ = server.accept()
                with connection:
                    return _send(connection, batches())
            except ConnectionError:
                log.warning("the receiver left before the end; waiting for another")


def _listen(address: TcpAddress) -> socket.socket:
    host, port = address
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        server = socket.create_server((host, port), family=family)
    except OSError as error:
        raise OutputError(f"cannot listen on {host} at port {port}: {error.strerror}. Choose another.") from error
    chosen_port = server.getsockname()[1]  # For port 0, the system chooses one.
    log.info("listening on %s at port %d", host, chosen_port)
    return server


def _send(connection: socket.socket, batches: Batches) -> int:
    """Blocks while the receiver is slow. Raises ConnectionError if it is known not to have taken all."""
    rows = 0
    connection.sendall(FIRST_LINE)
    for _, pieces in batches:
        for piece in pieces:
            connection.sendall(piece.joined())
            rows += len(piece)
    connection.sendall(last_line(rows))
    _say_goodbye(connection)
    if connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
        raise ConnectionResetError
    return rows


def _say_goodbye(connection: socket.socket) -> None:
    """Ends the sending, and for a while reads and drops what the client sends, until the client closes.

    Closing with unread input would reset the connection, and cost the receiver rows still on their way.
    """
    with suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
    deadline = time.monotonic() + _GOODBYE_SECONDS
    while _is_readable(connection, max(0, deadline - time.monotonic())):
        has_closed = not connection.recv(1 << 16)
        if has_closed or time.monotonic() > deadline:
            return


def _is_readable(endpoint: socket.socket, seconds: float) -> bool:
    readable, _, _ = select.select([endpoint], [], [], seconds)
    return bool(readable)
