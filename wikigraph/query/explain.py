"""Why a page has its rank."""

import html
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.query.related import highest
from wikigraph.store.store import Store

_NAMES_SHOWN = 20


class Contribution(NamedTuple):
    """`amount` is damping * rank / links, for each of its links to the page; or with weights, that link's part."""

    title: str
    amount: float
    rank: float
    links: int


@dataclass(frozen=True)
class Explanation:
    """Pages of equal rank share a `place`. `received` sums all contributions, and `contributions` are the largest."""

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
        """Its part of all that the page gets along links, from 0 to 1."""
        return contribution.amount / (self.received or 1)

    def __str__(self) -> str:
        lines = self._facts()
        if self.contributions:
            lines.append(f"{'amount':>12} {'share':>6} {'its rank':>12} {'its links':>9}  from")
            lines += ["{:>12} {:>6} {:>12} {:>9}  {}".format(*row) for row in self._rows()]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        title, *facts = map(html.escape, self._facts())
        rows = [("amount", "share", "its rank", "its links", "from"), *self._rows()] if self.contributions else []
        table = "".join(f"<tr>{''.join(f'<td>{html.escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
        body = f"<b>{title}</b><br>{'<br>'.join(facts)}<table>{table}</table>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # Else dollar signs would start a formula.

    def _facts(self) -> list[str]:
        is_ranked = not math.isnan(self.rank)
        return [
            self.title,
            f"rank {self.rank:.6g}, place {self.place:,} of {self.ranked_pages:,}" if is_ranked else "no rank",
            f"{self.links_in:,} link{'s' * (self.links_in != 1)} in, {self.links_out:,} out",
            *(_listed(kind, names) for kind in ("categories", "redirects") if (names := getattr(self, kind))),
            *([f"gets {self.received:.6g} along links:"] if self.contributions else []),
        ]

    def _rows(self) -> list[tuple[str, ...]]:
        return [
            (f"{each.amount:.6g}", f"{self.share(each):.1%}", f"{each.rank:.6g}", f"{each.links:,}", each.title)
            for each in self.contributions
        ]


def explain(store: Store, page: int, damping: float, top: int) -> Explanation:
    (row,) = store.pages.take(range(page, page + 1)).to_pylist()
    sources, ranks, degrees, amounts = _givers(store, page, damping)
    with np.errstate(all="ignore"):
        received = float(amounts.sum())
    contributions = [
        Contribution(store.pages.title(int(sources[k])), float(amounts[k]), float(ranks[k]), int(degrees[k]))
        for k in highest(amounts, top)
    ]
    return Explanation(
        rank=math.nan if row["rank"] is None else row["rank"],
        ranked_pages=store.manifest["totals"]["ranked_pages"],
        received=received,
        contributions=contributions,
        **{name: row[name] for name in ("title", "place", "links_in", "links_out", "categories", "redirects")},
    )


def amount_to_itself(store: Store, page: int, damping: float) -> float:
    """What a page gets along a link to itself."""
    givers = _givers(store, page, damping)
    return float(givers.amounts[givers.pages == page].sum())


class _Givers(NamedTuple):
    """The pages that link to one page, with their ranks, their counts of links, and what each gives it."""

    pages: Ids
    ranks: Floats
    degrees: Ints
    amounts: Floats


def _givers(store: Store, page: int, damping: float) -> _Givers:
    sources = store.links_in.of(page)
    repeats: Ints | int = 1
    if (sources[1:] == sources[:-1]).any():  # Only where repeated rows count.
        sources, repeats = np.unique(sources, return_counts=True)
    ranks, degrees = (store.pages.numbers(name).ascending(sources) for name in ("rank", "links_out"))
    with np.errstate(all="ignore"):
        if (weights := store.weights("links_in")) is None or (strengths := store.weights("strengths")) is None:
            amounts = damping * ranks * repeats / degrees
        else:
            amounts = damping * ranks * (weights[store.links_in.span(page)] / strengths[sources])
    amounts[np.isnan(amounts)] = 0
    return _Givers(sources, ranks, degrees, amounts)


def _listed(kind: str, names: list[str]) -> str:
    more = f"; and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
    return f"{kind}: {'; '.join(names[:_NAMES_SHOWN])}{more}"
