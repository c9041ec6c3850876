"""The explorer's addresses, and the threads that answer at each."""

import inspect
import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from wikigraph.errors import WikigraphError
from wikigraph.web import errors, rendering
from wikigraph.web.answers import FILTERS, Answer, Answers, is_heavy
from wikigraph.web.connections import StalledReaders
from wikigraph.web.downloads import MOST_IN_A_DOWNLOAD, CsvFile, Downloads
from wikigraph.web.errors import NotYet, Problem
from wikigraph.web.parameters import Asked, Query
from wikigraph.web.views import TemplateValues, Views
from wikigraph.web.workers import WhileConnected, Workers


class _Endpoint(NamedTuple):
    """JSON at /api/NAME."""

    name: str
    answer: Callable[[Answers, Asked], Answer]
    parameters: list[str]
    # An answer that holds the page table as it is has its notes only in a header, as a CSV file has.
    has_notes_in_body: bool = True


class _Screen(NamedTuple):
    """A view, whose template is NAME.html."""

    name: str
    path: str
    values: Callable[[Views, Asked], TemplateValues]
    parameters: list[str]
    # A view with a form shows a failure beside it, where it can be mended.
    has_form: bool = False


class _Export(NamedTuple):
    """A list as a file at /NAME.csv."""

    name: str
    file: Callable[[Answers, Asked], CsvFile]
    parameters: list[str]


