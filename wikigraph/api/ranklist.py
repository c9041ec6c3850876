"""Step three: from ranks to the list of the pages that matter."""

import threading
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from minispark.fs import PathLike
from wikigraph.options import ListOptions, TextOptions, documented

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.live.listing import ListChange


@documented
@dataclass(frozen=True)
class RankList(ListOptions):
    """The rows `title, rank` whose rank is strictly above a threshold: highest first, then by title.

    Malformed rows are skipped, with a logged warning. A method's `context`, if given, is one of minispark.

    Args:
        ranks: a directory of rank files, or `tcp://HOST:PORT`. Except for `watch`, also one file, or an Arrow
            table or DataFrame.
        {options}
        text: how to read text files where they do not make it plain.

    >>> import pyarrow as pa, wikigraph
    >>> wikigraph.RankList(pa.table({"title": ["a", "b", "c"], "rank": [0.6, 0.5, 2]})).to_table().to_pydict()
    {'title': ['c', 'a'], 'rank': [2.0, 0.6]}
    """

    ranks: "PathLike | pa.Table"
    _: KW_ONLY
    text: TextOptions = field(default_factory=TextOptions)

    def to_table(self, context: Any = None) -> "pa.Table":
        """The list of what is there now, as an Arrow table."""
        from wikigraph.engine.choice import open_engine
        from wikigraph.live.watching import Watcher

        with open_engine(context) as engine:
            watcher = Watcher(engine, self.ranks, self.threshold, self.text)
            watcher.read_once()
            return watcher.listing.result().table()

    def write(self, output: PathLike, context: Any = None, *, format: str | None = None) -> "ListChange":
        """Write the list of what is there now to a text file or `-`, in the `format` tsv, csv or jsonl.

        A name in .csv gets tab-separated rows, as the course asks, unless `format` is "csv".
        """
        from wikigraph.engine.choice import open_engine
        from wikigraph.live.watching import Watcher

        with open_engine(context, output=output) as engine:
            watcher = Watcher(engine, self.ranks, self.threshold, self.text)
            return watcher.write_once(output, format)

    def watch(
        self,
        output: PathLike,
        context: Any = None,
        *,
        format: str | None = None,
        until_done: bool = False,
        poll: bool = False,
        on_change: Callable[["ListChange"], object] | None = None,
        stop: threading.Event | None = None,
    ) -> "ListChange":
        """Keep the list in a text file up to date, replacing it by rename. Returns its last state.

        Args:
            format: tsv, csv or jsonl.
            until_done: return once `_SUCCESS` is there and all is read, or the sender has finished.
            poll: look at the directory five times a second, for file systems that send no events.
            on_change: called after each write of the list.
            stop: an event that ends the watching.
        """
        from wikigraph.engine.choice import open_engine
        from wikigraph.live.watching import Watcher

        with open_engine(context, output=output) as engine:
            watcher = Watcher(engine, self.ranks, self.threshold, self.text)
            return watcher.watch(
                output, format=format, until_done=until_done, poll=poll, on_change=on_change, stop=stop
            )
