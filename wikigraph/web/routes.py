"""The explorer's addresses, and what each way of failing looks like at them."""

import inspect
import os
import re
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from wikigraph.display import rendering
from wikigraph.engine.result import TableResult
from wikigraph.errors import UnknownTitleError, UsageError, WikigraphError
from wikigraph.web.answers import FILTERS, STEP, Answers, Asked, NotYet
from wikigraph.web.parameters import parsed
from wikigraph.web.views import Views

# What a spreadsheet holds, about.
_MOST_IN_A_DOWNLOAD = 1_000_000
_LISTS = {"pages": [*FILTERS, "sort", "reverse"], "wanted": [], "changes": ["only"]}
_API = {
    "about": [],
    "search": ["q", "limit"],
    "page": ["title"],
    "explain": ["title", "limit"],
    "related": ["title", "limit"],
    "paths": ["from", "to", "limit", "offset"],
    **{name: [*known, *["columns"] * (name == "pages"), "limit", "offset"] for name, known in _LISTS.items()},
}
_VIEWS = {"overview": [], "search": ["q"], "page": ["title"], "path": ["from", "to", "offset"]}
_VIEWS |= {name: [*known, "offset"] for name, known in _LISTS.items()}
# These show a failure beside their form, where it can be mended.
_WITH_A_FORM = "search", "path", "pages", "changes"
_STATIC = {
    "style.css": "text/css",
    "app.js": "text/javascript",
    "ring.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}


def application(answers: Answers, views: Views) -> Starlette:
    site = _Site(answers, views)
    routes = [Route("/" + name * (name != "overview"), partial(site.view, name)) for name in _VIEWS]
    routes += [Route(f"/api/{name}", partial(site.answer, name)) for name in _API]
    routes += [Route(f"/{name}.csv", partial(site.download, name)) for name in _LISTS]
    routes += [Route(f"/static/{name}", partial(_static, name)) for name in _STATIC]
    return Starlette(
        routes=[*routes, Route("/api", _api_index)], exception_handlers={HTTPException: site.no_such_address}
    )


class _Site:
    def __init__(self, answers: Answers, views: Views) -> None:
        self._answers, self._views = answers, views
        self._against = None
        if answers.old is not None:
            old = answers.old.manifest
            self._against = ", ".join(
                filter(None, (os.path.basename(answers.old._store.name.rstrip("/")), old["wiki"], old["date"]))
            )

    def answer(self, name: str, request: Request) -> Response:
        try:
            return JSONResponse(getattr(self._answers, name)(parsed(request.query_params.multi_items(), _API[name])))
        except WikigraphError as error:
            return _as_json(error)

    def download(self, name: str, request: Request) -> Response:
        from wikigraph.engine.printers.rows import CsvPrinter  # Arrow's functions take a while to import.

        try:
            asked = parsed(request.query_params.multi_items(), _LISTS[name])
            table = getattr(self._answers, f"{name}_table")(asked, _MOST_IN_A_DOWNLOAD)
        except WikigraphError as error:
            return _as_json(error)
        pieces = CsvPrinter(table.column_names).document(TableResult(table).tables())
        headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
        return StreamingResponse(map(bytes, pieces), media_type="text/csv", headers=headers)

    def view(self, name: str, request: Request) -> Response:
        asked: Asked = {}
        try:
            given = (
                pair for pair in request.query_params.multi_items() if not pair[0].startswith("utm_")
            )  # Mail adds these.
            asked = parsed(given, _VIEWS[name])
            return self._html(name, request, asked, getattr(self._views, name)(asked))
        except WikigraphError as error:
            values = {"error": {"message": _sentence(str(error)), "near": _mended(request.url.path, asked, error)}}
            response = self._html(name if name in _WITH_A_FORM else "error", request, asked, values, _status(error))
            if isinstance(error, NotYet):
                response.headers["Refresh"] = "2"
            return response

    def no_such_address(self, request: Request, error: Any) -> Response:
        message = "there is nothing at this address" if error.status_code == 404 else "this server is read-only"
        if request.url.path.startswith("/api"):
            return JSONResponse({"error": f"{message}; /api lists what there is"}, error.status_code, error.headers)
        response = self._html(
            "error", request, {}, {"error": {"message": _sentence(message), "near": []}}, error.status_code
        )
        response.headers.update(error.headers or {})
        return response

    def _html(self, name: str, request: Request, asked: Asked, values: dict[str, Any], status: int = 200) -> Response:
        common = {"here": request.url.path, "asked": asked, "against": self._against, "step": STEP}
        common |= {"most_rows": _MOST_IN_A_DOWNLOAD, "error": None, "found": None, "rows": None}
        return HTMLResponse(rendering.render(f"{name}.html", self._answers.manifest, **common | values), status)


def _status(error: WikigraphError) -> int:
    kinds = {UnknownTitleError: 404, UsageError: 400, NotYet: 503}
    return next((status for kind, status in kinds.items() if isinstance(error, kind)), 500)


def _as_json(error: WikigraphError) -> Response:
    near = {"near": error.near} if isinstance(error, UnknownTitleError) else {}
    return JSONResponse(
        {"error": str(error)} | near, _status(error), {"Retry-After": "2"} if isinstance(error, NotYet) else None
    )


def _sentence(message: str) -> str:
    """For people: with the form's words for the library's parameters, and each title set apart from its neighbours."""
    if message == "`depth=` needs `category=`":
        return "Levels of subcategories count from a category, so name one."
    message = re.sub(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""", "\u2068\\1\u2069", message)
    return message[:1].upper() + message[1:] + "." * (message[-1] not in ".?")


def _mended(path: str, asked: Asked, error: WikigraphError) -> list[tuple[str, str]]:
    """Each near match, and the address with that in place of what was typed."""
    if not isinstance(error, UnknownTitleError):
        return []
    wrong = [name for name, value in asked.items() if value == error.typed and name != "match"]
    return [(title, rendering.address(path, asked, dict.fromkeys(wrong, title))) for title in error.near]


def _static(name: str, _: Request) -> Response:
    return Response(rendering.static(name), media_type=_STATIC[name])


def _api_index(_: Request) -> Response:
    described = {
        name: {"gives": inspect.getdoc(getattr(Answers, name)), "parameters": known} for name, known in _API.items()
    }
    return JSONResponse({f"/api/{name}": about for name, about in described.items()})
