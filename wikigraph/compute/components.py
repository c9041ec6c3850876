"""Weakly connected components, each named by its smallest title."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from minispark.fs import PathLike
from wikigraph.columns.blocks import Columns
from wikigraph.columns.sort import sorted_order
from wikigraph.columns.strings import Strings
from wikigraph.compute.vertex.program import Pages, Program, Values
from wikigraph.compute.vertex.steps import run_steps
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Ids, Ints
from wikigraph.read.graphs import read_graph
from wikigraph.read.tables.inputs import Table
from wikigraph.write.destination import Destination
from wikigraph.write.output import write
from wikigraph.write.result import Result

# Some components' labels, ascending, and a title for each.
Names = tuple[Ids, Strings]


class Labels(Program):
    """Each page ends with the lowest id in its component.

    A page passes a lower label to its current root and not just to itself, and then all pages jump to their
    roots. That takes a few steps where spreading labels along links would take as many as the graph is wide.
    """

    combine, identity = np.minimum, np.uint32(np.iinfo(np.uint32).max)
    both_ways = True

    def start(self, pages: Pages) -> Values:
        return np.arange(len(pages), dtype=np.uint32)

    def gather(self, values: Values, neighbours: Ids) -> Values:
        return values[neighbours]

    def apply(self, values: Values, pages: Ints, gathered: Values) -> None:
        np.minimum.at(values, values[pages], gathered)
        while not np.array_equal(roots := values[values], values):
            values[:] = roots


def write_components(table: Table, output: PathLike, format: str | None, checkpoint: PathLike | None) -> Ints:
    """Returns the components' sizes."""
    destination = Destination.at(table.engine, output).formatted(format)
    destination.refuse_inputs(table.engine, table.names)
    result, sizes = components(table.engine, read_graph(table), checkpoint)
    write(table.engine, result, destination)
    return sizes


def components(engine: Engine, graph: Graph, checkpoint: PathLike | None = None) -> tuple[Result, Ints]:
    """The rows `title, component`, and the components' sizes."""
    labels = run_steps(engine, graph, Labels(), checkpoint).values
    shared, count = engine.context.broadcast(labels), len(graph.partitions)
    proposals = graph.titles.flatMap(partial(_propose_names, graph.partitions, shared)).partitionBy(count)
    named = graph.titles.cogroup(proposals.mapPartitions(_choose_names), count)
    rows, sizes = named.map(partial(_rows, graph.partitions, shared)), np.bincount(labels)
    return Result({"title": "string", "component": "string"}, rows), sizes[sizes > 0]


def _smallest_of_each(labels: Ids, titles: Strings) -> Names:
    order = sorted_order(titles, len(titles))
    distinct, firsts = np.unique(labels[order], return_index=True)
    return distinct, titles.take(order[firsts])


def _joined(pieces: Iterable[Names]) -> Names:
    pieces = list(pieces)
    labels = np.concatenate([np.empty(0, np.uint32), *(labels for labels, _ in pieces)])
    return labels, Strings.concatenate([names for _, names in pieces])


def _propose_names(
    partitions: Partitions, shared: Any, keyed: tuple[int, Strings]
) -> Iterator[tuple[int, tuple[int, Names]]]:
    """Send a partition's smallest title of each component to the partition that owns the component's label."""
    partition, titles = keyed
    labels, names = _smallest_of_each(shared.value[partitions.span(partition)], titles)
    bounds = np.searchsorted(labels, partitions.starts)
    for owner in np.flatnonzero(np.diff(bounds)).tolist():
        run = slice(bounds[owner], bounds[owner + 1])
        yield owner, (partition, (labels[run], names[run]))


def _choose_names(received: Iterable[tuple[int, tuple[int, Names]]]) -> Iterator[tuple[int, Names]]:
    proposals = [proposal for _, proposal in received]
    labels, names = _smallest_of_each(*_joined(names for _, names in proposals))
    return ((partition, (asked, names.take(np.searchsorted(labels, asked)))) for partition, (asked, _) in proposals)


def _rows(partitions: Partitions, shared: Any, group: tuple[int, tuple[Any, Iterable[Names]]]) -> Columns:
    partition, ((titles,), replies) = group
    labels, names = _joined(replies)
    order = np.argsort(labels)
    chosen = order[np.searchsorted(labels[order], shared.value[partitions.span(partition)])]
    return Columns((titles.spans(), names.spans().select(chosen)))
