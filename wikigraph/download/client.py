"""HTTP as Wikimedia asks for it: under a descriptive name, on few connections, and waiting when told to."""

import logging
import os
import re
import ssl
import threading
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import unquote, urljoin, urlsplit

import truststore
import urllib3
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError, InvalidHeader, SSLError

from wikigraph.errors import DownloadError, UsageError

log = logging.getLogger(__name__)

T = TypeVar("T")

CONTACT_VARIABLE = "WIKIGRAPH_CONTACT"
LARGEST_FILE = 10**15

_TIMEOUT = urllib3.Timeout(connect=30, read=120)
_REDIRECTS = 10
# Seconds before each further try: after a failure, and after a server has said that it is busy but not for how long.
_PAUSES, _BUSY_PAUSES = (0, 1, 2, 4, 8), (2, 5, 15, 30, 60, 120, 300, 300)
_LONGEST_WAIT = 3600
_MOST_TEXT_BYTES = 32 << 20


class Broken(Exception):
    """A failure that another try may not meet. With `progress`, this one got further than any before."""

    def __init__(self, reason: str, *, progress: bool = False) -> None:
        super().__init__(reason)
        self.progress = progress


class _Busy(Exception):
    def __init__(self, status: int, seconds: float | None) -> None:
        self.status, self.seconds = status, seconds


