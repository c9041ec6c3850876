import socket
import threading

import pytest

from minispark.streaming import DirectoryStream, SocketStream, StreamError, followed_file

LARGE = b"a line of some length\n" * 10_000


def until_caught_up(batches):
    """What was withdrawn and what was read, up to the next time that nothing is waiting."""
    withdrawn, data = [], b""
    for batch in batches:
        withdrawn += batch.withdrawn
        data += b"".join(chunk.data for chunk in batch.chunks)
        if batch.caught_up and (withdrawn or data):
            return len(withdrawn), data
    raise AssertionError("the stream ended")


@pytest.fixture
def stop():
    """Ends a stream that a test would otherwise wait on for ever."""
    event = threading.Event()
    timer = threading.Timer(60, event.set)
    timer.start()
    yield event
    timer.cancel()
    timer.join()


def test_each_batch_is_an_rdd_that_is_handed_to_a_function(sc, tmp_path):
    for name, text in {"a": "1\n2", "b": "3\n", "_SUCCESS": "", "c.tmp": "9\n"}.items():
        (tmp_path / name).write_text(text)
    sums = []
    DirectoryStream(sc, tmp_path, once=True).foreachBatch(lambda batch: sums.append(batch.rdd.values().map(int).sum()))
    assert sums == [6]


def test_only_what_changed_is_read_again(sc, tmp_path, stop):
    (tmp_path / "a").write_bytes(LARGE)
    batches = DirectoryStream(sc, tmp_path, stop=stop).batches()
    assert until_caught_up(batches) == (1, LARGE)
    (tmp_path / "b").write_bytes(b"new\n")
    assert until_caught_up(batches) == (1, b"new\n")
    with open(tmp_path / "a", "ab") as file:
        file.write(b"more\nhal")
    assert until_caught_up(batches) == (0, b"more\n")
    with open(tmp_path / "a", "ab") as file:
        file.write(b"f\n")
    assert until_caught_up(batches) == (0, b"half\n")


def test_a_rewrite_that_looks_like_an_append_is_put_right(sc, tmp_path, stop, monkeypatch):
    monkeypatch.setattr(followed_file, "QUIET_SECONDS", 0.3)
    (tmp_path / "a").write_bytes(LARGE)
    batches = DirectoryStream(sc, tmp_path, stop=stop).batches()
    until_caught_up(batches)
    (tmp_path / "a").write_bytes(rewritten := b"A" + LARGE[1:] + b"more\n")
    assert (1, rewritten) in (until_caught_up(batches) for _ in range(2))


def test_a_socket_is_read_no_faster_than_its_batches_are_taken(sc, stop):
    with socket.create_server(("127.0.0.1", 0)) as server:
        batches = SocketStream(sc, *server.getsockname(), stop=stop).batches()
        stalled, sent = threading.Event(), []

        def send():
            with server.accept()[0] as connection:
                connection.settimeout(1)
                try:
                    while len(sent) < 1000:
                        sent.append(connection.sendall(LARGE))
                except TimeoutError:
                    stalled.set()

        sender = threading.Thread(target=send)
        sender.start()
        assert next(batches).rdd.values().first() == "a line of some length"
        sender.join()
        assert stalled.is_set()


def test_an_endless_line_is_refused(sc, stop):
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=lambda: server.accept()[0].sendall(b"x" * ((1 << 20) + 1))).start()
        with pytest.raises(StreamError, match="more than 1 MB"):
            list(SocketStream(sc, *server.getsockname(), stop=stop).batches())
