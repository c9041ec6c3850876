"""The options of the course's recipe: reading links, ranking them, and listing the pages that matter."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from minispark.fs import PathLike
from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, count, each_of, option, switch
from wikigraph.options.text import TextOptions


def _is_a_day(text: str) -> bool:
    try:
        return bool(datetime.date.fromisoformat(text))
    except ValueError:
        return False


def end_of_day(day: object) -> str | None:
    """The last second of a day, written as a dump writes times."""
    return None if day is None else f"{datetime.date.fromisoformat(str(day))}T23:59:59Z"


class RowCondition(NamedTuple):
    """One value of `where=`, cut at its first equals sign."""

    column: str
    equals: str
    value: str


@dataclass(frozen=True, kw_only=True)
class WeightOptions(Options):
    weights: str | int | None = option(
        None,
        "the column that has each link's weight, by name or by number from 1. The weights of repeated rows add up",
        metavar="COLUMN",
    )
    where: str | Sequence[str] = option(
        (), "keep only the rows that have this value in this column; can be repeated", list, "COLUMN=VALUE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(condition.column and condition.equals for condition in self.where_conditions()):
            raise UsageError("`where=` takes COLUMN=VALUE, as in 3=link")

    def where_conditions(self) -> list[RowCondition]:
        return [RowCondition(*each.partition("=")) for each in each_of(self.where)]


@dataclass(frozen=True, kw_only=True)
class DirectionOptions(WeightOptions):
    undirected: bool = switch("take each row as a link in both directions")
    reverse: bool = switch("take each row as a link from its target to its source")


@dataclass(frozen=True)
class GraphText(TextOptions):
    """How to read a graph whose rows have further columns that matter."""

    attributes: WeightOptions = field(default_factory=WeightOptions)

    def attribute_columns(self) -> list[str]:
        """The columns that `where` tests, and then the column of the weights."""
        columns = [condition.column.strip() for condition in self.attributes.where_conditions()]
        if self.attributes.weights is not None:
            columns.append(str(self.attributes.weights))
        return columns


@dataclass(frozen=True, kw_only=True)
class HitsOptions(DirectionOptions):
    tolerance: float = option(
        1e-12,
        "stop when a round changes the scores by less than this in total, by the L1 norm",
        float,
        "T",
        valid=(lambda t: 0 < t < math.inf, "above 0"),
    )
    iterations: int = count(10_000, "fail if more rounds than this are needed", least=1)


@dataclass(frozen=True, kw_only=True)
class LinkOptions(Options):
    rules: Literal["simple", "mediawiki"] | None = option(
        None,
        "simple, the default for XML, takes every innermost [[link]], in lower case. mediawiki takes the links "
        "that MediaWiki sees, under their true titles, once per page. `namespaces=`, `redirects=`, `red_links=` "
        "and `ids=` need mediawiki, which SQL tables always use",
        choices=("simple", "mediawiki"),
    )
    namespaces: int | str | Sequence[int | str] | None = option(
        None,
        "keep the links within these namespaces: numbers or names, as in 0,Category, or all. By default the "
        "content namespaces that a siteinfo file names, or else 0",
        metavar="LIST",
    )
    redirects: Literal["resolve", "keep"] | None = option(
        None,
        "resolve, the default, follows redirects to their final page and leaves the redirect pages out",
        choices=("resolve", "keep"),
    )
    red_links: Literal["drop", "keep"] | None = option(
        None, "drop, the default, leaves out links to pages that the dump lacks", choices=("drop", "keep")
    )
    ids: Literal["title", "page", "wikidata"] = option(
        "title",
        "name pages by title, by page id, or by Wikidata item, which needs the table page_props",
        choices=("title", "page", "wikidata"),
    )
    as_of: str | None = option(
        None,
        "read each page as it was at the end of this day (UTC). The dump must have history",
        metavar="YYYY-MM-DD",
        valid=(lambda day: _is_a_day(str(day)), "a day, such as 2010-12-31"),
    )
    labels: bool = switch("add a third column with the link's text, and write a row for every occurrence")
    distinct: bool = switch("leave out repeated rows")
    allow_truncated: bool = switch("if a dump ends early, warn and keep its complete pages instead of failing")
    skip_damaged: bool = switch("skip and count the pages that are cut off or are not well-formed XML")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rules == "simple":
            self.refuse_mediawiki_options()

    def refuse_mediawiki_options(self) -> None:
        """Raise if an option is given that only the MediaWiki rules have."""
        is_any_given = any(value is not None for value in (self.namespaces, self.redirects, self.red_links))
        if is_any_given or self.ids != "title":
            raise UsageError('`namespaces=`, `redirects=`, `red_links=` and `ids=` need `rules="mediawiki"`')


@dataclass(frozen=True, kw_only=True)
class RankOptions(DirectionOptions):
    iterations: int | None = count(
        None,
        "how many rounds to run, by default 10. With `tolerance=` it is a limit, by default 1000, and reaching "
        "it is an error",
    )
    damping: float = option(
        0.85,
        "the share of its rank that a page passes along its links",
        float,
        "D",
        valid=(lambda d: 0 <= d <= 1, "from 0 to 1"),
    )
    tolerance: float | None = option(
        None,
        "stop when a round's total change (the L1 norm), divided by the sum of the ranks, is below this",
        float,
        "T",
        valid=(lambda t: 0 < t < math.inf, "above 0"),
    )
    dangling: Literal["drop", "spread"] = option(
        "drop",
        "what becomes of the rank of a page with no links out: drop loses it, and spread shares it evenly among "
        "all pages",
        choices=("drop", "spread"),
    )
    unlinked: Literal["keep", "drop"] = option(
        "keep",
        "with drop, only pages that have links out start at 1, and a page that receives nothing in a round has "
        "no rank, as in Spark's example",
        choices=("keep", "drop"),
    )
    count_repeats: bool = switch("count a repeated row each time, instead of once")
    normalize: bool = switch(
        'scale the ranks to sum to 1. With `dangling="spread"`, this gives the PageRank of igraph and NetworkX'
    )
    from_titles: str | Sequence[str] = option(
        (),
        "personalised PageRank: only this page starts at 1, and only it receives the 0.15 of each round and any "
        "spread rank; can be repeated",
        list,
        "TITLE",
    )
    dynamic: bool = switch("with `tolerance=`, update only the pages whose input has changed")
    checkpoint: PathLike | None = option(
        None, "save each step in this directory, so that the same run can resume from it", metavar="DIR"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tolerance and self.iterations == 0:
            raise UsageError("with `tolerance=`, `iterations=` must be 1 or more")
        if self.from_titles and self.unlinked == "drop":
            raise UsageError('`from_titles=` cannot be combined with `unlinked="drop"`')
        if self.dynamic and (self.tolerance is None or self.damping == 1):
            raise UsageError("`dynamic=True` needs `tolerance=`, and a damping below 1")
        if self.dynamic and self.unlinked == "drop" and self.dangling == "spread":
            raise UsageError('`dynamic=True` takes `unlinked="drop"` or `dangling="spread"`, but not both')


@dataclass(frozen=True, kw_only=True)
class PublishOptions(Options):
    every_round: bool = switch("write the ranks after every round, so that `watch` can follow them")
    top: int = count(10, "how many pages the summary shows")


@dataclass(frozen=True, kw_only=True)
class ListOptions(Options):
    threshold: float = option(
        0.5,
        "list the pages whose rank is above this",
        float,
        "RANK",
        valid=(lambda rank: not math.isnan(rank), "a number"),
    )


@dataclass(frozen=True, kw_only=True)
class ReplayOptions(Options):
    rows: int = count(1000, "how many rows a batch has", least=1)
    interval: float = option(
        0.1,
        "how long to wait between batches",
        float,
        "SECONDS",
        valid=(lambda seconds: 0 <= seconds <= 1e6, "from 0 to a million"),
    )
