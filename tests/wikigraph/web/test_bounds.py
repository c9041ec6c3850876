"""What clients that leave, stall or ask for much can take from others. The server runs in this process."""

import asyncio
import codecs
import csv
import io
import socket
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection, IncompleteRead

import numpy as np
import pyarrow as pa
import pytest
import uvicorn

from tests.reference import graph_table
from tests.wikigraph.web.client import get
from wikigraph import Index
from wikigraph.errors import OutputError
from wikigraph.query.lazy_rows import LazyRows
from wikigraph.web import connections, downloads, exports
from wikigraph.web.answers import Answers
from wikigraph.web.routes import application
from wikigraph.web.views import Views
from wikigraph.web.workers import WhileConnected, Workers
from wikigraph.write import workbook

TITLES = [f"{k};é {'x' * 100}" for k in range(20_000)]


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    rows = [(title, TITLES[k // 3]) for k, title in enumerate(TITLES)]
    return Answers(Index.build(graph_table(rows), tmp_path_factory.mktemp("bounds") / "index"), None)


@pytest.fixture
def address(answers):
    """Its send buffers are small, so that a download is more than they hold."""
    stalled = connections.StalledReaders()
    app = application(answers, Views(answers), stalled)
    server = uvicorn.Server(
        uvicorn.Config(app, http=connections.watched_protocol(stalled), lifespan="off", log_config=None)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 16)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = server.force_exit = True
        thread.join()


def asking(address, path):
    connection = HTTPConnection(address, timeout=60)
    connection.request("GET", path)
    return closing(connection)


def test_a_download_has_a_byte_order_mark_and_its_rows_in_order(address):
    with asking(address, "/pages.csv?sort=title&reverse=1") as connection:
        content = connection.getresponse().read()
    assert content.startswith(codecs.BOM_UTF8 + b"title,") and b'\r\n"9;' in content
    assert [row["title"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))] == sorted(TITLES)[::-1]


def test_rows_are_taken_from_all_batches():
    table = pa.Table.from_batches(pa.table({"n": np.arange(10_000)}).to_batches(999))
    rows = np.random.default_rng(1).permutation(10_000)[:9000].astype(np.uint32)
    assert pa.concat_tables(LazyRows.of(table, rows).pieces())["n"].to_pylist() == rows.tolist()


@pytest.mark.slow
def test_light_requests_pass_heavy_ones(address, answers, monkeypatch):
    may_end = threading.Event()
    monkeypatch.setattr(answers, "_count", lambda **filters: "match" in filters and may_end.wait(60))
    with ExitStack() as stack:
        stack.callback(may_end.set)
        heavy = [stack.enter_context(asking(address, f"/api/pages?match={k}")) for k in range(100)]
        for path in ("/static/style.css", "/", "/api/search?q=17", "/api/pages", f"/api/page?title=5;e+{'x' * 100}"):
            assert get(f"http://{address}", path).status == 200
        may_end.set()
        assert [each.getresponse().status for each in heavy] == [200] * 100


def test_the_work_of_a_client_that_has_gone_is_dropped():
    async def scenario():
        workers, may_end, done, queued = Workers("test", 1), threading.Event(), [], asyncio.Event()

        async def app(scope, receive, send):
            queued.set()
            await workers.run(lambda: done.append("abandoned"))

        async def disconnect():
            await queued.wait()
            return {"type": "http.disconnect"}

        busy = asyncio.ensure_future(workers.run(may_end.wait))
        await WhileConnected(app)({}, disconnect, None)
        await asyncio.wait(asyncio.all_tasks() - {busy, asyncio.current_task()})
        may_end.set()
        await workers.run(lambda: done.append("wanted"))
        return done

    assert asyncio.run(scenario()) == ["wanted"]


def test_abandoned_downloads_give_up_their_places(address, monkeypatch):
    monkeypatch.setattr(downloads, "DOWNLOADS_AT_ONCE", 1)
    monkeypatch.setattr(downloads, "_STALLED_SECONDS", 1000)
    for _ in range(20):
        with asking(address, "/pages.csv?sort=title") as connection, connection.getresponse() as response:
            assert (response.status, len(response.read(100))) == (200, 100)


def test_a_stalled_reader_loses_its_place_only_to_a_download_that_needs_it(address, monkeypatch):
    monkeypatch.setattr(downloads, "DOWNLOADS_AT_ONCE", 2)
    monkeypatch.setattr(downloads, "_STALLED_SECONDS", 0.5)
    with asking(address, "/pages.csv") as first, asking(address, "/pages.csv") as second:
        stalled = [first.getresponse(), second.getresponse()]
        whole = get(f"http://{address}", "/pages.csv").text
        assert whole.count("\r\n") == len(TITLES) + 1
        outcomes = []
        for response in stalled:
            try:
                outcomes.append(response.read().decode("utf-8-sig") == whole)
            except (IncompleteRead, ConnectionError):
                outcomes.append("cut off")
    assert set(outcomes) == {True, "cut off"}


def test_a_download_that_finds_no_place_is_told_so(address, monkeypatch):
    monkeypatch.setattr(downloads, "DOWNLOADS_AT_ONCE", 1)
    monkeypatch.setattr(downloads, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(downloads, "_STALLED_SECONDS", 1000)
    with asking(address, "/pages.csv") as first, first.getresponse():
        refused = get(f"http://{address}", "/pages.csv")
    assert (refused.status, refused.headers["Retry-After"], "under way" in refused.text) == (503, "2", True)


def test_only_so_many_readers_may_stall():
    class Transport:
        is_aborted = False

        def abort(self):
            self.is_aborted = True

    stalled, transports = connections.StalledReaders(), [Transport() for _ in range(connections.MOST_STALLED + 3)]
    stalled.add(transports[0])
    stalled.discard(transports[0])
    for transport in transports[1:]:
        stalled.add(transport)
    assert [k for k, transport in enumerate(transports) if transport.is_aborted] == [1, 2]


def test_a_file_that_is_cut_says_so_in_its_name(address, monkeypatch):
    monkeypatch.setattr(exports, "MOST_IN_A_DOWNLOAD", 7)
    response = get(f"http://{address}", "/pages.csv")
    assert response.headers["Content-Disposition"] == 'attachment; filename="pages-first-7-rows.csv"'
    assert "the first 7 of 20,000 rows" in response.headers["Wikigraph-Notes"]


def test_a_long_workbook_delays_no_other_file_and_stops_when_its_reader_leaves(address, monkeypatch):
    is_working, may_go_on, is_closed = threading.Event(), threading.Event(), threading.Event()
    real_workbook = workbook.workbook

    def endless_if_long(schema, tables, scratch):
        tables = list(tables)
        if len(tables) == 1:
            yield from real_workbook(schema, tables, scratch)
            return
        try:
            while True:
                yield b""
                is_working.set()
                may_go_on.wait(60)
        finally:
            is_closed.set()

    monkeypatch.setattr(workbook, "workbook", endless_if_long)
    with asking(address, "/pages.xlsx") as connection, connection.getresponse() as response:
        assert response.status == 200 and is_working.wait(60)
        assert get(f"http://{address}", "/pages.xlsx", match="1999").content.startswith(b"PK")
    may_go_on.set()
    assert is_closed.wait(60)


def test_a_file_that_fails_midway_is_not_taken_for_whole(address, monkeypatch):
    def failing(schema, tables, scratch):
        yield b""
        raise OutputError("the disk is full")

    monkeypatch.setattr(workbook, "workbook", failing)
    with pytest.raises(IncompleteRead):
        get(f"http://{address}", "/pages.xlsx")
