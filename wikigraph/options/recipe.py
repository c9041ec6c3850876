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
        "the column of the links' weights, by name or by number from 1. Those of a repeated row add up",
        metavar="COLUMN",
    )
    where: str | Sequence[str] = option(
        (), "keep only the rows that have this value in this column", list, "COLUMN=VALUE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(condition.column and condition.equals for condition in self.where_conditions()):
            raise UsageError("`where=` takes COLUMN=VALUE, as in 3=link")

    def where_conditions(self) -> list[RowCondition]:
        return [RowCondition(*each.partition("=")) for each in each_of(self.where)]


@dataclass(frozen=True, kw_only=True)
class DirectionOptions(WeightOptions):
    undirected: bool = switch("each row is a link both ways")
    reverse: bool = switch("each row is a link the other way")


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
        1e-12, "run until a round's L1 change is below this", float, "T", valid=(lambda t: 0 < t < math.inf, "above 0")
    )
    iterations: int = count(10_000, "the most rounds; to need more is an error", least=1)


@dataclass(frozen=True, kw_only=True)
class LinkOptions(Options):
    rules: Literal["simple", "mediawiki"] | None = option(
        None,
        "simple, the default for XML, takes every innermost pair of double brackets, in lower case; mediawiki takes "
        "the links that MediaWiki sees, under their true titles, each once a page. SQL tables always have "
        "those, and the next four need them",
        choices=("simple", "mediawiki"),
    )
    namespaces: int | str | Sequence[int | str] | None = option(
        None,
        "those of both ends, by number or name, as in 0,Category; or all. "
        "By default the content namespaces that a siteinfo file names, or else 0",
        metavar="LIST",
    )
    redirects: Literal["resolve", "keep"] | None = option(
        None,
        "resolve, the default, leads a link to the end of the chain and leaves redirect pages out",
        choices=("resolve", "keep"),
    )
    red_links: Literal["drop", "keep"] | None = option(
        None, "drop, the default, leaves out links to titles that the dump lacks", choices=("drop", "keep")
    )
    ids: Literal["title", "page", "wikidata"] = option(
        "title",
        "name the ends of links by their titles, their pages' ids, or their Wikidata items, which page_props has",
        choices=("title", "page", "wikidata"),
    )
    as_of: str | None = option(
        None,
        "from a dump with history, each page as it was at the end of this day (UTC)",
        metavar="YYYY-MM-DD",
        valid=(lambda day: _is_a_day(str(day)), "a day, such as 2010-12-31"),
    )
    labels: bool = switch("a third column has each link's text, and every occurrence is a row")
    distinct: bool = switch("keep only the first of each row")
    allow_truncated: bool = switch("keep the whole pages of a dump that ends early, with a warning")
    skip_damaged: bool = switch("leave out pages that break off or are not well-formed, and count them")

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
        None, "rounds, by default 10. With `tolerance=`, the most, by default 1000; to reach that is an error"
    )
    damping: float = option(
        0.85, "the part of a rank that travels along links", float, "D", valid=(lambda d: 0 <= d <= 1, "from 0 to 1")
    )
    tolerance: float | None = option(
        None,
        "run until a round's L1 change, over the sum of ranks, is below this",
        float,
        "T",
        valid=(lambda t: 0 < t < math.inf, "above 0"),
    )
    dangling: Literal["drop", "spread"] = option(
        "drop", "the rank of a page without links is lost, or shared evenly", choices=("drop", "spread")
    )
    unlinked: Literal["keep", "drop"] = option(
        "keep",
        "with drop, only sources start at 1, and a page that gets nothing has no rank, as in Spark's example",
        choices=("keep", "drop"),
    )
    count_repeats: bool = switch("a repeated row counts each time")
    normalize: bool = switch(
        'scale the ranks to sum to 1. With `dangling="spread"`, that is the PageRank of igraph and NetworkX'
    )
    from_titles: str | Sequence[str] = option(
        (), "personalise: only these pages start at 1, and get the 0.15 and any spread rank", list, "TITLE"
    )
    dynamic: bool = switch("with `tolerance=`, update only the pages whose input has changed")
    checkpoint: PathLike | None = option(
        None, "a directory in which each step is saved, and from which the same run resumes", metavar="DIR"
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
    every_round: bool = switch("publish the ranks after each round, for a watcher")
    top: int = count(10, "pages to show in the summary")


@dataclass(frozen=True, kw_only=True)
class ListOptions(Options):
    threshold: float = option(
        0.5, "the rank to exceed", float, "RANK", valid=(lambda rank: not math.isnan(rank), "a number")
    )


@dataclass(frozen=True, kw_only=True)
class ReplayOptions(Options):
    rows: int = count(1000, "a batch's rows", least=1)
    interval: float = option(
        0.1, "between batches", float, "SECONDS", valid=(lambda seconds: 0 <= seconds <= 1e6, "from 0 to a million")
    )
