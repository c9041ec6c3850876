"""Step two: from links to ranks."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from minispark.formats.files import PathLike
from wikigraph.compute.ranking import Ranking, RankSummary
from wikigraph.engine.local import ProgressCallback, open_engine
from wikigraph.errors import UsageError
from wikigraph.io.destination import Destination
from wikigraph.tables.inputs import TableInput
from wikigraph.tables.layout import TextOptions

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class PageRank:
    """The rank of every title in a graph: a row `title, rank` for each.

    Every page starts at 1. In a round, a page gives rank / neighbours to each of its distinct neighbours, and
    a page's new rank is (1 - damping) + damping * what it got. Nothing is read before `to_table` or `write`,
    which take a `context` as those of `LinkGraph` do.

    Args:
        graph: a file or a directory of parts, a list of these, or an Arrow table or DataFrame of two columns.
        iterations: the number of rounds, by default 10. With `tolerance`, the most rounds, by default 1000;
            to reach that is an error.
        damping: the part of a rank that travels along links.
        tolerance: run until a round's L1 change, over the sum of ranks, is below this.
        dangling: the rank of a page without links is lost (`drop`), or shared evenly (`spread`).
        unlinked: with `drop`, only sources start at 1, and a page that gets nothing in a round has no rank
            after it, as in Apache Spark's example.
        weighted: a repeated row counts each time.
        normalize: scale the ranks to sum to 1. With `dangling="spread"`, that is the PageRank of igraph and
            NetworkX.
        sort: by `title`, or by `rank` descending and then title. By default the order is fixed but arbitrary.
        limit: keep only the first so many rows; without `sort`, the highest.
        from_titles: personalise. These pages alone start at 1, and get the 1 - damping and any spread rank.
        dynamic: with `tolerance`, update only the pages whose input has changed.
        checkpoint: a directory in which each round is saved, and from which the same run resumes.
        text: how to read text files where they do not make it plain.

    >>> import pyarrow as pa, wikigraph
    >>> graph = pa.table({"source": ["a"], "target": ["b"]})
    >>> wikigraph.PageRank(graph, sort="title").to_table().to_pydict()
    {'title': ['a', 'b'], 'rank': [0.15, 0.27749999999999997]}
    """

    graph: TableInput
    _: KW_ONLY
    iterations: int | None = None
    damping: float = 0.85
    tolerance: float | None = None
    dangling: Literal["drop", "spread"] = "drop"
    unlinked: Literal["keep", "drop"] = "keep"
    weighted: bool = False
    normalize: bool = False
    sort: Literal["title", "rank"] | None = None
    limit: int | None = None
    from_titles: str | Sequence[str] = ()
    dynamic: bool = False
    checkpoint: PathLike | None = None
    text: TextOptions = field(default_factory=TextOptions)

    def __post_init__(self) -> None:
        checks = {
            "iterations": (
                self.iterations is None or (self.iterations % 1 == 0 and self.iterations >= bool(self.tolerance)),
                "a count of rounds",
            ),
            "damping": (0 <= self.damping <= 1, "from 0 to 1"),
            "tolerance": (self.tolerance is None or 0 < self.tolerance < math.inf, "above 0"),
            "dangling": (self.dangling in ("drop", "spread"), "drop or spread"),
            "unlinked": (self.unlinked in ("keep", "drop"), "keep or drop"),
            "sort": (self.sort in (None, "title", "rank"), "title or rank"),
            "limit": (self.limit is None or self.limit >= 0, "0 or more"),
        }
        for name, (is_valid, wanted) in checks.items():
            if not is_valid:
                raise UsageError(f"{name} must be {wanted}, not {getattr(self, name)!r}")
        if self.from_titles and self.unlinked == "drop":
            raise UsageError("--from cannot be combined with --unlinked drop")
        if self.dynamic and (self.tolerance is None or self.damping == 1):
            raise UsageError("--dynamic needs a --tolerance, and a damping below 1")
        if self.dynamic and (self.unlinked, self.dangling) == ("drop", "spread"):
            raise UsageError("--dynamic takes --unlinked drop or --dangling spread, but not both")

    def to_table(self, context: Any = None) -> "pa.Table":
        """The rows as an Arrow table."""
        with open_engine(context) as engine:
            return Ranking(self, engine).table()

    def write(
        self,
        output: PathLike,
        context: Any = None,
        *,
        top: int = 10,
        every_round: bool = False,
        progress: ProgressCallback | None = None,
    ) -> RankSummary:
        """Write the rows to a text file, a Parquet file, a directory of parts or `-`, whole or not at all.

        With `every_round`, the ranks are published after each round, and `_SUCCESS` only after the last.
        """
        destination = Destination.at(output)
        with open_engine(context, progress) as engine:
            return Ranking(self, engine).write(destination, top, every_round)
