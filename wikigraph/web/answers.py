"""The JSON API: each method takes a request's parameters, and asks the Index. Its docstring is served at /api."""

import math
import threading
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from wikigraph.api.index import Index
from wikigraph.errors import UsageError, WikigraphError
from wikigraph.options import PageOptions, declared
from wikigraph.web.parameters import required

if TYPE_CHECKING:
    from wikigraph.explore.compare import Comparison

Asked = dict[str, Any]
STEP, CHAINS = 50, 20
FILTERS = list(declared(PageOptions))
# Deeper than this, rows in another order than that of rank would need a whole sort, and chains a long walk.
_DEEPEST_ROW, _DEEPEST_CHAIN = 100_000, 10_000
_MOST_LINKS_SEARCHED, _MOST_TITLES = 30_000_000, 100_000
_SCANS_AT_ONCE, _PATIENCE_SECONDS = 2, 2


class NotYet(WikigraphError):
    """The answer is being worked out."""


class Answers:
    def __init__(self, wiki: Index, old: Index | None) -> None:
        self.wiki, self.old, self.manifest = wiki, old, wiki.manifest
        self._scans = threading.BoundedSemaphore(_SCANS_AT_ONCE)  # Each may hold a column of the whole table.
        self._count = lru_cache(256)(wiki.count)
        self._comparison: Future[tuple[Comparison, float]] = Future()
        if old is not None:
            threading.Thread(target=self._compare, args=(old,), daemon=True).start()

    def about(self, _: Asked) -> Any:
        """The manifest: the wiki, its dump, the rules and the totals."""
        return self.manifest

    def search(self, asked: Asked) -> Any:
        """Pages with a title or a redirect that starts with q, the important ones first."""
        return {"rows": self.wiki.search(required(asked, "q"), asked.get("limit", 10)).to_pylist()}

    def page(self, asked: Asked) -> Any:
        """One row of the page table."""
        return self.wiki.page(required(asked, "title"))

    def explain(self, asked: Asked) -> Any:
        """A page's rank, and the pages that give it the most."""
        why = self.wiki.explain(required(asked, "title"), asked.get("limit", 10))
        return asdict(why) | {"contributions": [each._asdict() for each in why.contributions]}

    def related(self, asked: Asked) -> Any:
        """The pages most like this one."""
        return {"rows": self.wiki.related(required(asked, "title"), asked.get("limit", 20)).to_pylist()}

    def paths(self, asked: Asked) -> Any:
        """The shortest chains from one page to another, their total, and how many links each has."""
        origin, goal = (self.wiki.title(required(asked, end)) for end in ("from", "to"))
        offset = _offset(asked, _DEEPEST_CHAIN, "wikigraph path --all")
        with self._scans:
            first = next(self.wiki.paths(origin, goal, most_links=_MOST_LINKS_SEARCHED), [])
            stop = min(offset + asked.get("limit", CHAINS), max(1, 10 * _MOST_TITLES // max(1, len(first))))
            rows = list(islice(self.wiki.paths(origin, goal), offset, max(offset, stop)))
            total = self.wiki.count_paths(origin, goal)
        return {"from": origin, "to": goal, "total": total, "links": len(first) - 1 if first else None, "rows": rows}

    def pages(self, asked: Asked) -> Any:
        """Rows of the page table, filtered and sorted as by the command `pages`, and their total."""
        rows = self.pages_table(asked, asked.get("limit", STEP)).to_pylist()
        with self._turn(asked):
            return {"total": self._count(**{name: asked[name] for name in FILTERS if name in asked}), "rows": rows}

    def wanted(self, asked: Asked) -> Any:
        """Missing pages, the most linked first."""
        rows = self.wanted_table(asked, asked.get("limit", STEP)).to_pylist()
        return {"total": self.manifest["totals"]["wanted"], "rows": rows}

    def changes(self, asked: Asked) -> Any:
        """Who rose, fell, came and went since the index of --against; or, with only, one of those."""
        rows, (both, tau) = self.changes_table(asked, asked.get("limit", STEP)).to_pylist(), self._comparison.result()
        summary = {name: getattr(both, name) for name in ("matched_by", "shared", "came", "went", "top", "top_overlap")}
        return summary | {"tau": None if math.isnan(tau) else tau, "total": both.count(asked.get("only")), "rows": rows}

    def pages_table(self, asked: Asked, limit: int) -> pa.Table:
        if asked.get("sort", "rank") not in ("rank", "place"):
            _offset(asked, _DEEPEST_ROW, "wikigraph pages")
        with self._turn(asked):
            return self.wiki.select(limit=limit, **{name: asked[name] for name in asked.keys() - {"limit"}})

    def wanted_table(self, asked: Asked, limit: int) -> pa.Table:
        return self.wiki.wanted(limit, offset=asked.get("offset", 0))

    def changes_table(self, asked: Asked, limit: int) -> pa.Table:
        if self.old is None:
            raise UsageError("there is nothing to compare with. Start `wikigraph explore` with --against OLD_INDEX.")
        if asked.get("only") not in (None, "rose", "fell", "came", "went"):
            raise UsageError("only must be rose, fell, came or went")
        offset = _offset(asked, _DEEPEST_ROW, "wikigraph compare")
        if not wait([self._comparison], _PATIENCE_SECONDS).done:
            raise NotYet("The two indexes are still being compared. This page tries again by itself.")
        with self._scans:
            return self._comparison.result()[0].table(offset + limit, asked.get("only")).slice(offset)

    def _turn(self, asked: Asked) -> AbstractContextManager[Any]:
        is_scan = asked.keys() & {"match", "orphans", "dead_ends", "depth"} or asked.get("sort", "rank") != "rank"
        return self._scans if is_scan else nullcontext()

    def _compare(self, old: Index) -> None:
        try:
            both = old._comparison(self.wiki)
            self._comparison.set_result((both, both.kendalls_tau()))
        except Exception as error:
            self._comparison.set_exception(error)


def _offset(asked: Asked, most: int, command: str) -> int:
    if (offset := int(asked.get("offset", 0))) > most:
        raise UsageError(f"offset can be at most {most:,} here. The command `{command}` gives them all.")
    return offset
