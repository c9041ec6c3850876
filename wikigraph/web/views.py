"""The explorer's pages. Each method takes a request's parameters, and gives the values for its template."""

from functools import cached_property
from typing import Any

from wikigraph.errors import OldIndexError, UnknownTitleError
from wikigraph.query.alternatives import literal
from wikigraph.query.filters.conditions import conditions_in
from wikigraph.query.map_tiles import PAGES_IN_LEVEL_0
from wikigraph.web import filter_form, pictures
from wikigraph.web.answers import (
    CHAINS,
    CHANGES,
    IN_STORED_ORDER,
    SUGGESTIONS,
    Answers,
    Json,
    paging_of_pages,
    suggest_options,
)
from wikigraph.web.category_search import best_categories
from wikigraph.web.command_lines import command_line
from wikigraph.web.exports import MOST_SUGGESTIONS_IN_A_DOWNLOAD, most_chains_of
from wikigraph.web.filter_kinds import KINDS, parameters_holding
from wikigraph.web.front_page import FrontPage, front_page
from wikigraph.web.map_answers import MOST_LIT, MapAnswers, check_camera
from wikigraph.web.notes import collected_notes, note
from wikigraph.web.page_filters import FILTERS, filters_in
from wikigraph.web.paging import Pager, Paging
from wikigraph.web.parameters import MOST_BYTES, Asked, Parameter, only_one, required
from wikigraph.web.table_columns import PageColumns, SortOrder

TemplateValues = dict[str, Any]

_TOP_PAGES = 30
_AVERAGE_RANK = 1.0
_MOST_FOUND = 50
_MOST_CATEGORIES_FOUND = 8
# A category's view names so many of its parents, and of its subcategories.
_RELATIVES_SHOWN = 40
# A page's view has this many rows in each table, and this many pages on each side of its picture.
_ROWS_SHOWN = 10
_NEIGHBOURS_DRAWN = 8
_SUGGESTIONS_SHOWN = 5
# The empty view of paths offers one from the highest page to the page at this place.
_EXAMPLE_PLACE = 100
_TOPICS_BESIDE_THE_MAP = 40


