"""Serves an index over HTTP, to this machine alone unless another host is asked for."""

import errno
import ipaddress
import os
import re
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wikigraph.api.index import Index
from wikigraph.errors import WikigraphError
from wikigraph.web.answers import Answers
from wikigraph.web.changes import BackgroundComparison
from wikigraph.web.connections import StalledReaders, watched_protocol
from wikigraph.web.routes import application
from wikigraph.web.views import Views

USUAL_PORT = 8765
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}
_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::[0-9]{1,5})?")
# A pasted list is a part of the address. Chromium sends no address of more than 2 MB.
_LONGEST_REQUEST = (2 << 20) + (64 << 10)
# A search that finds nothing tries every kind of match, and so prepares them all.
_IN_NO_TITLE = "\U0010fffd"


def serve(
    wiki: Index,
    old: Index | None,
    others: Sequence[Index],
    host: str,
    port: int | None,
    on_ready: Callable[[str, bool], None],
) -> None:
    """Serves until it is interrupted. `on_ready` gets the URL, and whether other machines can reach it.

    `old` is the index to show the changes since, and `others` are those that the filter `missing_in` may name.
    """
    with _listen(host, port) as listener:
        bound_host, bound_port = listener.getsockname()[:2]
        without_zone = bound_host.partition("%")[0]
        address = ipaddress.ip_address(without_zone)
        is_public = not address.is_loopback

        comparison = None
        if old is not None:
            comparison = BackgroundComparison(old, wiki)
            comparison.start()
        answers = Answers(wiki, comparison, others)
        views = Views(answers)
        stalled = StalledReaders()
        app = _Guard(application(answers, views, stalled), host, is_public=is_public)
        config = _load_config(app, stalled)
        threading.Thread(target=_warm_up, args=(wiki, views), daemon=True).start()

        url = _url("localhost" if address.is_unspecified else host, bound_port)
        _AnnouncingServer(config, partial(on_ready, url, is_public)).run([listener])


def _load_config(app: ASGIApp, stalled: StalledReaders) -> uvicorn.Config:
    config = uvicorn.Config(
        app,
        http=watched_protocol(stalled),
        log_level="error",
        lifespan="off",
        ws="none",
        h11_max_incomplete_event_size=_LONGEST_REQUEST,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    config.load()
    return config


def _url(host: str, port: int) -> str:
    is_ipv6 = ":" in host
    return f"http://[{host}]:{port}/" if is_ipv6 else f"http://{host}:{port}/"


class _AnnouncingServer(uvicorn.Server):
    """Says that it is ready only once uvicorn handles signals. An earlier signal would print a warning."""

    def __init__(self, config: uvicorn.Config, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()


def _warm_up(wiki: Index, views: Views) -> None:
    """Does what the first requests would wait for. If the index is damaged, they will say so."""
    with suppress(WikigraphError):
        views.overview({})
        wiki.search(_IN_NO_TITLE)
        wiki.select(sort="title", limit=1)  # The first sort is slow, since it checks all titles.


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family, backlog=512)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None) or 0
        if port is None and code in (errno.EADDRINUSE, errno.EACCES):
            return _listen(host, 0)
        reason = os.strerror(code) if code > 0 else error
        raise WikigraphError(
            f"cannot listen on {host}, port {port or USUAL_PORT}: {reason}. Give another host or port."
        ) from error
    # Connections inherit this. Without it, each answer on one that is kept open waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Guard:
    """Adds the security headers, and refuses other hosts' names, since a site could point its name at this machine."""

    def __init__(self, app: ASGIApp, host: str, *, is_public: bool) -> None:
        self._app = app
        self._is_public = is_public
        self._names = {"localhost", host.lower()}
        if is_public:
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *Headers(_HEADERS).raw]
            await send(message)

        app = self._app
        if not self._is_ours(Headers(scope=scope).get("host", "")):
            app = PlainTextResponse("This server does not answer to that name. Use the address that it printed.\n", 400)
        await app(scope, receive, with_headers)

    def _is_ours(self, header: str) -> bool:
        host = _HOST_HEADER.fullmatch(header.lower())
        if host is None:
            return False
        try:
            address = ipaddress.ip_address(host["ipv6"] or host["name"])
        except ValueError:
            return host["name"] in self._names
        return address.is_loopback or self._is_public
