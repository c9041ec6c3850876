"""Gives each request to a thread, and makes a response of what that finds."""

import inspect
import json
from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from wikigraph.errors import MissingPageError, WikigraphError
from wikigraph.options.suggesting import DEFAULT_MIN_SCORE
from wikigraph.web import errors, filter_form, rendering
from wikigraph.web.addresses import (
    ENDPOINTS,
    EXPORTS,
    LIST_OF_PAGES,
    MAP,
    MAP_ENDPOINTS,
    MISSING_PAGE,
    SCREENS,
    Answering,
    Endpoint,
    Export,
    Screen,
)
from wikigraph.web.answers import RELATED_PAGES, Answers
from wikigraph.web.connections import StalledReaders
from wikigraph.web.downloads import FILE_FORMATS, Downloads, FileFormat
from wikigraph.web.errors import NotYet, Problem
from wikigraph.web.exports import MOST_FOUND_IN_A_DOWNLOAD, MOST_IN_A_DOWNLOAD, Exports, ListFile
from wikigraph.web.notes import collected_notes
from wikigraph.web.parameters import MOST_ROWS, Parameter, Query, is_too_long
from wikigraph.web.views import TemplateValues, Views
from wikigraph.web.workers import WhileConnected, Workers

_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_LIGHT_AT_ONCE = 4
# A heavy request may hold a column of the whole table.
_HEAVY_AT_ONCE = 2


def application(answers: Answers, views: Views, stalled: StalledReaders) -> ASGIApp:
    handlers = _Handlers(answers, views, Downloads(stalled))
    routes = [
        *(Route(screen.path, partial(handlers.screen, screen)) for screen in SCREENS),
        *(Route(f"/api/{endpoint.name}", partial(handlers.endpoint, answers, endpoint)) for endpoint in ENDPOINTS),
        *(Route(f"/api/{each.name}", partial(handlers.endpoint, views.map_answers, each)) for each in MAP_ENDPOINTS),
        *(
            Route(f"/{export.name}.{format.ending}", partial(handlers.export, export, format))
            for export in EXPORTS
            for format in FILE_FORMATS
        ),
        *(Route(f"/static/{name}", partial(_static_file, name)) for name in rendering.static_names()),
        *(
            Route(screen.path + filter_form.FORM_ENDING, partial(handlers.form_of_filters, screen))
            for screen in (LIST_OF_PAGES, MAP)
        ),
        Route("/api", _list_endpoints),
    ]
    return WhileConnected(Starlette(routes=routes, exception_handlers={HTTPException: handlers.no_such_address}))


