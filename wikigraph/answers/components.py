"""Weakly connected components, each named by its smallest title."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from minispark.formats.files import PathLike
from wikigraph.blocks.result import Result
from wikigraph.blocks.sort import sorted_order
from wikigraph.blocks.strings import Strings
from wikigraph.graph.bands import Bands
from wikigraph.graph.graph import Graph
from wikigraph.kernels.arrays import Ids, Ints
from wikigraph.runner import Runner
from wikigraph.vertex.program import Pages, Values, VertexProgram
from wikigraph.vertex.steps import run_steps

# Some components' labels, ascending, and a title for each.
Names = tuple[Ids, Strings]


class Labels(VertexProgram):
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


def components(runner: Runner, graph: Graph, checkpoint: PathLike | None = None) -> tuple[Result, Ints]:
    """The rows `title, component`, and the components' sizes."""
    labels = run_steps(runner, graph, Labels(), checkpoint).values
    shared, count = runner.context.broadcast(labels), len(graph.bands)
    proposals = graph.titles.flatMap(partial(_propose_names, graph.bands, shared)).partitionBy(count)
    named = graph.titles.cogroup(proposals.mapPartitions(_choose_names), count)
    rows, sizes = named.map(partial(_rows, graph.bands, shared)), np.bincount(labels)
    return Result({"title": "string", "component": "string"}, rows), sizes[sizes > 0]


def _smallest_of_each(labels: Ids, titles: Strings) -> Names:
    order = sorted_order(titles, len(titles))
    distinct, firsts = np.unique(labels[order], return_index=True)
    return distinct, titles.take(order[firsts])


def _joined(pieces: Iterable[Names]) -> Names:
    pieces = list(pieces)
    labels = np.concatenate([np.empty(0, np.uint32), *(labels for labels, _ in pieces)])
    return labels, Strings.concatenate([names for _, names in pieces])


def _propose_names(bands: Bands, shared: Any, keyed: tuple[int, Strings]) -> Iterator[tuple[int, tuple[int, Names]]]:
    """Send a band's smallest title of each component to the band that owns the component's label."""
    band, titles = keyed
    labels, names = _smallest_of_each(shared.value[bands.span(band)], titles)
    bounds = np.searchsorted(labels, bands.starts)
    for owner in np.flatnonzero(np.diff(bounds)).tolist():
        run = slice(bounds[owner], bounds[owner + 1])
        yield owner, (band, (labels[run], names[run]))


def _choose_names(received: Iterable[tuple[int, tuple[int, Names]]]) -> Iterator[tuple[int, Names]]:
    proposals = [proposal for _, proposal in received]
    labels, names = _smallest_of_each(*_joined(names for _, names in proposals))
    return ((band, (asked, names.take(np.searchsorted(labels, asked)))) for band, (asked, _) in proposals)


def _rows(bands: Bands, shared: Any, group: tuple[int, tuple[Any, Iterable[Names]]]) -> Strings:
    band, ((titles,), replies) = group
    labels, names = _joined(replies)
    order = np.argsort(labels)
    chosen = order[np.searchsorted(labels[order], shared.value[bands.span(band)])]
    return Strings.rows(titles.spans(), names.spans().select(chosen))
