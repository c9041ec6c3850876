"""HTTP as Wikimedia asks for it: under a descriptive name, on few connections, and waiting when told to."""

import logging
import os
import re
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import TypeVar

from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, SSLError

from wikigraph.download.connections import Connections, final_address
from wikigraph.errors import DownloadError, UsageError

log = logging.getLogger(__name__)

T = TypeVar("T")

CONTACT_VARIABLE = "WIKIGRAPH_CONTACT"
LARGEST_FILE = 10**15

# These count the further tries, and give the pause before each. After failures, that is 0, 1, 2, 4 and 8 seconds.
_AFTER_FAILURES = Retry(total=5, backoff_factor=0.5)
# For a busy server that does not say how long to wait, it is 2, 7.5, 15, 30, 60, 120, 240 and 300 seconds.
_WHILE_BUSY = Retry(total=8, backoff_factor=3.75, backoff_max=300)
_FIRST_BUSY_PAUSE = 2
_LONGEST_WAIT = 3600
_MOST_TEXT_BYTES = 32 << 20


class Broken(Exception):
    """A failure that another try may not meet. With `progress`, this one got further than any before."""

    def __init__(self, reason: str, *, progress: bool = False) -> None:
        super().__init__(reason)
        self.progress = progress


class _Busy(Exception):
    """The server has asked for a pause, of so many `seconds` if it has said how long."""

    def __init__(self, status: int, seconds: float | None) -> None:
        self.status = status
        self.seconds = seconds


class _Turns:
    """Lets any number of requests run at once until `one_at_a_time` is set.

    From then on a request waits until no other is running, even one that began before.
    """

    def __init__(self) -> None:
        self.one_at_a_time = False
        self._running = 0
        self._changed = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not (self.one_at_a_time and self._running))
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()