class Views:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._wiki = answers.wiki
        self.columns = PageColumns(answers.wiki)
        self.map_answers = MapAnswers(answers)
        self.has_map = answers.wiki.has_map
        self.has_mentions = answers.wiki.has_mentions
        # None for an index of a plain graph, which has no text to find mentions in.
        self.mentions_command: str | None = None
        if answers.manifest["rules"]["links"] != "graph":
            self.mentions_command = f"{command_line('mentions', answers.wiki.directory, {}).text} DUMP"

    @cached_property
    def _front_page(self) -> FrontPage:
        return front_page(self._wiki, _TOP_PAGES, threshold=_AVERAGE_RANK)

    def overview(self, _: Asked) -> TemplateValues:
        measuring = command_line("measure", self._wiki.directory, {}).text
        return {"overview": self._front_page, "measuring_bow_tie": f"{measuring} bow-tie"}

    def search(self, asked: Asked) -> TemplateValues:
        if "q" not in asked:
            return {}
        found = self._wiki.search_results(asked["q"], _MOST_FOUND)
        categories = best_categories(self._wiki, asked["q"], _MOST_CATEGORIES_FOUND)
        values = {"found": found, "has_more": found.has_more, "categories": categories, "searched": asked["q"]}
        if len(found.rows) or found.missing:
            return values
        try:
            title, how_it_was_found = self._wiki.resolve(asked["q"])
        except UnknownTitleError:  # The error has near matches, which are worth showing if nothing else was found.
            if categories.total:
                return values
            raise
        note(how_it_was_found)
        return values | {"found": self._wiki.search_results(title, 1), "searched": title}

    def page(self, asked: Asked) -> TemplateValues:
        page = self._answers.page(asked)
        title = page["title"]
        as_filter = literal(title)
        links_in = self._highest(links_to=as_filter)
        links_out = self._highest(links_from=as_filter)
        neighbourhood = pictures.neighbourhood(
            title,
            sources=_titles(links_in[:_NEIGHBOURS_DRAWN]),
            targets=_titles(links_out[:_NEIGHBOURS_DRAWN]),
            linked_both_ways=_titles(self._highest(links_to=as_filter, links_from=as_filter)),
        )
        return {
            "page": page,
            "added_columns": self.columns.added,
            "topics": self.map_answers.topics_of(page["topic"], page["subtopic"]) if self.has_map else [],
            "why": self._wiki.explain(title, _ROWS_SHOWN),
            "related": self._wiki.related(title, _ROWS_SHOWN).to_pylist(),
            "links_in": links_in,
            "links_out": links_out,
            "red_links": self._red_links(page),
            "around": neighbourhood,
            "could_link_to": self._suggested({"from": title}) if self.has_mentions else None,
            "could_be_linked_from": self._suggested_sources(title) if self.has_mentions else None,
        }

    def path(self, asked: Asked) -> TemplateValues:
        if not asked:
            return {"example": self._example_path()}
        if "from" not in asked or "to" not in asked:
            return {}
        found = self._answers.paths(asked)
        return {
            "found": found,
            "picture": pictures.chains_by_step(found["rows"]),
            "pager": _pager(CHAINS, asked, found),
            "most_chains": most_chains_of(found["links"] or 0),
        }

    def pages(self, asked: Asked) -> TemplateValues:
        return {"names": self._answers.filters.true_names(asked)} | self._list_of_pages(asked)

    def map(self, asked: Asked) -> TemplateValues:
        check_camera(asked)
        filters = filters_in(asked)
        if not filters:
            return {}
        names = self._answers.filters.true_names(asked)
        return {"names": names, "lit": self.map_answers.apply_filters(asked), "choice": filters, "most_lit": MOST_LIT}

    def frame_of_map(self) -> TemplateValues:
        """The values for the map's view that no parameter changes."""
        return {
            "topics": self.map_answers.topics({"limit": _TOPICS_BESIDE_THE_MAP}),
            "pages_in_level_0": PAGES_IN_LEVEL_0,
            "filter_names": FILTERS,
            "columns_with_values": self.map_answers.columns_with_values(),
        }

    def topics(self, asked: Asked) -> TemplateValues:
        found = self.map_answers.topics(asked)
        return {
            "found": found,
            "topic": self.map_answers.topic(asked) if "topic" in asked else None,
            "pager": _pager(IN_STORED_ORDER, asked, found),
        }

    def categories(self, asked: Asked) -> TemplateValues:
        found = self._answers.categories(asked)
        return {
            "found": found,
            "pager": _pager(IN_STORED_ORDER, asked, found),
            "command": command_line("categories", self._wiki.directory, self._answers.category_filters(asked)),
        }

    def category(self, asked: Asked) -> TemplateValues:
        typed = required(asked, "name")
        name = self._answers.filters.category_name(typed)
        as_filter = (literal(name),)
        return {
            "category": self._wiki.category(typed),
            "parents": self._answers.categories({"child": as_filter, "limit": _RELATIVES_SHOWN}),
            "subcategories": self._answers.categories({"parent": as_filter, "limit": _RELATIVES_SHOWN}),
        } | self._list_of_pages(asked | {"category": as_filter})

    def missing(self, asked: Asked) -> TemplateValues:
        missing = self._answers.missing(asked)
        try:
            # The whole view says that the page is missing, so the library's note on that would be one too many.
            with collected_notes():
                return {"missing": missing} | self._list_of_pages(asked | {"links_to": (literal(missing["title"]),)})
        except OldIndexError:
            return {"missing": missing}

    def wanted(self, asked: Asked) -> TemplateValues:
        found = self._answers.wanted(asked)
        source = self._wiki.title(only_one(asked, "links_from")) if "links_from" in asked else None
        return {"found": found, "source": source, "pager": _pager(IN_STORED_ORDER, asked, found)}

    def suggestions(self, asked: Asked) -> TemplateValues:
        found = self._answers.suggestions(asked)
        return {
            "found": found,
            "source": self._wiki.title(asked["from"]) if "from" in asked else None,
            "target": self._wiki.title(asked["to"]) if "to" in asked else None,
            "most_suggestions": MOST_SUGGESTIONS_IN_A_DOWNLOAD,
            "pager": _pager(SUGGESTIONS, asked, found),
            "command": command_line("suggest", self._wiki.directory, suggest_options(asked)),
        }

    def changes(self, asked: Asked) -> TemplateValues:
        found = self._answers.changes(asked)
        manifests = self._answers.required_comparison().old.manifest, self._answers.manifest
        are_named = all(about["wiki"] or about["address"] for about in manifests)  # A graph does not name its wiki.
        is_other_wiki = are_named and not found["is_one_wiki"]
        return {"found": found, "other_wiki": is_other_wiki, "pager": _pager(CHANGES, asked, found)}

    def form_of_filters(self, path: str, given: list[Parameter]) -> TemplateValues:
        """The values for the form in the view at `path`, which is shown even if its filters fail."""
        has_categories = bool(self._answers.manifest["totals"]["categories"])
        other_wikis = list(self._answers.filters.other_wikis)
        lacks = {"category": not has_categories, "missing_in": not other_wikis}
        return {
            "fields": filter_form.fields_of(given, has_categories=has_categories),
            "kinds": [kind for kind in KINDS if not lacks.get(kind.parameter)],
            "other_wikis": other_wikis,
            "operators": filter_form.OPERATORS,
            "form_path": path + filter_form.FORM_ENDING,
            "most_bytes": MOST_BYTES,
        }

    def _list_of_pages(self, asked: Asked) -> TemplateValues:
        """The values for the macro `page_list`. `choice` has the parameters that give the same rows at /pages."""
        sorting = self._sort_order(asked)
        columns = self.columns.shown(asked.get("columns", ()), also=[sorting.column, *self._tested_columns(asked)])
        names = ",".join(column.name for column in columns)
        found = self._answers.pages(asked | {"columns": (names,)})
        layout = {name: asked[name] for name in ("sort", "reverse") if name in asked} | {"columns": names}
        return {
            "found": found,
            "best_sources": self._best_sources(found["rows"]) if "orphans" in asked and self.has_mentions else None,
            "columns": columns,
            "sorting": sorting,
            "pager": _pager(paging_of_pages(asked), asked, found),
            "choice": filters_in(asked) | layout,
            "command": command_line("pages", self._wiki.directory, self._answers.filters.for_index(asked) | layout),
        }

    def _suggested(self, asked: Asked) -> Json:
        return self._answers.suggestions(asked | {"limit": _SUGGESTIONS_SHOWN})

    def _suggested_sources(self, title: str) -> Json:
        """A page with no likely source is shown its best ones all the same, since an orphan needs some."""
        likely = self._suggested({"to": title})
        if likely["total"]:
            return likely | {"is_unlikely": False}
        return self._suggested({"to": title, "unlikely": True}) | {"is_unlikely": True}

    def _best_sources(self, pages: list[Json]) -> dict[str, Json]:
        """The best suggestion for each of the pages that has any, by the page's title."""
        titles = [page["title"] for page in pages if "title" in page]
        found = (self._answers.suggestions({"to": title, "unlikely": True, "limit": 1}) for title in titles)
        return {row["target"]: row for each in found for row in each["rows"]}

    def _tested_columns(self, asked: Asked) -> list[str]:
        values = [value for name in parameters_holding("condition") for value in asked.get(name, ())]
        tested = [condition.column for value in values for condition in conditions_in(value)]
        return self.columns.names_in(tested) if tested else []

    def _red_links(self, page: Json) -> Json | None:
        """The first of the missing pages that a page links to; None if the index did not keep them."""
        if not page["red_links"]:
            return {"total": 0, "rows": []}
        try:
            return self._answers.wanted({"links_from": (page["title"],), "limit": _ROWS_SHOWN})
        except OldIndexError:
            return None

    def _highest(self, **filters: Any) -> list[Json]:
        rows: list[Json] = self._wiki.select(columns="title,rank", limit=_ROWS_SHOWN, **filters).to_pylist()
        return rows

    def _example_path(self) -> Asked | None:
        top = self._wiki.select(columns="title", limit=_EXAMPLE_PLACE)["title"].to_pylist()
        return {"from": top[0], "to": top[-1]} if len(top) > 1 else None

    def _sort_order(self, asked: Asked) -> SortOrder:
        column = self.columns.names_in([asked.get("sort", "rank")])[0]
        ascends = self._wiki.sorts_upwards(column)
        if "reverse" in asked:
            ascends = not ascends
        return SortOrder(column, "ascending" if ascends else "descending")


def _titles(rows: list[Json]) -> list[str]:
    return [row["title"] for row in rows]


def _pager(paging: Paging, asked: Asked, found: Json) -> Pager:
    return Pager(paging, offset=paging.offset(asked), shown=len(found["rows"]), total=found["total"])
