"""What each way of failing looks like: its status, its JSON, and its words on a screen."""

import re
from typing import Any, NamedTuple

from starlette.responses import JSONResponse, Response

from wikigraph.errors import (
    MissingPageError,
    NoMapError,
    NoMentionsError,
    OldIndexError,
    UnknownTitleError,
    UsageError,
    WikigraphError,
)
from wikigraph.query.alternatives import alternatives_in, literal
from wikigraph.web.filter_kinds import KIND_OF, label_of, parameters_holding
from wikigraph.web.parameters import REPEATABLE, TITLES, Asked, Query
from wikigraph.web.rendering import address

RETRY_SECONDS = "2"

_QUOTED = re.compile(r"""(?<!\w)('[^']*'|"[^"]*")""")
# How the library names an option in a message.
_OPTION = re.compile(r"`(?P<name>[a-z_]+?)_?=`")
_COMMAND = re.compile(r"`((?:wikigraph |download)[^`]*)`")
_NAMING_PARAMETERS = {*TITLES, *parameters_holding("category"), "name", "parent", "child"}
# Between these two marks, a title in a right-to-left script does not reorder the words around it.
_START_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"


class NotYet(WikigraphError):
    """The same request will be answered later."""


class DepthWithoutCategory(UsageError):
    """Levels of subcategories are asked for, but no category. On a screen, this has the words of the form."""


class PageExists(UnknownTitleError):
    """A missing page is asked for, but the title leads to the page in `near`."""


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
    if isinstance(error, OldIndexError | NoMapError | NoMentionsError):
        return 409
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
    message = _OPTION.sub(_in_the_forms_words, message)
    message = _COMMAND.sub(r"“\1”", message)
    message = message[:1].upper() + message[1:]
    if not message.endswith((".", "?")):
        message += "."
    return _QUOTED.sub(rf"{_START_ISOLATE}\1{_END_ISOLATE}", message)


def _in_the_forms_words(option: re.Match[str]) -> str:
    name = option["name"]
    if name in KIND_OF:
        return f"the filter “{label_of(name)}”"
    return "--disambiguation" if name == "disambiguation" else option.group()


def _words_for(error: WikigraphError) -> str:
    if isinstance(error, DepthWithoutCategory):
        return "Levels of subcategories count from a category, so name one."
    return sentence(str(error))


def _ways_on(error: WikigraphError, path: str, query: Query) -> list[WayOn]:
    if isinstance(error, UnknownTitleError):
        if path == "/search" or isinstance(error, PageExists):
            return [WayOn(title, address("/page", title=title)) for title in error.near]
        ways = [WayOn(title, address(path, _mended(query.asked, error.typed, title))) for title in error.near]
        if isinstance(error, MissingPageError):
            ways.append(WayOn(f"Who links to {error.title}", address("/missing", title=error.title)))
        return ways
    if query.problems and query.asked:
        return [WayOn("Go on without that", address(path, query.asked))]
    return []


def _mended(asked: Asked, typed: str, title: str) -> Asked:
    """The parameters, with `title` wherever the `typed` text stood for a title."""
    mended = dict(asked)
    for name in asked.keys() & _NAMING_PARAMETERS:
        if name in REPEATABLE:
            mended[name] = tuple(_mended_value(value, typed, title) for value in asked[name])
        elif _stands_for(asked[name], typed):
            mended[name] = title
    return mended


def _mended_value(value: str, typed: str, title: str) -> str:
    try:
        alternatives = alternatives_in(value)
    except UsageError:  # The next request will say what is wrong with it.
        return value
    return "|".join(literal(title if _stands_for(each, typed) else each) for each in alternatives)


def _stands_for(text: str, typed: str) -> bool:
    """An error names a category without the prefix of its namespace."""
    _prefix, _colon, name = text.partition(":")
    return typed in (text, name.strip())
