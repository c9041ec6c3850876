"""The JSON API: each method takes a request's parameters, and asks the Index. Its docstring is served at /api."""

import math
import threading
from concurrent.futures import Future, wait
from dataclasses import asdict
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from wikigraph.api.index import Index
from wikigraph.errors import UsageError
from wikigraph.options import PageOptions, declared
from wikigraph.query import selection
from wikigraph.query.paths import shortest_chains, why_no_chain
from wikigraph.query.search import search
from wikigraph.web.downloads import MOST_IN_A_DOWNLOAD, Listed
from wikigraph.web.errors import NotYet
from wikigraph.web.paging import Paging
from wikigraph.web.parameters import Asked, required

if TYPE_CHECKING:
    from wikigraph.query.compare import Comparison

Json = dict[str, Any]
FILTERS = list(declared(PageOptions))
# Deeper down, rows in another order than that of rank would need a whole sort, and chains a long walk.
IN_STORED_ORDER = Paging(50)
SORTED = Paging(50, 100_000, "wikigraph pages")
CHANGES = Paging(50, 100_000, "wikigraph compare")
CHAINS = Paging(20, 10_000, "wikigraph path --all")
_MOST_LINKS_SEARCHED, _MOST_TITLES_IN_CHAINS = 30_000_000, 100_000
_PATIENCE_SECONDS = 2
_SUMMARY_OF_CHANGES = "matched_by", "is_one_wiki", "shared", "came", "went", "top", "top_overlap"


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
    """Where a redirect or a loose spelling led to a page, an answer has `notes` that say so.

    Its threads may call it at once, inside the store's `reading`.
    """

    def __init__(self, wiki: Index, old: Index | None) -> None:
        self.wiki, self.old = wiki, old
        self.store = wiki._store
        self.manifest = wiki.manifest
        self._count = lru_cache(256)(wiki.count)
        self._all_changes = cache(self._changes_to_download)  # Downloads of one kind share a table.
        self._comparison: Future[tuple[Comparison, float]] = Future()
        if old is not None:
            threading.Thread(target=self._compare, args=(old,), daemon=True).start()

    def about(self, _: Asked) -> Json:
        """The manifest: the wiki, its dump, the rules and the totals."""
        return self.manifest

    def search(self, asked: Asked) -> Json:
        """Pages by their names: the name q, then its whole words, then names that start so."""
        text, limit = required(asked, "q"), asked.get("limit", 10)
        hits = search(self.store, text, limit + 1)
        pages = np.array([hit.page for hit in hits[:limit]], np.int64)
        rows = self.store.pages.take(pages, ["title", "rank", "place"]).to_pylist()
        missing = self.store.missing(text)
        return {
            "rows": [row | {"redirect": hit.redirect} for row, hit in zip(rows, hits, strict=False)],
            "more": len(hits) > limit,
            "guessed": any(hit.is_guess for hit in hits),
            "missing": missing and {"title": missing.title, "links_in": missing.links},
        }

    def page(self, asked: Asked) -> Json:
        """One row of the page table."""
        title, note = self.wiki.resolve(required(asked, "title"))
        return _noted(self.wiki.page(title), note)

    def explain(self, asked: Asked) -> Json:
        """A page's rank, and the pages that give it the most."""
        title, note = self.wiki.resolve(required(asked, "title"))
        why = self.wiki.explain(title, asked.get("limit", 10))
        return _noted(asdict(why) | {"contributions": [each._asdict() for each in why.contributions]}, note)

    def related(self, asked: Asked) -> Json:
        """The pages most like this one."""
        title, note = self.wiki.resolve(required(asked, "title"))
        return _noted({"rows": self.wiki.related(title, asked.get("limit", 20)).to_pylist()}, note)

    def paths(self, asked: Asked) -> Json:
        """The shortest chains from one page to another, their total, and how many links each has."""
        store, offset = self.store, CHAINS.offset(asked)
        origin, goal = store.resolve(required(asked, "from")), store.resolve(required(asked, "to"))
        ends = {"from": store.pages.title(origin.page), "to": store.pages.title(goal.page)}
        chains = shortest_chains(store.links_out, store.links_in, origin.page, goal.page, _MOST_LINKS_SEARCHED)
        found: Json
        if chains is None:
            found = {"total": 0, "links": None, "rows": [], "causes": why_no_chain(store, origin.page, goal.page)}
        else:
            limit = min(asked.get("limit", CHAINS.step), _MOST_TITLES_IN_CHAINS // (len(chains.steps) + 1))
            rows = [store.pages.titles(chain) for chain in islice(chains, offset, offset + limit)]
            found = {"total": chains.count(), "links": len(chains.steps), "rows": rows}
        return _noted(ends | found, origin.note, goal.note)

    def pages(self, asked: Asked) -> Json:
        """Rows of the page table, filtered and sorted as by the command `pages`, and their total."""
        paging = paging_of_pages(asked)
        offset = paging.offset(asked)
        filters, notes = self.filters(asked)
        shape = {name: asked[name] for name in ("columns", "sort", "reverse") if name in asked}
        rows = self.wiki.select(limit=asked.get("limit", paging.step), offset=offset, **shape, **filters)
        return _noted({"total": self._count(**filters), "rows": rows.to_pylist()}, *notes)

    def wanted(self, asked: Asked) -> Json:
        """Missing pages, the most linked first."""
        rows = self.wiki.wanted(asked.get("limit", IN_STORED_ORDER.step), offset=IN_STORED_ORDER.offset(asked))
        return {"total": self.manifest["totals"]["wanted"], "rows": rows.to_pylist()}

    def changes(self, asked: Asked) -> Json:
        """Who rose, fell, came and went since the index of --against; or, with only, one of those."""
        only, offset = _kind_of_change(asked), CHANGES.offset(asked)
        both, tau = self._compared()
        rows = both.table(offset + asked.get("limit", CHANGES.step), only, old_titles=True).slice(offset)
        summary = {name: getattr(both, name) for name in _SUMMARY_OF_CHANGES}
        return summary | {"tau": None if math.isnan(tau) else tau, "total": both.count(only), "rows": rows.to_pylist()}

    def all_pages(self, asked: Asked) -> Listed:
        filters, notes = self.filters(asked)
        store = self.store
        passing = selection.filtered(store, PageOptions(**filters))
        rows = selection.ordered(
            store, passing, asked.get("sort", "rank"), MOST_IN_A_DOWNLOAD, reverse="reverse" in asked
        )
        return Listed(self.wiki.pages, rows if isinstance(rows, range) else rows.astype(np.uint32), tuple(notes))

    def all_wanted(self, _: Asked) -> Listed:
        table = self.wiki.wanted(MOST_IN_A_DOWNLOAD)
        return Listed(table, range(len(table)))

    def all_changes(self, asked: Asked) -> Listed:
        table = self._all_changes(_kind_of_change(asked))
        return Listed(table, range(len(table)))

    def filters(self, asked: Asked) -> tuple[Asked, list[str]]:
        """The filters, with the true title of each page and category that they name; and the notes on those."""
        store, notes = self.store, []
        filters = {name: asked[name] for name in FILTERS if name in asked}
        for name, resolve, table in (
            ("category", store.resolve_category, store.categories),
            ("links_to", store.resolve, store.pages),
            ("links_from", store.resolve, store.pages),
        ):
            if found := [resolve(typed) for typed in filters.get(name, ())]:
                filters[name] = tuple(table.title(each.page) for each in found)
                notes += [each.note for each in found if each.note]
        return filters, notes

    def _changes_to_download(self, only: str | None) -> pa.Table:
        return self._compared()[0].table(MOST_IN_A_DOWNLOAD, only)

    def _compared(self) -> tuple["Comparison", float]:
        if self.old is None:
            raise UsageError("there is nothing to compare with. Start `wikigraph explore` with --against OLD_INDEX.")
        if not wait([self._comparison], _PATIENCE_SECONDS).done:
            raise NotYet("The two indexes are still being compared. This page tries again by itself.")
        if error := self._comparison.exception():
            raise error.with_traceback(None)  # Else it would keep the frames of every request that met it.
        return self._comparison.result()

    def _compare(self, old: Index) -> None:
        try:
            both = old._comparison(self.wiki)
            self._comparison.set_result((both, both.kendalls_tau()))
        except Exception as error:
            self._comparison.set_exception(error)


def _noted(answer: Json, *notes: str | None) -> Json:
    said = list(dict.fromkeys(note for note in notes if note))
    return answer | {"notes": said} if said else answer


def _kind_of_change(asked: Asked) -> str | None:
    only: str | None = asked.get("only")
    if only not in (None, "rose", "fell", "came", "went"):
        raise UsageError("only must be rose, fell, came or went")
    return only
