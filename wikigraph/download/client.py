"""HTTP as Wikimedia asks for it: under a descriptive name, on few connections, and waiting when told to."""

import logging
import threading
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import unquote, urljoin, urlsplit

import urllib3
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError, InvalidHeader, SSLError

from wikigraph.errors import DownloadError, UsageError

log = logging.getLogger(__name__)

T = TypeVar("T")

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


class Client:
    """Threads may share it. Once a server has been busy, they take turns on one connection."""

    def __init__(self, contact: str | None, connections: int) -> None:
        if contact and not (contact.isascii() and contact.isprintable()):
            raise UsageError("`contact=` goes into a header, so it must be one line of ASCII")
        about = f"{contact}; " * bool(contact) + "a downloader of dumps for link analysis"
        self._headers = {"User-Agent": f"wikigraph/{version('wikigraph')} ({about}) urllib3/{version('urllib3')}"}
        self.stopped = threading.Event()
        self._connections, self._turn, self._is_throttled = connections, threading.Lock(), False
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
                length = response.headers.get("Content-Length", "")
                return int(length) if response.status == 200 and length.isdecimal() else None

        return self.retrying(url, ask)

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        pauses, busy_pauses = iter(_PAUSES), iter(_BUSY_PAUSES)
        while not self.stopped.is_set():
            with self._turn if self._is_throttled else nullcontext():
                try:
                    return attempt()
                except _Busy as busy:
                    self._is_throttled, usual = True, next(busy_pauses, None)
                    if usual is None or (seconds := usual if busy.seconds is None else busy.seconds) > _LONGEST_WAIT:
                        raise DownloadError(f"{url} stays busy (HTTP {busy.status}). Run this again later.") from None
                    log.info(
                        "the server is busy (HTTP %d); waiting %d s, and then using one connection",
                        busy.status,
                        seconds,
                    )
                    self.stopped.wait(seconds)
                except SSLError as error:
                    if "CERTIFICATE" in str(error):
                        raise DownloadError(
                            f"{url} cannot be trusted: {error}. SSL_CERT_FILE names other certificates."
                        ) from error
                    self._pause(url, pauses, error)
                except (Broken, HTTPError) as error:
                    if getattr(error, "progress", False):
                        pauses, busy_pauses = iter(_PAUSES), iter(_BUSY_PAUSES)
                    self._pause(url, pauses, error)
        raise DownloadError("the download was stopped")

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
                    _check(url, response, is_range=bool(start), is_head=method == "HEAD")
                    yield response
                    return
            finally:
                response.close()
                response.release_conn()
            before, url = url, urljoin(url, location)
            if urlsplit(url).scheme not in ("https", urlsplit(before).scheme):
                raise DownloadError(f"{before} redirects to {url}, which is not followed, as it is less safe.")
        raise DownloadError(f"{url} redirects in a circle. Try another `mirror=`.")

    def _pause(self, url: str, pauses: Iterator[int], error: Exception) -> None:
        if (seconds := next(pauses, None)) is None:
            reason = getattr(error.__cause__, "strerror", None) or error
            raise DownloadError(f"{url} cannot be fetched: {reason}. Run this again to go on from here.") from error
        self.stopped.wait(seconds)

    def _pool_for(self, url: str) -> urllib3.PoolManager:
        parts, proxies = urlsplit(url), urllib.request.getproxies()
        proxy = None if urllib.request.proxy_bypass(parts.netloc) else proxies.get(parts.scheme) or proxies.get("all")
        if proxy not in self._pools:
            self._pools.setdefault(proxy, _new_pool(proxy, self._connections))
        return self._pools[proxy]


def _new_pool(proxy: str | None, connections: int) -> urllib3.PoolManager:
    if not proxy:
        return urllib3.PoolManager(maxsize=connections, timeout=_TIMEOUT)
    parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    if parts.scheme not in ("http", "https"):
        raise DownloadError(f"the proxy is of the kind {parts.scheme}, and only HTTP proxies can be used")
    login, _, host = parts.netloc.rpartition("@")
    headers = urllib3.make_headers(proxy_basic_auth=unquote(login) or None)
    return urllib3.ProxyManager(
        f"{parts.scheme}://{host}", proxy_headers=headers, maxsize=connections, timeout=_TIMEOUT
    )


def _check(url: str, response: BaseHTTPResponse, *, is_range: bool, is_head: bool) -> None:
    status = response.status
    if status in (429, 503):
        seconds = None
        with suppress(InvalidHeader):
            seconds = urllib3.Retry().get_retry_after(response)
        raise _Busy(status, seconds)
    if status in (200, 404) or (is_range and status in (206, 416)) or (is_head and status in (405, 501)):
        return
    if status >= 500 or status == 408:
        raise Broken(f"HTTP {status}")
    advice = " Wikimedia asks to be told who you are: give `contact=` an e-mail address." * (status == 403)
    raise DownloadError(f"{url} is refused (HTTP {status}).{advice}")
