"""The explorer's pages. Each method takes a request's parameters, and gives the values for its template."""

from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from wikigraph.query.selection import ASCENDING
from wikigraph.query.title_words import SCANNED_PAGES
from wikigraph.web.answers import CHAINS, CHANGES, IN_STORED_ORDER, Answers, Json, paging_of_pages
from wikigraph.web.overview import Overview
from wikigraph.web.paging import Pager, Paging
from wikigraph.web.parameters import Asked

_SHOWN, _AROUND, _MOST_LAYERS = 10, 8, 30
_MOST_FOUND = 50
# A column's name, its heading, and whether a phone leaves it out.
_COLUMNS = [
    ("place", "Place", False),
    ("title", "Title", False),
    ("rank", "Rank", False),
    ("links_in", "Links in", False),
    ("links_out", "Links out", True),
    ("red_links", "Red links", True),
    ("bytes", "Bytes", True),
]


class Layer(NamedTuple):
    """A column of a picture. Each of the `lines` that come into it has its two heights, in percent."""

    name: str
    titles: list[str]
    kinds: dict[str, str]
    lines: list[tuple[float, float]]


class Views:
    def __init__(self, answers: Answers) -> None:
        self._answers, self._wiki = answers, answers.wiki

    @cached_property
    def whole(self) -> Overview:
        return Overview.of(self._answers.store, 30, 1.0)

    def overview(self, _: Asked) -> dict[str, Any]:
        return {"overview": self.whole}

    def search(self, asked: Asked) -> dict[str, Any]:
        if "q" not in asked:
            return {}
        found = self._answers.search(asked | {"limit": _MOST_FOUND})
        if not found["rows"]:
            title, note = self._wiki.resolve(asked["q"])  # Or it raises, with near matches.
            found = self._answers.search({"q": title, "limit": 1}) | {"more": False, "notes": [note] if note else []}
        is_all_scanned = len(self._wiki) <= SCANNED_PAGES
        return {"found": found, "scanned": None if is_all_scanned else SCANNED_PAGES}

    def page(self, asked: Asked) -> dict[str, Any]:
        wiki = self._wiki
        page = self._answers.page(asked)
        title = page["title"]
        links_in, links_out = (
            wiki.select(columns="title,rank", limit=_SHOWN, **{way: title}).to_pylist()
            for way in ("links_to", "links_from")
        )
        mutual = wiki.select(columns="title", limit=_SHOWN, links_to=title, links_from=title)["title"].to_pylist()
        before, after = ([row["title"] for row in rows[:_AROUND]] for rows in (links_in, links_out))
        kinds = {each: "both" for each in mutual if each in before + after}
        around = [
            Layer("Pages that link to it", before, kinds, []),
            Layer("This page", [title], {title: "end"}, _lines(before, [title], [(each, title) for each in before])),
            Layer("Pages that it links to", after, kinds, _lines([title], after, [(title, each) for each in after])),
        ]
        why, related = wiki.explain(title, _SHOWN), wiki.related(title, _SHOWN).to_pylist()
        return {
            "page": page,
            "why": why,
            "related": related,
            "links_in": links_in,
            "links_out": links_out,
            "around": around,
        }

    def path(self, asked: Asked) -> dict[str, Any]:
        if not asked.keys() >= {"from", "to"}:
            top = self._wiki.select(columns="title", limit=100)["title"].to_pylist()
            return {"example": (top[0], top[-1]) if top[1:] and not asked else None}
        found = self._answers.paths(asked)
        return {"found": found, "picture": _picture(found["rows"]), "pager": _pager(CHAINS, asked, found)}

    def pages(self, asked: Asked) -> dict[str, Any]:
        columns = _COLUMNS[:5] if self._answers.manifest["rules"]["links"] == "graph" else _COLUMNS
        filters, notes = self._answers.filters(asked)
        found = self._answers.pages(asked | filters | {"columns": [name for name, _, _ in columns]})
        column = asked.get("sort", "rank")
        direction = "ascending" if (column in ASCENDING) != ("reverse" in asked) else "descending"
        return {
            "found": found | {"notes": notes},
            "filters": filters,
            "columns": columns,
            "sorting": {"column": column, "direction": direction},
            "pager": _pager(paging_of_pages(asked), asked, found),
        }

    def wanted(self, asked: Asked) -> dict[str, Any]:
        found = self._answers.wanted(asked)
        return {"found": found, "pager": _pager(IN_STORED_ORDER, asked, found)}

    def changes(self, asked: Asked) -> dict[str, Any]:
        found = self._answers.changes(asked)
        indexes = [index.manifest for index in (self._answers.old, self._wiki) if index is not None]
        are_named = all(about["wiki"] or about["address"] for about in indexes)  # A graph does not name its wiki.
        is_other_wiki = are_named and not found["is_one_wiki"]
        return {"found": found, "other_wiki": is_other_wiki, "pager": _pager(CHANGES, asked, found)}


def _pager(paging: Paging, asked: Asked, found: Json) -> Pager:
    return Pager(paging, paging.offset(asked), len(found["rows"]), found["total"])


def _picture(chains: list[list[str]]) -> list[Layer]:
    if not chains or len(chains[0]) > _MOST_LAYERS:
        return []
    steps = list(zip(*chains, strict=True))
    titles = [list(dict.fromkeys(step)) for step in steps]
    kinds = dict.fromkeys((chains[0][0], chains[0][-1]), "end")
    lines = (
        _lines(*both, set(zip(*links, strict=True)))
        for both, links in zip(pairwise(titles), pairwise(steps), strict=True)
    )
    return [
        Layer(f"Step {k}", *layer)
        for k, layer in enumerate(zip(titles, [kinds] * len(titles), [[], *lines], strict=True))
    ]


def _lines(left: list[str], right: list[str], links: Any) -> list[tuple[float, float]]:
    def height(titles: list[str], title: str) -> float:
        return round(100 * (titles.index(title) + 0.5) / len(titles), 2)

    return sorted((height(left, source), height(right, target)) for source, target in links)
