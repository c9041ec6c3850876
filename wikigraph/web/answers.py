"""The JSON API and the downloads. Each method takes a request's parameters, and asks the Index.

The docstring of each method that gives an `Answer` is served at /api.
"""

import math
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple

from wikigraph.api.index import Index
from wikigraph.errors import UsageError
from wikigraph.query.lazy_rows import LazyRows
from wikigraph.web.changes import BackgroundComparison
from wikigraph.web.downloads import MOST_IN_A_DOWNLOAD, CsvFile
from wikigraph.web.errors import DepthWithoutCategory
from wikigraph.web.paging import Paging
from wikigraph.web.parameters import Asked, required

Json = dict[str, Any]

FILTERS = ["match", "category", "depth", "links_to", "links_from", "orphans", "dead_ends"]
IN_STORED_ORDER = Paging(step=50)
# Deeper down, rows in another order than that of rank would need a whole sort, and chains a long walk.
SORTED = Paging(step=50, deepest=100_000, command="wikigraph pages")
CHANGES = Paging(step=50, deepest=100_000, command="wikigraph compare")
CHAINS = Paging(step=20, deepest=10_000, command="wikigraph path --all")
_MOST_LINKS_SEARCHED = 30_000_000
_MOST_TITLES_IN_CHAINS = 100_000
_COUNTS_REMEMBERED = 256


class Answer(NamedTuple):
    """`notes` say which redirects or loose spellings were followed.

    They are kept apart from the `body`, whose keys can be those of a user's columns.
    """

    body: Json
    notes: tuple[str, ...] = ()


class ResolvedFilters(NamedTuple):
    """Filters that name each page and category by its true title, and the notes on how those were found."""

    filters: Asked
    notes: tuple[str, ...]


def paging_of_pages(asked: Asked) -> Paging:
    return IN_STORED_ORDER if asked.get("sort", "rank") in ("rank", "place") else SORTED


def is_heavy(name: str, asked: Asked) -> bool:
    """Whether the work for the answer, or the view, of that name grows with the whole index."""
    if name in ("path", "paths"):
        return "from" in asked and "to" in asked
    if name == "pages":
        is_scan = any(each in asked for each in ("match", "orphans", "dead_ends", "depth"))
        return is_scan or paging_of_pages(asked) is SORTED
    return name == "changes"


