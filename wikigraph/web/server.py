"""Serves an index over HTTP, to this machine alone unless another host is asked for."""

import errno
import ipaddress
import os
import re
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wikigraph.api.index import Index
from wikigraph.errors import WikigraphError
from wikigraph.web.answers import Answers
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


def serve(wiki: Index, old: Index | None, host: str, port: int | None, on_ready: Callable[[str, bool], None]) -> None:
    """Until it is interrupted. `on_ready` gets the address, and whether other machines can reach it."""
    with _listening(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address, answers = ipaddress.ip_address(bound.partition("%")[0]), Answers(wiki, old)
        views = Views(answers)
        stalled = StalledReaders()
        guarded = _Guard(application(answers, views, stalled), host, is_public=not address.is_loopback)
        config = uvicorn.Config(
            guarded,
            http=watched_protocol(stalled),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        config.load()
        threading.Thread(target=_warm, args=(wiki, views), daemon=True).start()
        shown = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        announce = partial(on_ready, f"http://{shown}:{port}/", not address.is_loopback)
        _AnnouncingServer(config, announce).run([listener])


class _AnnouncingServer(uvicorn.Server):
    """Says that it is ready only once uvicorn handles signals. An earlier signal would print a warning."""

    def __init__(self, config: uvicorn.Config, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()


def _warm(wiki: Index, views: Views) -> None:
    """What the first requests would wait for. If the index is damaged, they will say so."""
    with suppress(WikigraphError), wiki._store.reading():
        views.overview({})
        wiki.search("\U0010fffd")


def _listening(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family, backlog=512)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None) or 0
        if port is None and code in (errno.EADDRINUSE, errno.EACCES):
            return _listening(host, 0)
        reason = os.strerror(code) if code > 0 else error
        raise WikigraphError(
            f"cannot listen on {host}, port {port or USUAL_PORT}: {reason}. Give another host or port."
        ) from error
    # Connections inherit this. Without it, each answer on one that is kept open waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Guard:
    """Adds the headers, and refuses other hosts' names: a web page could point its own at this machine."""

    def __init__(self, app: ASGIApp, host: str, *, is_public: bool) -> None:
        self._app, self._is_public = app, is_public
        own = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), *([own, f"{own}.local"] if is_public else [])}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *Headers(_HEADERS).raw]
            await send(message)

        is_ours = self._is_ours(Headers(scope=scope).get("host", ""))
        refusal = PlainTextResponse("This server does not answer to that name. Use the address that it printed.\n", 400)
        await (self._app if is_ours else refusal)(scope, receive, with_headers)

    def _is_ours(self, header: str) -> bool:
        if not (found := re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?", header.lower())):
            return False
        try:
            return ipaddress.ip_address(found[1] or found[2]).is_loopback or self._is_public
        except ValueError:
            return found[2] in self._names