class _Turns:
    """Lets any number of requests run at once until `one_at_a_time` is set.

    From then on a request waits until all others have ended, those that began earlier too.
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
        self._pools: dict[str | None, urllib3.PoolManager] = {}

    def close(self) -> None:
        self.stopped.set()
        for pool in self._pools.values():
            pool.clear()

    def text(self, url: str) -> str | None:
        """None if there is no such page."""

        def read() -> str | None:
            with self.get(url) as response:
                if response.status == 404:
                    return None
                if len(content := response.read(_MOST_TEXT_BYTES)) == _MOST_TEXT_BYTES:
                    raise DownloadError(f"{url} is far larger than a list of files. Check `mirror=`.")
                if response.length_remaining:
                    raise Broken("the connection broke off")
                return content.decode(errors="replace")

        return self.retrying(url, read)

    def size(self, url: str) -> int | None:
        def ask() -> int | None:
            with self.get(url, method="HEAD") as response:
                is_error_page = response.headers.get("Content-Type", "").startswith("text/html")
                return stated_length(response) if response.status == 200 and not is_error_page else None

        return self.retrying(url, ask)

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        pauses, busy_pauses = iter(_PAUSES), iter(_BUSY_PAUSES)
        while True:
            with self._turns.turn():
                if self.stopped.is_set():
                    raise DownloadError("the download was stopped")
                try:
                    return attempt()
                except _Busy as busy:
                    self._wait_for_server(url, busy_pauses, busy)
                except SSLError as error:
                    if isinstance(error.args[0], ssl.SSLCertVerificationError):
                        raise DownloadError(
                            f"{url} cannot be trusted: {error}. SSL_CERT_FILE names other certificates."
                        ) from error
                    self._pause(url, pauses, error)
                except (Broken, HTTPError) as error:
                    if isinstance(error, Broken) and error.progress:
                        pauses, busy_pauses = iter(_PAUSES), iter(_BUSY_PAUSES)
                    self._pause(url, pauses, error)

    @contextmanager
    def get(self, url: str, start: int = 0, method: str = "GET") -> Iterator[BaseHTTPResponse]:
        """A response whose status is 200 or 404; or, from a later `start`, 206 or 416. Call it from `retrying`."""
        headers = self._headers | ({"Range": f"bytes={start}-"} if start else {})
        for _ in range(_REDIRECTS):
            response = self._pool_for(url).request(
                method, url, headers=headers, redirect=False, retries=False, preload_content=False, decode_content=False
            )
            try:
                if not (location := response.get_redirect_location()):
                    self._check(url, response, is_range=bool(start), is_head=method == "HEAD")
                    yield response
                    return
            finally:
                response.close()
                response.release_conn()
            url = _redirected(url, location)
        raise DownloadError(f"{url} redirects in a circle. Try another `mirror=`.")

    def _check(self, url: str, response: BaseHTTPResponse, *, is_range: bool, is_head: bool) -> None:
        status = response.status
        if status in (429, 503):
            seconds = None
            with suppress(InvalidHeader, ValueError, OverflowError):
                seconds = urllib3.Retry().get_retry_after(response)
            raise _Busy(status, seconds)
        if status in (200, 404) or (is_range and status in (206, 416)) or (is_head and status in (405, 501)):
            return
        if status >= 500 or status == 408:
            raise Broken(f"HTTP {status}")
        raise DownloadError(f"{url} is refused (HTTP {status}).{self._about_contact(status)}")

    def _wait_for_server(self, url: str, pauses: Iterator[int], busy: _Busy) -> None:
        self._turns.one_at_a_time = True
        usual = next(pauses, None)
        seconds = usual if busy.seconds is None else busy.seconds
        advice = self._about_contact(busy.status)
        if usual is None or seconds is None or seconds > _LONGEST_WAIT:
            raise DownloadError(f"{url} stays busy (HTTP {busy.status}). Run this again later.{advice}") from None
        log.info(
            "the server is busy (HTTP %d); waiting %d s, and then using one connection.%s", busy.status, seconds, advice
        )
        self.stopped.wait(seconds)

    def _about_contact(self, status: int) -> str:
        """A sentence to follow a refusal that may be for want of a contact."""
        if status not in (403, 429):
            return ""
        if self._contact:
            return f" The contact that was sent, from `contact=` or {CONTACT_VARIABLE}, is {self._contact}."
        return f" Wikimedia asks to be told who you are: give `contact=` an e-mail address, or set {CONTACT_VARIABLE}."

    def _pause(self, url: str, pauses: Iterator[int], error: Exception) -> None:
        if (seconds := next(pauses, None)) is None:
            reason = getattr(error.__cause__, "strerror", None) or error
            raise DownloadError(f"{url} cannot be fetched: {reason}. Run this again to go on from here.") from error
        self.stopped.wait(seconds)

    def _pool_for(self, url: str) -> urllib3.PoolManager:
        parts, proxies = urlsplit(url), urllib.request.getproxies()
        proxy = None if urllib.request.proxy_bypass(parts.netloc) else proxies.get(parts.scheme) or proxies.get("all")
        if proxy not in self._pools:
            self._pools.setdefault(proxy, _new_pool(proxy, self.connections))
        return self._pools[proxy]


def stated_length(response: BaseHTTPResponse) -> int | None:
    """The bytes in the body, if the answer states a number that can be that."""
    length = response.headers.get("Content-Length", "")
    return int(length) if re.fullmatch("[0-9]{1,15}", length) else None


def is_address(url: str) -> bool:
    """Whether it is well formed, and has a host."""
    try:
        return bool(urlsplit(url).hostname and urllib3.util.parse_url(url).host)
    except ValueError:
        return False


def _redirected(url: str, location: str) -> str:
    """The address to ask next."""
    try:
        target = urljoin(url, location)
    except ValueError:
        target = location
    scheme = re.match("([a-z][a-z0-9+.-]*):", target.lower())
    if scheme and scheme[1] not in ("https", urlsplit(url).scheme):
        raise DownloadError(f"{url} redirects to {target!r}, which is not followed, as it is less safe.")
    if not is_address(target):
        raise DownloadError(f"{url} redirects to {location!r}, which is no address. Try another `mirror=`.")
    return target


def _trusting_the_system() -> ssl.SSLContext:
    """Python from python.org has no root certificates of its own on macOS, so the system's are used."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # On macOS and Windows, truststore does not look at this variable.
    if certificates := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(certificates)
        except OSError as error:
            log.warning("SSL_CERT_FILE names %s, which is not used: %s", certificates, error.strerror)
    return context


def _new_pool(proxy: str | None, connections: int) -> urllib3.PoolManager:
    context = _trusting_the_system()
    if not proxy:
        return urllib3.PoolManager(maxsize=connections, timeout=_TIMEOUT, ssl_context=context)
    parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    if parts.scheme not in ("http", "https"):
        raise DownloadError(f"the proxy is of the kind {parts.scheme}, and only HTTP proxies can be used")
    login, _, host = parts.netloc.rpartition("@")
    headers = urllib3.make_headers(proxy_basic_auth=unquote(login) or None)
    return urllib3.ProxyManager(
        f"{parts.scheme}://{host}",
        proxy_headers=headers,
        proxy_ssl_context=context,
        maxsize=connections,
        timeout=_TIMEOUT,
        ssl_context=context,
    )
