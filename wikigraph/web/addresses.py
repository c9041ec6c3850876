"""The explorer's addresses: what answers at each, and which parameters it takes."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from wikigraph.web.answers import Answers, Json
from wikigraph.web.exports import Exports, ListFile
from wikigraph.web.map_answers import MapAnswers
from wikigraph.web.page_filters import FILTERS
from wikigraph.web.parameters import Asked
from wikigraph.web.views import TemplateValues, Views

Answering = TypeVar("Answering", Answers, MapAnswers)


class Endpoint(NamedTuple, Generic[Answering]):
    """JSON at /api/NAME, or bytes for the many dots of the map."""

    name: str
    answer: Callable[[Answering, Asked], Json | bytes]
    parameters: list[str]
    # An answer that holds the page table as it is has its notes only in a header, as a file has.
    has_notes_in_body: bool = True


class Screen(NamedTuple):
    """A view, whose template is NAME.html."""

    name: str
    path: str
    values: Callable[[Views, Asked], TemplateValues]
    parameters: list[str]
    # A view with a form shows a failure beside it, where it can be mended.
    has_form: bool = False


class Export(NamedTuple):
    """A list as a file at /NAME.csv, and likewise in the other formats."""

    name: str
    file: Callable[[Exports, Asked], ListFile]
    parameters: list[str]


_LAYOUT_OF_PAGES = ["sort", "reverse", "columns"]
_CHOICE_OF_PAGES = [*FILTERS, *_LAYOUT_OF_PAGES]
_CHOICE_OF_CATEGORIES = ["q", "match", "parent", "depth", "child"]
_CHOICE_OF_SUGGESTIONS = ["from", "to", "orphans", "unlikely"]
_SLICE = ["limit", "offset"]
_PAGING = ["offset", "page"]
_TILE = ["z", "x", "y"]
# What the map's script keeps in the address.
_STATE_OF_MAP = ["at", "colour", "title", "topic", "subtopic", "from", "to"]

ENDPOINTS = [
    Endpoint("about", Answers.about, []),
    Endpoint("search", Answers.search, ["q", "limit"]),
    Endpoint("page", Answers.page, ["title"], has_notes_in_body=False),
    Endpoint("explain", Answers.explain, ["title", "limit"]),
    Endpoint("related", Answers.related, ["title", "limit"]),
    Endpoint("paths", Answers.paths, ["from", "to", *_SLICE]),
    Endpoint("pages", Answers.pages, [*_CHOICE_OF_PAGES, *_SLICE], has_notes_in_body=False),
    Endpoint("categories", Answers.categories, [*_CHOICE_OF_CATEGORIES, *_SLICE]),
    Endpoint("search_categories", Answers.search_categories, ["q", "limit"]),
    Endpoint("wanted", Answers.wanted, ["links_from", *_SLICE]),
    Endpoint("suggestions", Answers.suggestions, [*_CHOICE_OF_SUGGESTIONS, *_SLICE]),
    Endpoint("missing", Answers.missing, ["title"]),
    Endpoint("changes", Answers.changes, ["only", *_SLICE]),
]
MAP_ENDPOINTS = [
    Endpoint("topics", MapAnswers.topics, ["topic", *_SLICE]),
    Endpoint("map_topic", MapAnswers.topic, ["topic", "subtopic"]),
    Endpoint("map_page", MapAnswers.page, ["title"]),
    Endpoint("map_path", MapAnswers.path, ["from", "to"]),
    Endpoint("map_key", MapAnswers.key, ["colour"]),
    Endpoint("map_names", MapAnswers.names, _TILE),
    Endpoint("map_titles", MapAnswers.titles, ["rows"]),
    Endpoint("map_tile", MapAnswers.tile, [*_TILE, "colour", *FILTERS]),
    Endpoint("map_lit", MapAnswers.lit, ["colour", *FILTERS]),
    Endpoint("map_sample", MapAnswers.sample, []),
]
MAP = Screen("map", "/map", Views.map, [*_STATE_OF_MAP, *FILTERS], has_form=True)
LIST_OF_PAGES = Screen("pages", "/pages", Views.pages, [*_CHOICE_OF_PAGES, *_PAGING], has_form=True)
MISSING_PAGE = Screen("missing", "/missing", Views.missing, ["title", *_LAYOUT_OF_PAGES, *_PAGING])
SCREENS = [
    Screen("overview", "/", Views.overview, []),
    Screen("search", "/search", Views.search, ["q"], has_form=True),
    Screen("page", "/page", Views.page, ["title"]),
    Screen("path", "/path", Views.path, ["from", "to", *_PAGING], has_form=True),
    LIST_OF_PAGES,
    MAP,
    Screen("topics", "/topics", Views.topics, ["topic", *_PAGING]),
    Screen("categories", "/categories", Views.categories, [*_CHOICE_OF_CATEGORIES, *_PAGING], has_form=True),
    Screen("category", "/category", Views.category, ["name", *_LAYOUT_OF_PAGES, *_PAGING]),
    Screen("wanted", "/wanted", Views.wanted, ["links_from", *_PAGING]),
    MISSING_PAGE,
    Screen("suggestions", "/suggestions", Views.suggestions, [*_CHOICE_OF_SUGGESTIONS, *_PAGING]),
    Screen("changes", "/changes", Views.changes, ["only", *_PAGING], has_form=True),
]
EXPORTS = [
    Export("pages", Exports.pages, _CHOICE_OF_PAGES),
    Export("categories", Exports.categories, _CHOICE_OF_CATEGORIES),
    Export("topics", Exports.topics, ["topic"]),
    Export("wanted", Exports.wanted, ["links_from"]),
    Export("suggestions", Exports.suggestions, _CHOICE_OF_SUGGESTIONS),
    Export("changes", Exports.changes, ["only", "old_titles"]),
    Export("search", Exports.search, ["q"]),
    Export("related", Exports.related, ["title", "limit"]),
    Export("explain", Exports.explain, ["title", "limit"]),
    Export("path", Exports.paths, ["from", "to"]),
]
