"""What each way of failing looks like: its status, its JSON, and its words on a screen."""

import re
from typing import NamedTuple

from starlette.responses import JSONResponse, Response

from wikigraph.errors import UnknownTitleError, UsageError, WikigraphError
from wikigraph.web.parameters import Asked, Query
from wikigraph.web.rendering import address

RETRY_SECONDS = "2"


class NotYet(WikigraphError):
    """The same request will be answered later."""


class Problem(NamedTuple):
    """A failure on a screen. Each of the `choices` is a text, and the address that it leads to."""

    message: str
    choices: list[tuple[str, str]]

    @staticmethod
    def of(error: WikigraphError, path: str, query: Query) -> "Problem":
        choices = []
        if isinstance(error, UnknownTitleError) and path == "/search":
            choices = [(title, address("/page", title=title)) for title in error.near]
        elif isinstance(error, UnknownTitleError):
            choices = [(title, address(path, _mended(query.asked, error.typed, title))) for title in error.near]
        elif query.problems and query.asked:
            choices = [("Go on without that", address(path, query.asked))]
        return Problem(sentence(str(error)), choices)


def status_of(error: WikigraphError) -> int:
    kinds = {UnknownTitleError: 404, UsageError: 400, NotYet: 503}
    return next((status for kind, status in kinds.items() if isinstance(error, kind)), 500)


def as_json(error: WikigraphError) -> Response:
    near = {"near": error.near} if isinstance(error, UnknownTitleError) else {}
    headers = {"Retry-After": RETRY_SECONDS} if isinstance(error, NotYet) else None
    return JSONResponse({"error": str(error)} | near, status_of(error), headers)


def sentence(message: str) -> str:
    """For people: with the form's words for the library's parameters, and each title set apart from its neighbours."""
    if message == "`depth=` needs `category=`":
        return "Levels of subcategories count from a category, so name one."
    message = message[:1].upper() + message[1:]
    if not message.endswith((".", "?")):
        message += "."
    return re.sub(r"""(?<!\w)('[^']*'|"[^"]*")""", "\u2068\\1\u2069", message)


def _mended(asked: Asked, typed: str, title: str) -> Asked:
    """With the title wherever the typed text stood for one."""
    mended = dict(asked)
    for name, value in asked.items():
        if name != "match" and isinstance(value, tuple):
            mended[name] = tuple(title if each == typed else each for each in value)
        elif value == typed:
            mended[name] = title
    return mended
