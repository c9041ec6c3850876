"""The list of a finished set of ranks, as one batch job that runs on either engine."""

from functools import partial
from operator import attrgetter
from typing import Any

from minispark.formats.commit import is_part
from wikigraph.blocks.result import Result
from wikigraph.blocks.sort import sort
from wikigraph.files.destination import Destination
from wikigraph.files.source import files_in
from wikigraph.ranking.rows import COLUMNS, RankRows
from wikigraph.runner import running
from wikigraph.tables.inputs import plan_splits
from wikigraph.tables.layout import TextOptions
from wikigraph.watching.filtering import filter_lines, hint_at_scale


def write_list(directory: str, output: str, threshold: float, context: Any) -> int:
    """Write the rows above `threshold` of the parts that pagerank wrote, and return their number."""
    with running(context) as runner:
        parts = [path for name, path in files_in(directory).items() if is_part(name)]
        splits = plan_splits(directory, parts, "ranks", TextOptions(header=False, sep="\t"), runner.block_bytes)
        filtered = runner.cache(runner.read_lines(splits, runner.block_bytes).map(partial(filter_lines, threshold, "")))
        keys = sort(runner, filtered.map(attrgetter("keys")))
        result = Result(COLUMNS, keys.map(partial(RankRows.from_keys, "rank")))
        runner.write(result, Destination.at(output))
        if not result.rows:
            sums = filtered.map(attrgetter("seen", "total")).collect()
            hint_at_scale(sum(seen for seen, _ in sums), sum(total for _, total in sums))
    return result.rows
