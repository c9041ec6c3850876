"""Servers that are busy, broken, or want to know who is asking."""

import itertools
import logging
import ssl
import subprocess
import threading
from unittest.mock import patch

import pytest

from tests.dump_site import FILES, PROPS, WHOLE, XML, DumpSite
from wikigraph import OutputError, UsageError, WikigraphError
from wikigraph.download import client, transfer

PAGE = b"<html>Please log in to use this network</html>"


def test_a_server_that_allows_one_connection(site, fetch):
    """The second file is refused for as long as the first is being sent, which is until the client waits its turn."""
    began, waits_its_turn, ended = threading.Event(), threading.Event(), threading.Event()

    def send_slowly(request):
        began.set()
        waits_its_turn.wait(10)
        ended.set()
        request.serve()

    def refuse_a_second(request):
        began.wait(10)
        return request.serve() if ended.is_set() else request.answer(429, Retry_After="0")

    class Noting(threading.Condition):
        def wait(self, timeout=None):
            waits_its_turn.set()
            return super().wait(timeout)

    site.faults[XML] = [send_slowly]
    site.faults[PROPS] = [refuse_a_second] * 50
    with patch.object(client, "threading", wraps=threading, Condition=Noting):
        assert fetch() == WHOLE
    assert len(site.asked(PROPS)) == 2


@pytest.mark.parametrize(
    "answer",
    [
        lambda request: request.answer(200, PAGE),
        lambda request: request.answer(200, b""),
        lambda request: request.answer(200, PAGE * 2000),
        lambda request: request.answer_without_length([PAGE]),
        lambda request: request.answer_without_length([PAGE * 2000]),
        lambda request: request.answer(206, PAGE),
        lambda request: request.answer(206, PAGE, Content_Range="bytes 70000-70045/70046"),
        lambda request: request.answer(206, PAGE, Content_Range="bytes 80000-80045/300000"),
        lambda request: request.answer(416),
    ],
)
def test_an_answer_that_cannot_be_the_file_leaves_the_part(site, fetch, tmp_path, answer):
    site.faults[XML] = [lambda request: request.serve(70_000)] + [answer] * 9
    with pytest.raises(WikigraphError, match="Run this again"):
        fetch("dump")
    assert (tmp_path / f"dump/xwiki-20261001-{XML}.part").read_bytes() == FILES[XML][:70_000]
    site.faults.clear()
    assert (fetch("dump"), site.asked(XML)[-1]) == (WHOLE, "bytes=70000-")


@pytest.mark.parametrize("does_ranges", [True, False])
def test_a_part_of_our_own_that_is_wrong_is_begun_again(site, fetch, does_ranges):
    site.does_ranges = does_ranges
    site.faults[XML] = [lambda request: request.answer(200, bytes(300_000), 70_000)]
    assert fetch() == WHOLE


@pytest.fixture
def unsized(site, fetch):
    """Neither the status file nor a HEAD request tells the size of the XML."""
    del site.jobs["articlesdump"]["files"][f"xwiki-20261001-{XML}"]["size"]
    site.set_status("xwiki", "20261001", site.jobs)
    site.faults[XML] = [lambda request: request.answer(405)]


def test_a_body_of_unknown_length_is_taken(site, fetch, unsized):
    site.faults[XML].append(lambda request: request.answer_without_length([FILES[XML]]))
    assert fetch() == WHOLE


def test_a_body_without_end_is_given_up(site, fetch, unsized, monkeypatch, tmp_path):
    monkeypatch.setattr(transfer, "_MOST_BYTES_OF_UNKNOWN_LENGTH", 1_000_000)
    site.faults[XML].append(lambda request: request.answer_without_length(itertools.repeat(bytes(1 << 16), 1000)))
    with pytest.raises(WikigraphError, match=r"has not ended after 1\.0 MB"):
        fetch("dump")
    assert (tmp_path / f"dump/xwiki-20261001-{XML}.part").stat().st_size == 0


def test_room_is_checked_when_only_the_answer_tells_the_size(site, fetch, unsized):
    site.faults[XML].append(lambda request: request.serve(1))
    site.faults[XML].append(lambda request: request.answer(206, b"x", Content_Range="bytes 1-1/999999999999999"))
    with pytest.raises(OutputError, match="has room for"):
        fetch()


@pytest.mark.parametrize("location", ["http://[broken", "//[broken", "http://127.0.0.1:99999999/", "https://"])
def test_a_redirect_to_no_address(site, fetch, location):
    site.faults[XML] = [lambda request: request.answer(302, Location=location)]
    with pytest.raises(WikigraphError, match="which is no address"):
        fetch()


def test_a_mirror_that_is_no_address(fetch):
    with pytest.raises(UsageError, match="must be a URL with a host"):
        fetch(mirror="http://[broken")


@pytest.mark.parametrize(
    "text",
    ["[" * 200_000, '{"jobs": []}', '{"jobs": {"a": {"files": 7}}}', '{"jobs": ' + "9" * 9000 + "}", "<html>"],
    ids=["deep", "list", "files", "digits", "html"],
)
def test_a_status_file_that_cannot_be_read(site, fetch, text):
    site.pages["/xwiki/20261001/dumpstatus.json"] = text.encode()
    with pytest.raises(WikigraphError, match="cannot be read"):
        fetch()


@pytest.mark.parametrize("size", [10**400, -1], ids=["huge", "negative"])
def test_a_size_that_no_file_has(site, fetch, size):
    site.jobs["articlesdump"]["files"][f"xwiki-20261001-{XML}"]["size"] = size
    site.set_status("xwiki", "20261001", site.jobs)
    with pytest.raises(WikigraphError, match="a size that no file has"):
        fetch()


