"""The JSON API. Each method takes a request's parameters, and asks the Index.

The docstring of each method that `addresses` names is served at /api.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from wikigraph.api.index import Index
from wikigraph.errors import MissingPageError, UsageError, quoted
from wikigraph.query.paths import ShortestPaths
from wikigraph.web.category_search import best_categories, texts_to_match
from wikigraph.web.changes import BackgroundComparison
from wikigraph.web.errors import PageExists
from wikigraph.web.notes import note
from wikigraph.web.page_filters import PageFilters, are_quick
from wikigraph.web.paging import Paging
from wikigraph.web.parameters import Asked, only_one, required

Json = dict[str, Any]

IN_STORED_ORDER = Paging(step=50)
# Deeper down, rows in another order than that of rank would need a whole sort, and chains a long walk.
SORTED = Paging(step=50, deepest=100_000, command="wikigraph pages")
CHANGES = Paging(step=50, deepest=100_000, command="wikigraph compare")
CHAINS = Paging(step=20, deepest=10_000, command="wikigraph path --all")
SUGGESTIONS = Paging(step=50, deepest=10_000, command="wikigraph suggest")
RELATED_PAGES = 20
_MOST_LINKS_SEARCHED = 30_000_000
MOST_TITLES_IN_CHAINS = 100_000
_COUNTS_REMEMBERED = 256
# A scan of no more categories than this is as quick as other light work.
_FEW_CATEGORIES = 1 << 17


def paging_of_pages(asked: Asked) -> Paging:
    return IN_STORED_ORDER if asked.get("sort", "rank") in ("rank", "place") else SORTED


def most_chains_of(links: int) -> int:
    """How many chains of so many links an answer or a file may have. Each has one more title than it has links."""
    return MOST_TITLES_IN_CHAINS // (links + 1)


class Answers:
    """Threads may share this. `others` are the indexes that the filter `missing_in` may name."""

    def __init__(self, wiki: Index, comparison: BackgroundComparison | None, others: Sequence[Index] = ()) -> None:
        self.wiki = wiki
        self.comparison = comparison
        self.manifest = wiki.manifest
        self.filters = PageFilters(wiki, others)
        self._count = lru_cache(_COUNTS_REMEMBERED)(wiki.count)

    def is_heavy(self, name: str, asked: Asked) -> bool:
        """Whether the work for the answer, or the view, of that name grows with the whole index."""
        if name in ("path", "paths"):
            return "from" in asked and "to" in asked
        if name in ("pages", "category", "missing"):
            return not are_quick(asked) or paging_of_pages(asked) is SORTED
        if name in ("categories", "search_categories"):
            return bool(self.manifest["totals"]["categories"] > _FEW_CATEGORIES)
        if name == "suggestions":
            return "from" not in asked and "to" not in asked
        return name == "changes"

    def about(self, _: Asked) -> Json:
        """The manifest: the wiki, its dump, the rules and the totals."""
        return self.manifest

    def search(self, asked: Asked) -> Json:
        """Pages by their names: the name q, then its whole words, then names that start so."""
        results = self.wiki.search_results(required(asked, "q"), asked.get("limit", 10))
        missing = None
        if results.missing is not None:
            missing = {"title": results.missing.title, "links_in": results.missing.links}
        rows = results.rows.select(["title", "rank", "place", "redirect"]).to_pylist()
        return {"rows": rows, "more": results.has_more, "guessed": results.are_guesses, "missing": missing}

    def page(self, asked: Asked) -> Json:
        """One row of the page table."""
        return finite(self.wiki.page(required(asked, "title")))

    def explain(self, asked: Asked) -> Json:
        """A page's rank, and the pages that give it the most."""
        explanation = self.wiki.explain(required(asked, "title"), asked.get("limit", 10))
        body = asdict(explanation)
        body["contributions"] = [each._asdict() for each in explanation.contributions]
        return body

    def related(self, asked: Asked) -> Json:
        """The pages most like this one."""
        return {"rows": self.wiki.related(required(asked, "title"), asked.get("limit", RELATED_PAGES)).to_pylist()}

    def paths(self, asked: Asked) -> Json:
        """The shortest chains from one page to another, their total, and how many links each has."""
        offset = CHAINS.offset(asked)
        paths = self.shortest_paths(asked)
        body: Json = {"from": paths.origin, "to": paths.goal, "total": paths.count(), "links": paths.links}
        if paths.links is None:
            body["rows"] = []
            body["causes"] = paths.why_none()
        else:
            limit = min(asked.get("limit", CHAINS.step), most_chains_of(paths.links))
            body["rows"] = list(paths.chains(limit, offset=offset))
        return body

    def pages(self, asked: Asked) -> Json:
        """Rows of the page table, filtered and sorted as by the command `pages`, and their total."""
        paging = paging_of_pages(asked)
        offset = paging.offset(asked)
        filters = self.filters.for_index(asked)
        table = self.wiki.select(
            columns=",".join(asked["columns"]) if "columns" in asked else None,
            sort=asked.get("sort", "rank"),
            reverse="reverse" in asked,
            limit=asked.get("limit", paging.step),
            offset=offset,
            **filters,
        )
        rows = [finite(row) for row in table.to_pylist()]
        # Another wiki's index is opened anew for each question, and may have been built again since the last.
        count = self.wiki.count if "missing_in" in filters else self._count
        return {"total": count(**filters), "rows": rows}

    def categories(self, asked: Asked) -> Json:
        """Categories as by the command `categories`, and their total. A name must hold each word of q."""
        filters = self.category_filters(asked)
        limit = asked.get("limit", IN_STORED_ORDER.step)
        rows = self.wiki.categories(limit=limit, offset=IN_STORED_ORDER.offset(asked), **filters)
        return {"total": self.wiki.count_categories(**filters), "rows": rows.to_pylist()}

    def search_categories(self, asked: Asked) -> Json:
        """Categories by the words of their names, the nearest match first, and the total of those that match."""
        return best_categories(self.wiki, required(asked, "q"), asked.get("limit", 10))._asdict()

    def missing(self, asked: Asked) -> Json:
        """A missing page, and how many pages link to it. /api/pages lists those with links_to."""
        typed = required(asked, "title")
        try:
            title = self.wiki.title(typed)
        except MissingPageError as missing:
            if missing.title != typed:
                note(f"{quoted(typed)} is taken for the missing page {quoted(missing.title)}.")
            return {"title": missing.title, "links_in": missing.links, "near": missing.near}
        raise PageExists(f"{quoted(typed)} is no missing page: it leads to {quoted(title)}.", typed, [title])

    def wanted(self, asked: Asked) -> Json:
        """Missing pages, the most linked first; with links_from, only those that this page links to."""
        limit = asked.get("limit", IN_STORED_ORDER.step)
        offset = IN_STORED_ORDER.offset(asked)
        if "links_from" in asked:
            red_links = self.wiki.red_links(only_one(asked, "links_from"))
            return {"total": len(red_links), "rows": red_links.slice(offset, limit).to_pylist()}
        return {"total": self.manifest["totals"]["wanted"], "rows": self.wiki.wanted(limit, offset=offset).to_pylist()}

    def suggestions(self, asked: Asked) -> Json:
        """Suggested links and their total. orphans gives the best for each orphan; unlikely, also scores below 0.5."""
        offset = SUGGESTIONS.offset(asked)
        limit = asked.get("limit", SUGGESTIONS.step)
        table, total = self.wiki.suggest_and_count(limit=limit, offset=offset, **suggest_options(asked))
        return {"total": total, "rows": table.to_pylist()}

    def changes(self, asked: Asked) -> Json:
        """Who rose, fell, came and went since the index of --against; or, with only, one of those."""
        only = kind_of_change(asked)
        offset = CHANGES.offset(asked)
        comparison, tau = self.required_comparison().result()
        stop = offset + asked.get("limit", CHANGES.step)
        rows = comparison.table(stop, only, old_titles=True).slice(offset)
        return {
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

    def shortest_paths(self, asked: Asked) -> ShortestPaths:
        return self.wiki.shortest_paths(required(asked, "from"), required(asked, "to"), most_links=_MOST_LINKS_SEARCHED)

    def category_filters(self, asked: Asked) -> Asked:
        """The keyword arguments of `Index.categories`."""
        filters: Asked = {name: asked[name] for name in ("match", "parent", "child", "depth") if name in asked}
        if "q" in asked:
            filters["match"] = (*filters.get("match", ()), *texts_to_match(self.wiki, asked["q"]))
        return filters

    def required_comparison(self) -> BackgroundComparison:
        if self.comparison is None:
            raise UsageError("there is nothing to compare with. Start `wikigraph explore` with --against OLD_INDEX.")
        return self.comparison


def suggest_options(asked: Asked) -> Asked:
    """The keyword arguments of `Index.suggest`."""
    options: Asked = {}
    if "from" in asked:
        options["from_"] = asked["from"]
    if "to" in asked:
        options["to"] = asked["to"]
    if "orphans" in asked:
        options |= {"incoming": True, "orphans": True, "each": 1}
    if "unlikely" in asked:
        options["min_score"] = 0.0
    return options | {"details": True}


def finite(row: Json) -> Json:
    """An added column can hold NaN or infinity. JSON has neither, so they become null, as in the format jsonl."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value for name, value in row.items()
    }


def kind_of_change(asked: Asked) -> str | None:
    only: str | None = asked.get("only")
    if only not in (None, "rose", "fell", "came", "went"):
        raise UsageError("only must be rose, fell, came or went")
    return only