_CHOICE_OF_PAGES = [*FILTERS, "sort", "reverse"]
_ENDPOINTS = [
    _Endpoint("about", Answers.about, []),
    _Endpoint("search", Answers.search, ["q", "limit"]),
    _Endpoint("page", Answers.page, ["title"], has_notes_in_body=False),
    _Endpoint("explain", Answers.explain, ["title", "limit"]),
    _Endpoint("related", Answers.related, ["title", "limit"]),
    _Endpoint("paths", Answers.paths, ["from", "to", "limit", "offset"]),
    _Endpoint("pages", Answers.pages, [*_CHOICE_OF_PAGES, "columns", "limit", "offset"], has_notes_in_body=False),
    _Endpoint("wanted", Answers.wanted, ["limit", "offset"]),
    _Endpoint("changes", Answers.changes, ["only", "limit", "offset"]),
]
_SCREENS = [
    _Screen("overview", "/", Views.overview, []),
    _Screen("search", "/search", Views.search, ["q"], has_form=True),
    _Screen("page", "/page", Views.page, ["title"]),
    _Screen("path", "/path", Views.path, ["from", "to", "offset", "page"], has_form=True),
    _Screen("pages", "/pages", Views.pages, [*_CHOICE_OF_PAGES, "offset", "page"], has_form=True),
    _Screen("wanted", "/wanted", Views.wanted, ["offset", "page"]),
    _Screen("changes", "/changes", Views.changes, ["only", "offset", "page"], has_form=True),
]
_EXPORTS = [
    _Export("pages", Answers.pages_csv, _CHOICE_OF_PAGES),
    _Export("wanted", Answers.wanted_csv, []),
    _Export("changes", Answers.changes_csv, ["only"]),
]
_STATIC_TYPES = {
    "style.css": "text/css",
    "app.js": "text/javascript",
    "ring.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}
_LIGHT_AT_ONCE = 4
# A heavy request may hold a column of the whole table.
_HEAVY_AT_ONCE = 2


def application(answers: Answers, views: Views, stalled: StalledReaders) -> ASGIApp:
    handlers = _Handlers(answers, views, Downloads(stalled))
    routes = [
        *(Route(screen.path, partial(handlers.screen, screen)) for screen in _SCREENS),
        *(Route(f"/api/{endpoint.name}", partial(handlers.endpoint, endpoint)) for endpoint in _ENDPOINTS),
        *(Route(f"/{export.name}.csv", partial(handlers.export, export)) for export in _EXPORTS),
        *(Route(f"/static/{name}", partial(_static_file, name)) for name in _STATIC_TYPES),
        Route("/api", _list_endpoints),
    ]
    return WhileConnected(Starlette(routes=routes, exception_handlers={HTTPException: handlers.no_such_address}))


class _Handlers:
    """The coroutines run on the event loop, and hand all work that reads the index to a thread."""

    def __init__(self, answers: Answers, views: Views, downloads: Downloads) -> None:
        self._answers = answers
        self._views = views
        self._downloads = downloads
        self._light = Workers("light", _LIGHT_AT_ONCE)
        self._heavy = Workers("heavy", _HEAVY_AT_ONCE)
        self._against = None if answers.comparison is None else answers.comparison.describe_old()

    async def endpoint(self, endpoint: _Endpoint, request: Request) -> Response:
        query = _query(request, endpoint.parameters)
        return await self._workers_for(endpoint.name, query).run(partial(self._json, endpoint, query))

    async def screen(self, screen: _Screen, request: Request) -> Response:
        query = _query(request, screen.parameters)
        return await self._workers_for(screen.name, query).run(partial(self._html, screen, query))

    async def export(self, export: _Export, request: Request) -> ASGIApp:
        return partial(self._send_csv, export, _query(request, export.parameters))

    async def no_such_address(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        message = "there is nothing at this address" if error.status_code == 404 else "this server is read-only"
        if request.url.path.startswith("/api"):
            return JSONResponse({"error": f"{message}; /api lists what there is"}, error.status_code, error.headers)
        page = self._render("error", request.url.path, Query(), {"error": Problem(errors.sentence(message), [])})
        return HTMLResponse(page, error.status_code, error.headers)

    def _workers_for(self, name: str, query: Query) -> Workers:
        return self._heavy if is_heavy(name, query.asked) and not query.problems else self._light

    def _json(self, endpoint: _Endpoint, query: Query) -> Response:
        try:
            body, notes = endpoint.answer(self._answers, query.checked())
        except WikigraphError as error:
            return errors.as_json(error)
        if notes and endpoint.has_notes_in_body:
            body = body | {"notes": notes}
        return JSONResponse(body, headers=_notes_header(notes))

    def _html(self, screen: _Screen, query: Query) -> Response:
        try:
            values = screen.values(self._views, query.checked())
        except WikigraphError as error:
            template = screen.name if screen.has_form else "error"
            page = self._render(template, screen.path, query, {"error": Problem.of(error, screen.path, query)})
            headers = {"Refresh": errors.RETRY_SECONDS} if isinstance(error, NotYet) else None
            return HTMLResponse(page, errors.status_of(error), headers)
        return HTMLResponse(self._render(screen.name, screen.path, query, values))

    async def _send_csv(self, export: _Export, query: Query, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with self._downloads.place():
                file = await self._heavy.run(lambda: export.file(self._answers, query.checked()))
                headers = {"content-disposition": f'attachment; filename="{export.name}.csv"'}
                headers |= _notes_header(file.notes)
                await self._downloads.send(file.rows, headers, send, with_body=scope["method"] != "HEAD")
        except WikigraphError as error:
            await errors.as_json(error)(scope, receive, send)

    def _render(self, template: str, path: str, query: Query, values: TemplateValues) -> str:
        for_every_template = {
            "here": path,
            "asked": query.asked,
            "typed": query.typed,
            "against": self._against,
            "sortable": self._answers.wiki.schema.names,
            "most_rows": MOST_IN_A_DOWNLOAD,
            "sentence": errors.sentence,
            "error": None,
            "found": None,
            "notes": (),
        }
        return rendering.render(f"{template}.html", self._answers.manifest, **(for_every_template | values))


def _query(request: Request, parameters: list[str]) -> Query:
    return Query.of(request.query_params.multi_items(), parameters)


def _notes_header(notes: Sequence[str]) -> dict[str, str]:
    """The notes as JSON, which has an ASCII spelling for any title. It leaves DEL, which no header may hold."""
    if not notes:
        return {}
    return {"wikigraph-notes": json.dumps(list(notes)).replace("\x7f", "\\u007f")}


async def _static_file(name: str, _: Request) -> Response:
    return Response(rendering.static(name), media_type=_STATIC_TYPES[name])


async def _list_endpoints(_: Request) -> Response:
    return JSONResponse(
        {
            f"/api/{endpoint.name}": {"gives": inspect.getdoc(endpoint.answer), "parameters": endpoint.parameters}
            for endpoint in _ENDPOINTS
        }
    )
