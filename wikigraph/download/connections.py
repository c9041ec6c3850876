"""Sends requests through urllib3: by the right proxy, with the system's certificates, and along safe redirects."""

import logging
import os
import ssl
import urllib.request
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import unquote, urljoin, urlsplit

import truststore
import urllib3
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import MaxRetryError

from wikigraph.errors import DownloadError

log = logging.getLogger(__name__)

_TIMEOUT = urllib3.Timeout(connect=30, read=120)
_MOST_REDIRECTS = 9


class Connections:
    """The pools of connections: one for each proxy, and one for requests without a proxy. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._pools: dict[str | None, _Pool] = {}

    def request(self, method: str, url: str, headers: dict[str, str]) -> BaseHTTPResponse:
        """The answer after any redirects, with its body unread. A failure is raised, and is not tried again."""
        pool = self._pool_for(url)
        # A Retry-After beside a redirect is not waited for, as urllib3's sleep could not be stopped.
        redirects = _SafeRedirects(total=None, redirect=_MOST_REDIRECTS, retry_after_max=0)
        try:
            return pool.request(
                method, url, headers=headers, retries=redirects, preload_content=False, decode_content=False
            )
        except MaxRetryError as error:
            raise DownloadError(f"{url} redirects in a circle. Try another `mirror=`.") from error
        except ValueError as error:  # urllib3 could not parse an address.
            raise DownloadError(
                f"{url} leads to a place which is no address ({error}). Try another `mirror=`."
            ) from error

    def close(self) -> None:
        for pool in self._pools.values():
            pool.clear()

    def _pool_for(self, url: str) -> "_Pool":
        proxy = _proxy_for(url)
        if proxy not in self._pools:
            self._pools.setdefault(proxy, self._new_pool(proxy))  # Another thread may have been faster.
        return self._pools[proxy]

    def _new_pool(self, proxy: str | None) -> "_Pool":
        context = _trusting_the_system()
        settings = {"maxsize": self._size, "timeout": _TIMEOUT, "ssl_context": context}
        if not proxy:
            return _Pool(self._pool_for, **settings)
        parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        if parts.scheme not in ("http", "https"):
            raise DownloadError(f"the proxy is of the kind {parts.scheme}, and only HTTP proxies can be used")
        login, _, host = parts.netloc.rpartition("@")
        return _ProxiedPool(
            self._pool_for,
            proxy_url=f"{parts.scheme}://{host}",
            proxy_headers=urllib3.make_headers(proxy_basic_auth=unquote(login) or None),
            proxy_ssl_context=context,
            **settings,
        )


class _Pool(urllib3.PoolManager):
    """Hands a request to another pool if its address needs another proxy.

    That happens after a redirect, which urllib3 follows by calling `urlopen` again.
    """

    def __init__(self, pool_for: Callable[[str], "_Pool"], **settings: Any) -> None:
        super().__init__(**settings)
        self._pool_for = pool_for

    def urlopen(self, method: str, url: str, redirect: bool = True, **options: Any) -> BaseHTTPResponse:  # type: ignore[override]
        right_pool = self._pool_for(url)
        if right_pool is self:
            return super().urlopen(method, url, redirect, **options)
        return right_pool.urlopen(method, url, redirect, **options)


class _ProxiedPool(_Pool, urllib3.ProxyManager):
    """A pool whose requests go through one proxy."""


class _SafeRedirects(Retry):
    """urllib3 calls `increment` before it follows a redirect, and after a failure."""

    def increment(  # type: ignore[override]
        self,
        method: str,
        url: str,
        response: BaseHTTPResponse | None = None,
        error: Exception | None = None,
        **rest: Any,
    ) -> Self:
        if error:
            raise error
        if response is not None and (location := response.get_redirect_location()):
            response.close()  # Else urllib3 reads the whole body, which may be endless.
            _check_redirect(url, location)
        return super().increment(method, url, response, **rest)


def final_address(url: str, response: BaseHTTPResponse) -> str:
    """The address that gave the answer to a request for `url`."""
    for redirect in response.retries.history if response.retries else ():
        url = urljoin(url, redirect.redirect_location)
    return url


def is_address(url: str) -> bool:
    """Whether it is well formed, and has a host."""
    try:
        return bool(urlsplit(url).hostname and urllib3.util.parse_url(url).host)
    except ValueError:
        return False


def _check_redirect(url: str, location: str) -> None:
    target = urljoin(url, location)
    if urlsplit(target).scheme not in ("https", urlsplit(url).scheme):
        raise DownloadError(f"{url} redirects to {target!r}, which is not followed, as it is less safe.")
    if not is_address(target):
        raise DownloadError(f"{url} redirects to {location!r}, which is no address. Try another `mirror=`.")


def _proxy_for(url: str) -> str | None:
    """The proxy that the environment or the system names for an address."""
    parts = urlsplit(url)
    if urllib.request.proxy_bypass(parts.netloc):
        return None
    proxies = urllib.request.getproxies()
    return proxies.get(parts.scheme) or proxies.get("all")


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
