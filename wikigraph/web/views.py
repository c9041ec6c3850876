"""The explorer's pages. Each method takes a request's parameters, and gives the values for its template."""

from functools import cached_property
from typing import Any

from wikigraph.web import pictures
from wikigraph.web.answers import CHAINS, CHANGES, IN_STORED_ORDER, Answers, Json, paging_of_pages
from wikigraph.web.front_page import FrontPage, front_page
from wikigraph.web.paging import Pager, Paging
from wikigraph.web.parameters import Asked
from wikigraph.web.table_columns import SortOrder, page_columns

TemplateValues = dict[str, Any]

_TOP_PAGES = 30
_AVERAGE_RANK = 1.0
_MOST_FOUND = 50
# A page's view has this many rows in each table, and this many pages on each side of its picture.
_ROWS_SHOWN = 10
_NEIGHBOURS_DRAWN = 8
# The empty view of paths offers one from the highest page to the page at this place.
_EXAMPLE_PLACE = 100


class Views:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._wiki = answers.wiki
        self._columns = page_columns(answers.wiki)

    @cached_property
    def _front_page(self) -> FrontPage:
        return front_page(self._wiki, _TOP_PAGES, threshold=_AVERAGE_RANK)

    def overview(self, _: Asked) -> TemplateValues:
        return {"overview": self._front_page}

    def search(self, asked: Asked) -> TemplateValues:
        if "q" not in asked:
            return {}
        found = self._wiki.search_results(asked["q"], _MOST_FOUND)
        if len(found.rows):
            return {"found": found, "has_more": found.has_more}
        title, note = self._wiki.resolve(asked["q"])  # If this finds no page either, its error has near matches.
        found = self._wiki.search_results(title, 1)
        return {"found": found, "has_more": False, "notes": [note] if note else []}

    def page(self, asked: Asked) -> TemplateValues:
        page, notes = self._answers.page(asked)
        title = page["title"]
        links_in = self._highest(links_to=title)
        links_out = self._highest(links_from=title)
        neighbourhood = pictures.neighbourhood(
            title,
            sources=_titles(links_in[:_NEIGHBOURS_DRAWN]),
            targets=_titles(links_out[:_NEIGHBOURS_DRAWN]),
            linked_both_ways=_titles(self._highest(links_to=title, links_from=title)),
        )
        return {
            "page": page,
            "notes": notes,
            "added_columns": [column for column in self._columns if column.is_added],
            "why": self._wiki.explain(title, _ROWS_SHOWN),
            "related": self._wiki.related(title, _ROWS_SHOWN).to_pylist(),
            "links_in": links_in,
            "links_out": links_out,
            "around": neighbourhood,
        }

    def path(self, asked: Asked) -> TemplateValues:
        if not asked:
            return {"example": self._example_path()}
        if "from" not in asked or "to" not in asked:
            return {}
        found, notes = self._answers.paths(asked)
        picture = pictures.chains_by_step(found["rows"])
        return {"found": found, "notes": notes, "picture": picture, "pager": _pager(CHAINS, asked, found)}

    def pages(self, asked: Asked) -> TemplateValues:
        filters, notes = self._answers.resolve_filters(asked)
        names = [column.name for column in self._columns]
        found = self._answers.pages(asked | filters | {"columns": names}).body
        return {
            "found": found,
            "notes": notes,
            "filters": filters,
            "columns": self._columns,
            "sorting": self._sort_order(asked),
            "pager": _pager(paging_of_pages(asked), asked, found),
        }

    def wanted(self, asked: Asked) -> TemplateValues:
        found = self._answers.wanted(asked).body
        return {"found": found, "pager": _pager(IN_STORED_ORDER, asked, found)}

    def changes(self, asked: Asked) -> TemplateValues:
        found = self._answers.changes(asked).body
        manifests = self._answers.required_comparison().old.manifest, self._answers.manifest
        are_named = all(about["wiki"] or about["address"] for about in manifests)  # A graph does not name its wiki.
        is_other_wiki = are_named and not found["is_one_wiki"]
        return {"found": found, "other_wiki": is_other_wiki, "pager": _pager(CHANGES, asked, found)}

    def _highest(self, **filters: Any) -> list[Json]:
        rows: list[Json] = self._wiki.select(columns="title,rank", limit=_ROWS_SHOWN, **filters).to_pylist()
        return rows

    def _example_path(self) -> Asked | None:
        top = self._wiki.select(columns="title", limit=_EXAMPLE_PLACE)["title"].to_pylist()
        return {"from": top[0], "to": top[-1]} if len(top) > 1 else None

    def _sort_order(self, asked: Asked) -> SortOrder:
        column = asked.get("sort", "rank")
        ascends = self._wiki.sorts_upwards(column)
        if "reverse" in asked:
            ascends = not ascends
        return SortOrder(column, "ascending" if ascends else "descending")


def _titles(rows: list[Json]) -> list[str]:
    return [row["title"] for row in rows]


def _pager(paging: Paging, asked: Asked, found: Json) -> Pager:
    return Pager(paging, offset=paging.offset(asked), shown=len(found["rows"]), total=found["total"])