class _Handlers:
    """The coroutines run on the event loop, and hand all work that reads the index to a thread."""

    def __init__(self, answers: Answers, views: Views, downloads: Downloads) -> None:
        self._answers = answers
        self._views = views
        self._exports = Exports(answers)
        self._downloads = downloads
        self._light = Workers("light", _LIGHT_AT_ONCE)
        self._heavy = Workers("heavy", _HEAVY_AT_ONCE)
        self._against = None if answers.comparison is None else answers.comparison.describe_old()

    async def endpoint(self, answers: Answering, endpoint: Endpoint[Answering], request: Request) -> Response:
        query = _query(request, endpoint.parameters)
        return await self._workers_for(endpoint.name, query).run(partial(self._answer, answers, endpoint, query))

    async def screen(self, screen: Screen, request: Request) -> Response:
        query = _query(request, screen.parameters)
        # The view of a search also looks for categories, which the JSON of a search does not.
        work = "search_categories" if screen.name == "search" else screen.name
        return await self._workers_for(work, query).run(partial(self._html, screen, query))

    async def form_of_filters(self, screen: Screen, request: Request) -> Response:
        submitted = [Parameter(name, text) for name, text in request.query_params.multi_items()]
        outcome = filter_form.outcome_of(submitted)
        if not is_too_long(outcome.parameters):
            return RedirectResponse(outcome.address(screen.path), 303)
        # A browser may not follow so long an address, so the form comes back from here with its error.
        query = Query.of(outcome.parameters, screen.parameters)
        return await self._light.run(partial(self._html, screen, query))

    async def export(self, export: Export, format: FileFormat, request: Request) -> ASGIApp:
        return partial(self._send_file, export, format, _query(request, export.parameters))

    async def no_such_address(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        message = "there is nothing at this address" if error.status_code == 404 else "this server is read-only"
        if request.url.path.startswith("/api"):
            return JSONResponse({"error": f"{message}; /api lists what there is"}, error.status_code, error.headers)
        page = self._render("error", request.url.path, Query(), {"error": Problem(errors.sentence(message), [])})
        return HTMLResponse(page, error.status_code, error.headers)

    def _workers_for(self, name: str, query: Query) -> Workers:
        is_heavy = self._answers.is_heavy(name, query.asked) or self._views.map_answers.is_heavy(name, query.asked)
        return self._heavy if is_heavy and not query.problems else self._light

    def _answer(self, answers: Answering, endpoint: Endpoint[Answering], query: Query) -> Response:
        try:
            with collected_notes() as notes:
                body = endpoint.answer(answers, query.checked())
        except WikigraphError as error:
            return errors.as_json(error)
        if isinstance(body, bytes):
            return Response(body, headers=_notes_header(notes), media_type="application/octet-stream")
        if notes and endpoint.has_notes_in_body:
            body = body | {"notes": notes}
        return JSONResponse(body, headers=_notes_header(notes))

    def _html(self, screen: Screen, query: Query, status: int = 200) -> Response:
        # These values are shown even if the question fails.
        form = self._views.form_of_filters(screen.path, query.given) if screen in (LIST_OF_PAGES, MAP) else {}
        try:
            if screen is MAP:
                form |= self._views.frame_of_map()
            with collected_notes() as notes:
                values = screen.values(self._views, query.checked())
        except WikigraphError as error:
            if isinstance(error, MissingPageError) and screen.name == "page":
                return self._html(MISSING_PAGE, query, errors.status_of(error))
            template = screen.name if screen.has_form else "error"
            page = self._render(template, screen.path, query, form | {"error": Problem.of(error, screen.path, query)})
            headers = {"Refresh": errors.RETRY_SECONDS} if isinstance(error, NotYet) else None
            return HTMLResponse(page, errors.status_of(error), headers)
        return HTMLResponse(self._render(screen.name, screen.path, query, form | values | {"notes": notes}), status)

    async def _send_file(
        self, export: Export, format: FileFormat, query: Query, scope: Scope, receive: Receive, send: Send
    ) -> None:
        try:
            async with self._downloads.place():
                file, notes = await self._heavy.run(partial(self._file, export, query))
                name = f"{export.name}-first-{len(file.rows)}-rows" if file.is_cut else export.name
                headers = {"content-disposition": f'attachment; filename="{name}.{format.ending}"'}
                headers |= _notes_header(notes)
                await self._downloads.send(file, format, headers, send, with_body=scope["method"] != "HEAD")
        except WikigraphError as error:
            await errors.as_json(error)(scope, receive, send)

    def _file(self, export: Export, query: Query) -> tuple[ListFile, list[str]]:
        with collected_notes() as notes:
            return export.file(self._exports, query.checked()), notes

    def _render(self, template: str, path: str, query: Query, values: TemplateValues) -> str:
        for_every_template = {
            "here": path,
            "asked": query.asked,
            "typed": query.typed,
            "against": self._against,
            "has_map": self._views.has_map,
            "has_mentions": self._views.has_mentions,
            "mentions_command": self._views.mentions_command,
            "all_columns": self._views.columns.all,
            "likely_score": DEFAULT_MIN_SCORE,
            "most_rows": MOST_IN_A_DOWNLOAD,
            "most_found": MOST_FOUND_IN_A_DOWNLOAD,
            "most_givers": MOST_ROWS,
            "most_related": RELATED_PAGES,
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
    return Response(rendering.static(name), media_type=_STATIC_TYPES.get(PurePosixPath(name).suffix))


async def _list_endpoints(_: Request) -> Response:
    return JSONResponse(
        {
            f"/api/{endpoint.name}": {"gives": inspect.getdoc(endpoint.answer), "parameters": endpoint.parameters}
            for endpoints in (ENDPOINTS, MAP_ENDPOINTS)
            for endpoint in endpoints
        }
    )
