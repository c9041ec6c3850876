"""What each way of failing looks like: its status, its JSON, and its words on a screen."""

import re
from typing import Any, NamedTuple

from starlette.responses import JSONResponse, Response

from wikigraph.errors import UnknownTitleError, UsageError, WikigraphError
from wikigraph.web.parameters import REPEATABLE, TITLES, Asked, Query
from wikigraph.web.rendering import address

RETRY_SECONDS = "2"

_QUOTED = re.compile(r"""(?<!\w)('[^']*'|"[^"]*")""")
# Between these two marks, a title in a right-to-left script does not reorder the words around it.
_START_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"


class NotYet(WikigraphError):
    """The same request will be answered later."""


class DepthWithoutCategory(UsageError):
    """Levels of subcategories are asked for, but no category. On a screen, this has the words of the form."""


class WayOn(NamedTuple):
    """A link that is offered after a failure."""

    text: str
    address: str


class Problem(NamedTuple):
    """A failure on a screen."""

    message: str
    choices: list[WayOn]

    @staticmethod
    def of(error: WikigraphError, path: str, query: Query) -> "Problem":
        return Problem(_words_for(error), _ways_on(error, path, query))


def status_of(error: WikigraphError) -> int:
    if isinstance(error, UnknownTitleError):
        return 404
    if isinstance(error, UsageError):
        return 400
    if isinstance(error, NotYet):
        return 503
    return 500


def as_json(error: WikigraphError) -> Response:
    body: dict[str, Any] = {"error": str(error)}
    if isinstance(error, UnknownTitleError):
        body["near"] = error.near
    headers = {"Retry-After": RETRY_SECONDS} if isinstance(error, NotYet) else None
    return JSONResponse(body, status_of(error), headers)


def sentence(message: str) -> str:
    """A message of the library as a sentence for a screen, with each quoted title set apart from its neighbours."""
    message = message[:1].upper() + message[1:]
    if not message.endswith((".", "?")):
        message += "."
    return _QUOTED.sub(rf"{_START_ISOLATE}\1{_END_ISOLATE}", message)


def _words_for(error: WikigraphError) -> str:
    if isinstance(error, DepthWithoutCategory):
        return "Levels of subcategories count from a category, so name one."
    return sentence(str(error))


def _ways_on(error: WikigraphError, path: str, query: Query) -> list[WayOn]:
    if isinstance(error, UnknownTitleError):
        if path == "/search":
            return [WayOn(title, address("/page", title=title)) for title in error.near]
        return [WayOn(title, address(path, _mended(query.asked, error.typed, title))) for title in error.near]
    if query.problems and query.asked:
        return [WayOn("Go on without that", address(path, query.asked))]
    return []


def _mended(asked: Asked, typed: str, title: str) -> Asked:
    """The parameters, with `title` wherever the `typed` text stood for a title."""
    mended = dict(asked)
    for name in asked.keys() & {*TITLES, "category"}:
        if name in REPEATABLE:
            mended[name] = tuple(title if each == typed else each for each in asked[name])
        elif asked[name] == typed:
            mended[name] = title
    return mended
