"""Why a page has its rank."""

import html
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Floats, Ids, Int32s, Ints
from wikigraph.options import RankOptions
from wikigraph.query.highest import highest
from wikigraph.store.store import Store

_COLUMNS = ["title", "rank", "place", "links_in", "links_out", "categories", "redirects"]
_NAMES_SHOWN = 20
_HEADINGS = "amount", "share", "its rank", "its links", "from"
_ROW_LAYOUT = "{:>12} {:>6} {:>12} {:>9}  {}"


class Contribution(NamedTuple):
    """What one page gives to another. `title`, `rank` and `links` are those of the giver.

    The `amount` is damping * rank / links for each link between the two. With weights, it is that link's part.
    """

    title: str
    amount: float
    rank: float
    links: int


@dataclass(frozen=True)
class Explanation:
    """A page's rank, and where it comes from. Pages of equal rank share a `place`.

    `received` is the sum of all that the page gets along links, and `contributions` are the largest parts of it.
    """

    title: str
    rank: float
    place: int | None
    ranked_pages: int
    links_in: int
    links_out: int
    received: float
    contributions: list[Contribution]
    categories: list[str]
    redirects: list[str]

    def share(self, contribution: Contribution) -> float:
        """The contribution's part of all that the page gets along links, from 0 to 1."""
        return contribution.amount / (self.received or 1)

    def __str__(self) -> str:
        rows = [_ROW_LAYOUT.format(*cells) for cells in self._table()]
        return "\n".join([self.title, *self._facts(), *rows])

    def _repr_html_(self) -> str:
        facts = "<br>".join(map(html.escape, self._facts()))
        rows = "".join(map(_html_row, self._table()))
        body = f"<b>{html.escape(self.title)}</b><br>{facts}<table>{rows}</table>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # Else dollar signs would start a formula.

    def _facts(self) -> list[str]:
        facts = []
        if math.isnan(self.rank):
            facts.append("no rank")
        else:
            facts.append(f"rank {self.rank:.6g}, place {self.place:,} of {self.ranked_pages:,}")
        noun = "link" if self.links_in == 1 else "links"
        facts.append(f"{self.links_in:,} {noun} in, {self.links_out:,} out")
        if self.categories:
            facts.append(f"categories: {_first_names(self.categories)}")
        if self.redirects:
            facts.append(f"redirects: {_first_names(self.redirects)}")
        if self.contributions:
            facts.append(f"gets {self.received:.6g} along links:")
        return facts

    def _table(self) -> list[tuple[str, ...]]:
        """The cells of the contributions under their headings; nothing if there are none."""
        if not self.contributions:
            return []
        rows = [
            (f"{each.amount:.6g}", f"{self.share(each):.1%}", f"{each.rank:.6g}", f"{each.links:,}", each.title)
            for each in self.contributions
        ]
        return [_HEADINGS, *rows]


def _first_names(names: list[str]) -> str:
    shown = "; ".join(names[:_NAMES_SHOWN])
    if len(names) <= _NAMES_SHOWN:
        return shown
    return f"{shown}; and {len(names) - _NAMES_SHOWN:,} more"


def _html_row(cells: Iterable[str]) -> str:
    content = "".join(f"<td>{html.escape(cell)}</td>" for cell in cells)
    return f"<tr>{content}</tr>"


def damping_of(store: Store) -> float:
    """The damping with which the ranks were made. A file of ranks does not say, so there it is the default one."""
    return float(store.manifest["rules"].get("damping", RankOptions.damping))


def explain(store: Store, page: int, damping: float, top: int) -> Explanation:
    (row,) = store.pages.take(range(page, page + 1), _COLUMNS).to_pylist()
    givers = _givers(store, page, damping)
    with np.errstate(all="ignore"):
        received = float(givers.amounts.sum())
    contributions = [
        Contribution(
            title=store.pages.title(int(givers.pages[k])),
            amount=float(givers.amounts[k]),
            rank=float(givers.ranks[k]),
            links=int(givers.degrees[k]),
        )
        for k in highest(givers.amounts, top)
    ]
    return Explanation(
        title=row["title"],
        rank=math.nan if row["rank"] is None else row["rank"],
        place=row["place"],
        ranked_pages=store.manifest["totals"]["ranked_pages"],
        links_in=row["links_in"],
        links_out=row["links_out"],
        received=received,
        contributions=contributions,
        categories=row["categories"],
        redirects=row["redirects"],
    )


def amount_to_itself(store: Store, page: int, damping: float) -> float:
    """What a page gets along a link to itself."""
    givers = _givers(store, page, damping)
    return float(givers.amounts[givers.pages == page].sum())


class _Givers(NamedTuple):
    """The pages that link to one page, with their ranks, their counts of links, and what each gives it."""

    pages: Ids
    ranks: Floats
    degrees: Int32s
    amounts: Floats


def _givers(store: Store, page: int, damping: float) -> _Givers:
    sources = store.links_in.of(page)
    repeats: Ints | int = 1
    if (sources[1:] == sources[:-1]).any():  # A link is listed twice only in a graph whose repeated rows count.
        sources, repeats = np.unique(sources, return_counts=True)
    ranks = store.pages.numbers("rank").ascending(sources)
    degrees = store.pages.numbers("links_out").ascending(sources)
    weights = store.weights("links_in")
    strengths = store.weights("strengths")  # The sum of the weights of each page's links out.
    with np.errstate(all="ignore"):
        if weights is None or strengths is None:
            amounts = damping * ranks * repeats / degrees
        else:
            amounts = damping * ranks * (weights[store.links_in.span(page)] / strengths[sources])
    amounts[np.isnan(amounts)] = 0
    return _Givers(sources, ranks, degrees, amounts)