class Client:
    """Threads may share it. Once a server has been busy, they take turns on one connection."""

    def __init__(self, contact: str | None, connections: int) -> None:
        self._contact = (contact or os.environ.get(CONTACT_VARIABLE, "")).strip()
        if not (self._contact.isascii() and self._contact.isprintable()):
            origin = "`contact=`" if contact else CONTACT_VARIABLE
            raise UsageError(f"{origin} goes into a header, so it must be one line of ASCII")
        about = "; ".join(filter(None, [self._contact, "a downloader of dumps for link analysis"]))
        self._headers = {
            "User-Agent": f"wikigraph/{version('wikigraph')} ({about}) urllib3/{version('urllib3')}",
            "Connection": "close",  # One that is kept open and idle may count against the server's limit.
        }
        self.stopped = threading.Event()
        self.connections = connections
        self._turns = _Turns()
        self._pools = Connections(connections)

    def close(self) -> None:
        self.stopped.set()
        self._pools.close()

    def text(self, url: str) -> str | None:
        """None if there is no such page."""

        def read() -> str | None:
            with self.get(url) as response:
                if response.status == 404:
                    return None
                content = response.read(_MOST_TEXT_BYTES)
                if len(content) == _MOST_TEXT_BYTES:
                    raise DownloadError(f"{url} is far larger than a list of files. Check `mirror=`.")
                if response.length_remaining:
                    raise Broken("the connection broke off")
                return content.decode(errors="replace")

        return self.retrying(url, read)

    def size(self, url: str) -> int | None:
        """The size of a file, if the server tells it."""

        def ask() -> int | None:
            with self.get(url, method="HEAD") as response:
                is_error_page = response.headers.get("Content-Type", "").startswith("text/html")
                return stated_length(response) if response.status == 200 and not is_error_page else None

        return self.retrying(url, ask)

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        """Call `attempt` until it succeeds, or the tries are used up.

        urllib3 cannot run this loop. Its own tries end when the body begins, and a download fails mostly in the body.
        """
        failures = _AFTER_FAILURES
        refusals = _WHILE_BUSY
        while True:
            with self._turns.turn():
                if self.stopped.is_set():
                    raise DownloadError("the download was stopped")
                try:
                    return attempt()
                except _Busy as busy:
                    refusals = self._wait_for_server(url, refusals, busy)
                except (Broken, HTTPError) as error:
                    _refuse_if_untrusted(url, error)
                    if isinstance(error, Broken) and error.progress:
                        failures = _AFTER_FAILURES
                        refusals = _WHILE_BUSY
                    failures = self._pause(url, failures, error)

    @contextmanager
    def get(self, url: str, start: int = 0, method: str = "GET") -> Iterator[BaseHTTPResponse]:
        """A response whose status is 200 or 404; or, from a later `start`, 206 or 416. Call it from `retrying`."""
        headers = dict(self._headers)
        usable = {200, 404}
        if start:
            headers["Range"] = f"bytes={start}-"
            usable |= {206, 416}
        if method == "HEAD":
            usable |= {405, 501}  # The server does not do HEAD.
        response = self._pools.request(method, url, headers)
        try:
            if response.status not in usable:
                raise self._error_for(final_address(url, response), response)
            yield response
        finally:
            response.close()
            response.release_conn()

    def _error_for(self, url: str, response: BaseHTTPResponse) -> Exception:
        status = response.status
        if status in (429, 503):
            return _Busy(status, _retry_after(response))
        if status >= 500 or status == 408:
            return Broken(f"HTTP {status}")
        return DownloadError(f"{url} is refused (HTTP {status}).{self._about_contact(status)}")

    def _wait_for_server(self, url: str, tries: Retry, busy: _Busy) -> Retry:
        """Wait as long as a busy server wants. Returns the tries that are left."""
        self._turns.one_at_a_time = True
        advice = self._about_contact(busy.status)
        left = _after_one_more(tries)
        if left is None or (busy.seconds or 0) > _LONGEST_WAIT:
            raise DownloadError(f"{url} stays busy (HTTP {busy.status}). Run this again later.{advice}") from None
        seconds = busy.seconds
        if seconds is None:
            seconds = left.get_backoff_time() or _FIRST_BUSY_PAUSE
        log.info(
            "the server is busy (HTTP %d); waiting %d s, and then using one connection.%s", busy.status, seconds, advice
        )
        self.stopped.wait(seconds)
        return left

    def _pause(self, url: str, tries: Retry, error: Exception) -> Retry:
        """Wait after a failure. Returns the tries that are left."""
        left = _after_one_more(tries)
        if left is None:
            reason = getattr(error.__cause__, "strerror", None) or error
            raise DownloadError(f"{url} cannot be fetched: {reason}. Run this again to go on from here.") from error
        self.stopped.wait(left.get_backoff_time())
        return left

    def _about_contact(self, status: int) -> str:
        """A sentence to follow a refusal that may be for want of a contact."""
        if status not in (403, 429):
            return ""
        if self._contact:
            return f" The contact that was sent, from `contact=` or {CONTACT_VARIABLE}, is {self._contact}."
        return f" Wikimedia asks to be told who you are: give `contact=` an e-mail address, or set {CONTACT_VARIABLE}."


def stated_length(response: BaseHTTPResponse) -> int | None:
    """The bytes in the body, if the answer states a number that can be that."""
    length = response.headers.get("Content-Length", "")
    return int(length) if re.fullmatch("[0-9]{1,15}", length) else None


def _after_one_more(tries: Retry) -> Retry | None:
    """None if the tries are used up."""
    try:
        return tries.increment()
    except MaxRetryError:
        return None


def _retry_after(response: BaseHTTPResponse) -> float | None:
    """The seconds for which the answer asks to wait, if it says so in a form that can be read."""
    try:
        return Retry().get_retry_after(response)
    except (InvalidHeader, ValueError, OverflowError):
        return None


def _refuse_if_untrusted(url: str, error: Exception) -> None:
    """Another try would meet the same certificate."""
    if isinstance(error, SSLError) and isinstance(error.args[0], ssl.SSLCertVerificationError):
        raise DownloadError(f"{url} cannot be trusted: {error}. SSL_CERT_FILE names other certificates.") from error
