"""The list of a finished set of ranks, as one batch job that runs on either engine."""

from functools import partial
from operator import attrgetter

from wikigraph.columns.ranks import COLUMNS, RankRows
from wikigraph.columns.sort import sort
from wikigraph.engine.local import Engine
from wikigraph.engine.result import Result
from wikigraph.io.destination import Destination
from wikigraph.live.filtering import filter_ranks, hint_at_scale
from wikigraph.tables.inputs import TableSplit


def write_list(engine: Engine, splits: list[TableSplit], destination: Destination, threshold: float) -> int:
    """Write the rows above `threshold`, and return their number."""
    filtered = engine.cache(engine.read_rows(splits, engine.block_bytes).map(partial(filter_ranks, threshold, "")))
    keys = sort(engine, filtered.map(attrgetter("keys")))
    result = Result(COLUMNS, keys.map(partial(RankRows.from_keys, "rank")))
    engine.write(result, destination)
    if not result.rows:
        sums = filtered.map(attrgetter("seen", "total")).collect()
        hint_at_scale(sum(seen for seen, _ in sums), sum(total for _, total in sums))
    return result.rows