@pytest.mark.parametrize("wait", ["9" * 5000, "Wed, 21 Oct 99999999999 07:28:00 GMT", "soon"], ids=len)
def test_a_wait_that_cannot_be_read(site, fetch, monkeypatch, wait):
    monkeypatch.setattr(client, "_FIRST_BUSY_PAUSE", 0)
    site.faults[XML] = [lambda request: request.answer(503, Retry_After=wait)]
    assert fetch() == WHOLE


def test_the_contact_comes_from_the_flag_or_else_the_environment(site, fetch, monkeypatch):
    monkeypatch.setenv("WIKIGRAPH_CONTACT", "me@example.org")
    fetch()
    assert "(me@example.org; " in site.requests[-1][2]["User-Agent"]
    fetch(contact="you@example.org")
    assert "(you@example.org; " in site.requests[-1][2]["User-Agent"]
    monkeypatch.setenv("WIKIGRAPH_CONTACT", "a\nb: c")
    with pytest.raises(UsageError, match="WIKIGRAPH_CONTACT goes into a header"):
        fetch()


@pytest.mark.parametrize("status", [403, 429])
def test_a_refusal_names_the_contact(site, fetch, caplog, status):
    caplog.set_level(logging.INFO, "wikigraph")
    site.faults[XML] = [lambda request: request.answer(status, Retry_After="0")] * 20
    with pytest.raises(WikigraphError, match="give `contact=` an e-mail address, or set WIKIGRAPH_CONTACT"):
        fetch()
    assert ("WIKIGRAPH_CONTACT" in caplog.text) == (status == 429)


@pytest.fixture
def secure_mirror(site, fetch, program):
    """The site's address, once it speaks HTTPS with certificate.pem, which nobody trusts."""
    names = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", "key.pem", "-out", "certificate.pem"]
    make = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", *names, *files]
    subprocess.run(make, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    site.tls = context
    return site.url.replace("http:", "https:")


@pytest.fixture
def other_site():
    """A second server on loopback, which has the XML as /elsewhere."""
    with DumpSite("") as running:
        running.pages["/elsewhere"] = FILES[XML]
        yield running
        running.shutdown()


def test_a_certificate_is_checked(fetch, secure_mirror, tmp_path, monkeypatch):
    with pytest.raises(WikigraphError, match="cannot be trusted"):
        fetch(mirror=secure_mirror)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    assert fetch(mirror=secure_mirror) == WHOLE


def test_a_redirect_from_https_to_http_is_not_followed(site, fetch, secure_mirror, other_site, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    site.faults[XML] = [lambda request: request.answer(302, Location=f"{other_site.url}/elsewhere")]
    with pytest.raises(WikigraphError, match="not followed, as it is less safe"):
        fetch(mirror=secure_mirror)
    assert other_site.requests == []


@pytest.mark.parametrize("is_target_direct", [True, False])
def test_a_redirect_takes_the_proxy_for_its_address(site, fetch, other_site, monkeypatch, is_target_direct):
    """The first site is the proxy too. The proxy's password must not reach a server that is asked directly."""
    direct = other_site if is_target_direct else site
    monkeypatch.setenv("http_proxy", site.url.replace("//", "//me:secret@"))
    monkeypatch.setenv("no_proxy", direct.url.removeprefix("http://"))
    site.pages["/elsewhere"] = FILES[XML]
    site.faults[XML] = [lambda request: request.answer(302, Location=f"{other_site.url}/elsewhere")]
    assert fetch() == WHOLE
    [(path, headers)] = [
        (path, headers) for _, path, headers in site.requests + other_site.requests if path.endswith("/elsewhere")
    ]
    assert path == ("/elsewhere" if is_target_direct else f"{other_site.url}/elsewhere")
    assert headers["Host"] == other_site.url.removeprefix("http://")
    assert ("Proxy-Authorization" in headers) != is_target_direct


def test_neither_the_body_nor_the_retry_after_of_a_redirect_is_waited_for(site, fetch):
    followed = threading.Event()
    was_in_time = []

    def redirect_without_end(request):
        request.send_response(302)
        request.send_header("Location", "/elsewhere")
        request.send_header("Retry-After", "25")
        request.end_headers()
        was_in_time.append(followed.wait(20))

    site.pages["/elsewhere"] = FILES[XML]
    site.faults[XML] = [redirect_without_end]
    site.faults["/elsewhere"] = [lambda request: (followed.set(), request.serve())]
    assert fetch() == WHOLE
    assert False not in was_in_time


def test_a_refusal_after_a_redirect_names_the_address_that_refused(site, fetch):
    site.faults[XML] = [lambda request: request.answer(302, Location="/elsewhere")]
    site.faults["/elsewhere"] = [lambda request: request.answer(401)]
    with pytest.raises(WikigraphError, match="/elsewhere is refused"):
        fetch()


def test_a_wait_of_over_an_hour_is_not_begun(site, fetch):
    site.faults[XML] = [lambda request: request.answer(503, Retry_After="3601")]
    with pytest.raises(WikigraphError, match="stays busy"):
        fetch()


@pytest.mark.parametrize(
    ("status", "pauses"), [(502, [0, 1, 2, 4, 8]), (503, [2, 7.5, 15, 30, 60, 120, 240, 300])], ids=["broken", "busy"]
)
def test_the_pauses_grow_until_the_tries_are_used_up(site, status, pauses):
    site.faults["/page"] = [lambda request: request.answer(status)] * 20
    asking = client.Client(None, 1)
    with patch.object(asking.stopped, "wait") as wait, pytest.raises(WikigraphError, match="Run this again"):
        asking.text(f"{site.url}/page")
    assert [call.args[0] for call in wait.call_args_list] == pauses