class Answers:
    """Threads may share this. A typed title is resolved first, so that its note goes to the client and not the log."""

    def __init__(self, wiki: Index, comparison: BackgroundComparison | None) -> None:
        self.wiki = wiki
        self.comparison = comparison
        self.manifest = wiki.manifest
        self._count = lru_cache(_COUNTS_REMEMBERED)(wiki.count)

    def about(self, _: Asked) -> Answer:
        """The manifest: the wiki, its dump, the rules and the totals."""
        return Answer(self.manifest)

    def search(self, asked: Asked) -> Answer:
        """Pages by their names: the name q, then its whole words, then names that start so."""
        results = self.wiki.search_results(required(asked, "q"), asked.get("limit", 10))
        missing = None
        if results.missing is not None:
            missing = {"title": results.missing.title, "links_in": results.missing.links}
        rows = results.rows.select(["title", "rank", "place", "redirect"]).to_pylist()
        return Answer({"rows": rows, "more": results.has_more, "guessed": results.are_guesses, "missing": missing})

    def page(self, asked: Asked) -> Answer:
        """One row of the page table."""
        title, note = self.wiki.resolve(required(asked, "title"))
        return Answer(_finite(self.wiki.page(title)), _distinct_notes([note]))

    def explain(self, asked: Asked) -> Answer:
        """A page's rank, and the pages that give it the most."""
        title, note = self.wiki.resolve(required(asked, "title"))
        explanation = self.wiki.explain(title, asked.get("limit", 10))
        body = asdict(explanation)
        body["contributions"] = [each._asdict() for each in explanation.contributions]
        return Answer(body, _distinct_notes([note]))

    def related(self, asked: Asked) -> Answer:
        """The pages most like this one."""
        title, note = self.wiki.resolve(required(asked, "title"))
        rows = self.wiki.related(title, asked.get("limit", 20))
        return Answer({"rows": rows.to_pylist()}, _distinct_notes([note]))

    def paths(self, asked: Asked) -> Answer:
        """The shortest chains from one page to another, their total, and how many links each has."""
        offset = CHAINS.offset(asked)
        origin, origin_note = self.wiki.resolve(required(asked, "from"))
        goal, goal_note = self.wiki.resolve(required(asked, "to"))
        paths = self.wiki.shortest_paths(origin, goal, most_links=_MOST_LINKS_SEARCHED)
        body: Json = {"from": origin, "to": goal, "total": paths.count(), "links": paths.links}
        if paths.links is None:
            body["rows"] = []
            body["causes"] = paths.why_none()
        else:
            most_chains = _MOST_TITLES_IN_CHAINS // (paths.links + 1)
            limit = min(asked.get("limit", CHAINS.step), most_chains)
            body["rows"] = list(paths.chains(limit, offset=offset))
        return Answer(body, _distinct_notes([origin_note, goal_note]))

    def pages(self, asked: Asked) -> Answer:
        """Rows of the page table, filtered and sorted as by the command `pages`, and their total."""
        paging = paging_of_pages(asked)
        offset = paging.offset(asked)
        filters, notes = self.resolve_filters(asked)
        table = self.wiki.select(
            columns=asked.get("columns"),
            sort=asked.get("sort", "rank"),
            reverse="reverse" in asked,
            limit=asked.get("limit", paging.step),
            offset=offset,
            **filters,
        )
        rows = [_finite(row) for row in table.to_pylist()]
        return Answer({"total": self._count(**filters), "rows": rows}, notes)

    def wanted(self, asked: Asked) -> Answer:
        """Missing pages, the most linked first."""
        rows = self.wiki.wanted(asked.get("limit", IN_STORED_ORDER.step), offset=IN_STORED_ORDER.offset(asked))
        return Answer({"total": self.manifest["totals"]["wanted"], "rows": rows.to_pylist()})

    def changes(self, asked: Asked) -> Answer:
        """Who rose, fell, came and went since the index of --against; or, with only, one of those."""
        only = _kind_of_change(asked)
        offset = CHANGES.offset(asked)
        comparison, tau = self.required_comparison().result()
        stop = offset + asked.get("limit", CHANGES.step)
        rows = comparison.table(stop, only, old_titles=True).slice(offset)
        body = {
            "matched_by": comparison.matched_by,
            "is_one_wiki": comparison.is_one_wiki,
            "shared": comparison.shared,
            "came": comparison.came,
            "went": comparison.went,
            "top": comparison.top,
            "top_overlap": comparison.top_overlap,
            "tau": None if math.isnan(tau) else tau,
            "total": comparison.count(only),
            "rows": rows.to_pylist(),
        }
        return Answer(body)

    def pages_csv(self, asked: Asked) -> CsvFile:
        filters, notes = self.resolve_filters(asked)
        rows = self.wiki.select_lazily(
            sort=asked.get("sort", "rank"), reverse="reverse" in asked, limit=MOST_IN_A_DOWNLOAD, **filters
        )
        return CsvFile(rows, notes)

    def wanted_csv(self, _: Asked) -> CsvFile:
        return CsvFile(LazyRows.of(self.wiki.wanted(MOST_IN_A_DOWNLOAD)))

    def changes_csv(self, asked: Asked) -> CsvFile:
        only = _kind_of_change(asked)
        return CsvFile(LazyRows.of(self.required_comparison().table_to_download(only)))

    def resolve_filters(self, asked: Asked) -> ResolvedFilters:
        filters = {name: asked[name] for name in FILTERS if name in asked}
        resolvers = {
            "category": self.wiki.resolve_category,
            "links_to": self.wiki.resolve,
            "links_from": self.wiki.resolve,
        }
        notes = []
        for name, resolve in resolvers.items():
            if name in filters:
                resolved = [resolve(typed) for typed in filters[name]]
                filters[name] = tuple(title for title, _ in resolved)
                notes += [note for _, note in resolved]
        if filters.get("depth") and "category" not in filters:
            raise DepthWithoutCategory("`depth=` needs `category=`")
        return ResolvedFilters(filters, _distinct_notes(notes))

    def required_comparison(self) -> BackgroundComparison:
        if self.comparison is None:
            raise UsageError("there is nothing to compare with. Start `wikigraph explore` with --against OLD_INDEX.")
        return self.comparison


def _distinct_notes(notes: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(note for note in notes if note))


def _finite(row: Json) -> Json:
    """An added column can hold NaN or infinity. JSON has neither, so they become null, as in the format jsonl."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value for name, value in row.items()
    }


def _kind_of_change(asked: Asked) -> str | None:
    only: str | None = asked.get("only")
    if only not in (None, "rose", "fell", "came", "went"):
        raise UsageError("only must be rose, fell, came or went")
    return only
