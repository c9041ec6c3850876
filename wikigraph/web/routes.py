"""The explorer's addresses, and the threads that answer at each."""

import inspect
import json
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from wikigraph.errors import WikigraphError
from wikigraph.web import errors, rendering
from wikigraph.web.answers import FILTERS, Answers, is_heavy
from wikigraph.web.connections import StalledReaders
from wikigraph.web.downloads import MOST_IN_A_DOWNLOAD, Downloads
from wikigraph.web.errors import NotYet, Problem
from wikigraph.web.parameters import Query
from wikigraph.web.views import Views
from wikigraph.web.workers import WhileConnected, Workers

T = TypeVar("T")

_LISTS = {"pages": [*FILTERS, "sort", "reverse"], "wanted": [], "changes": ["only"]}
_API = {
    "about": [],
    "search": ["q", "limit"],
    "page": ["title"],
    "explain": ["title", "limit"],
    "related": ["title", "limit"],
    "paths": ["from", "to", "limit", "offset"],
    "pages": [*_LISTS["pages"], "columns", "limit", "offset"],
    "wanted": ["limit", "offset"],
    "changes": ["only", "limit", "offset"],
}
_VIEWS = {"overview": [], "search": ["q"], "page": ["title"], "path": ["from", "to", "offset", "page"]}
_VIEWS |= {name: [*known, "offset", "page"] for name, known in _LISTS.items()}
# These show a failure beside their form, where it can be mended.
_WITH_A_FORM = "search", "path", "pages", "changes"
# These answers hold the page table as it is, so like a CSV file they have their notes only in a header.
_PLAIN_ROWS = "page", "pages"
_STATIC = {
    "style.css": "text/css",
    "app.js": "text/javascript",
    "ring.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}
# A heavy request may hold a column of the whole table.
_LIGHT_AT_ONCE, _HEAVY_AT_ONCE = 4, 2


def application(answers: Answers, views: Views, stalled: StalledReaders) -> ASGIApp:
    site = _Site(answers, views, Downloads(stalled))
    routes = [Route("/" if name == "overview" else f"/{name}", partial(site.view, name)) for name in _VIEWS]
    routes += [Route(f"/api/{name}", partial(site.answer, name)) for name in _API]
    routes += [Route(f"/{name}.csv", partial(site.download, name)) for name in _LISTS]
    routes += [Route(f"/static/{name}", partial(_static, name)) for name in _STATIC]
    routes += [Route("/api", _api_index)]
    return WhileConnected(Starlette(routes=routes, exception_handlers={HTTPException: site.no_such_address}))


class _Site:
    def __init__(self, answers: Answers, views: Views, downloads: Downloads) -> None:
        self._answers, self._views, self._downloads = answers, views, downloads
        self._light = Workers("light", _LIGHT_AT_ONCE)
        self._heavy = Workers("heavy", _HEAVY_AT_ONCE)
        self._against = None
        if answers.old is not None:
            old = answers.old.manifest
            self._against = ", ".join(
                filter(None, (os.path.basename(answers.old._store.name.rstrip("/")), old["wiki"], old["date"]))
            )

    async def answer(self, name: str, request: Request) -> Response:
        query = Query.of(request.query_params.multi_items(), _API[name])
        return await self._workers(name, query).run(partial(self._json, name, query))

    async def view(self, name: str, request: Request) -> Response:
        query = Query.of(request.query_params.multi_items(), _VIEWS[name])
        return await self._workers(name, query).run(partial(self._screen, name, request.url.path, query))

    async def download(self, name: str, request: Request) -> ASGIApp:
        return partial(self._download, name, Query.of(request.query_params.multi_items(), _LISTS[name]))

    async def no_such_address(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        message = "there is nothing at this address" if error.status_code == 404 else "this server is read-only"
        if request.url.path.startswith("/api"):
            return JSONResponse({"error": f"{message}; /api lists what there is"}, error.status_code, error.headers)
        page = self._html("error", request.url.path, Query(), {"error": Problem(errors.sentence(message), [])})
        return HTMLResponse(page, error.status_code, error.headers)

    def _workers(self, name: str, query: Query) -> Workers:
        return self._heavy if is_heavy(name, query.asked) and not query.problems else self._light

    def _asking(self, method: Callable[[dict[str, Any]], T], query: Query) -> T:
        with self._answers.store.reading():
            return method(query.checked())

    def _json(self, name: str, query: Query) -> Response:
        try:
            answer = self._asking(getattr(self._answers, name), query)
        except WikigraphError as error:
            return errors.as_json(error)
        notes = answer.pop("notes", ()) if name in _PLAIN_ROWS else answer.get("notes", ())
        return JSONResponse(answer, headers=_header_of(notes))

    def _screen(self, name: str, path: str, query: Query) -> Response:
        try:
            return HTMLResponse(self._html(name, path, query, self._asking(getattr(self._views, name), query)))
        except WikigraphError as error:
            problem = Problem.of(error, path, query)
            page = self._html(name if name in _WITH_A_FORM else "error", path, query, {"error": problem})
            headers = {"Refresh": errors.RETRY_SECONDS} if isinstance(error, NotYet) else None
            return HTMLResponse(page, errors.status_of(error), headers)

    async def _download(self, name: str, query: Query, scope: Scope, receive: Receive, send: Send) -> None:
        listing = partial(self._asking, getattr(self._answers, f"all_{name}"), query)
        try:
            async with self._downloads.place():
                listed = await self._heavy.run(listing)
                headers = {"content-disposition": f'attachment; filename="{name}.csv"'} | _header_of(listed.notes)
                await self._downloads.send(listed, headers, send, with_body=scope["method"] != "HEAD")
        except WikigraphError as error:
            await errors.as_json(error)(scope, receive, send)

    def _html(self, name: str, path: str, query: Query, values: dict[str, Any]) -> str:
        common = {
            "here": path,
            "asked": query.asked,
            "typed": query.typed,
            "against": self._against,
            "sortable": self._answers.store.pages.schema.names,
            "most_rows": MOST_IN_A_DOWNLOAD,
            "sentence": errors.sentence,
            "error": None,
            "found": None,
        }
        return rendering.render(f"{name}.html", self._answers.manifest, **common | values)


def _header_of(notes: Sequence[str]) -> dict[str, str]:
    """As JSON, which has an ASCII spelling for any title."""
    return {"wikigraph-notes": json.dumps(list(notes)).replace("\x7f", "\\u007f")} if notes else {}


async def _static(name: str, _: Request) -> Response:
    return Response(rendering.static(name), media_type=_STATIC[name])


async def _api_index(_: Request) -> Response:
    described = {
        name: {"gives": inspect.getdoc(getattr(Answers, name)), "parameters": known} for name, known in _API.items()
    }
    return JSONResponse({f"/api/{name}": about for name, about in described.items()})
