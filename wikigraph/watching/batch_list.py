"""The list of a finished set of ranks, as one batch job that runs on either engine."""

from functools import partial
from operator import attrgetter

from wikigraph.blocks.result import Result
from wikigraph.blocks.sort import sort
from wikigraph.files.destination import Destination
from wikigraph.ranking.rows import COLUMNS, RankRows
from wikigraph.runner import Runner
from wikigraph.tables.inputs import TableSplit
from wikigraph.watching.filtering import filter_lines, hint_at_scale


def write_list(runner: Runner, splits: list[TableSplit], destination: Destination, threshold: float) -> int:
    """Write the rows above `threshold`, and return their number."""
    filtered = runner.cache(runner.read_lines(splits, runner.block_bytes).map(partial(filter_lines, threshold, "")))
    keys = sort(runner, filtered.map(attrgetter("keys")))
    result = Result(COLUMNS, keys.map(partial(RankRows.from_keys, "rank")))
    runner.write(result, destination)
    if not result.rows:
        sums = filtered.map(attrgetter("seen", "total")).collect()
        hint_at_scale(sum(seen for seen, _ in sums), sum(total for _, total in sums))
    return result.rows
