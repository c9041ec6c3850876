"""Kleinberg's HITS: a good authority is linked to by good hubs, and a good hub links to good authorities."""

from functools import partial
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.blocks import Columns
from wikigraph.columns.strings import Strings
from wikigraph.compute.summing import add_up, links_to_sum
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph.partitions import Partitions
from wikigraph.graph.turning import turned
from wikigraph.native.arrays import Floats
from wikigraph.options import HitsOptions
from wikigraph.read.graphs import load_graph
from wikigraph.read.tables.inputs import Table
from wikigraph.write.result import Result

_COLUMNS = {"title": "string", "hub": "double", "authority": "double"}


def hits(table: Table, options: HitsOptions) -> tuple[Result, int]:
    """The rows, and the rounds that they took."""
    engine, graph = table.engine, load_graph(table, options)
    inward, outward = (links_to_sum(engine, each) for each in (graph, turned(engine, graph)))
    hubs = authorities = _scaled(np.ones(graph.partitions.pages))
    for number in range(1, options.iterations + 1):
        engine.report("ranking", number, None, "round")
        before, authorities = (hubs, authorities), _pulled(engine, inward, hubs)
        hubs = _pulled(engine, outward, authorities)
        if (change := np.abs(hubs - before[0]).sum() + np.abs(authorities - before[1]).sum()) < options.tolerance:
            shared = engine.context.broadcast((hubs, authorities))
            return Result(_COLUMNS, graph.titles.map(partial(_rows, graph.partitions, shared))), number
    raise WikigraphError(
        f"the scores did not converge in {options.iterations} rounds: the last changed them by {change:.3g}. "
        "Allow more `iterations=`, or a larger `tolerance=`."
    )


def _pulled(engine: Engine, links: RDD, scores: Floats) -> Floats:
    shared = engine.context.broadcast(scores)
    sums = np.concatenate(links.values().map(partial(add_up, shared)).collect())
    shared.destroy()
    return _scaled(sums)


def _scaled(scores: Floats) -> Floats:
    """To a sum of 1. Without a link that has any weight, all pages are alike."""
    return scores / total if (total := scores.sum()) else np.full(len(scores), 1 / max(1, len(scores)))


def _rows(partitions: Partitions, shared: Any, keyed: tuple[int, Strings]) -> Columns:
    return Columns((keyed[1].spans(), *(each[partitions.span(keyed[0])] for each in shared.value)))
