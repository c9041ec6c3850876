"""Weakly connected components, each named by its smallest title.

A vertex program first gives every page a *label*, which is the lowest page id in its component. The titles stay in
their partitions, so the names are then settled by messages. Each partition proposes its smallest title of a component
to the partition that has the label's page. That partition chooses the smallest of the proposals, and replies.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.blocks import Columns
from wikigraph.columns.sort import sorted_order
from wikigraph.columns.strings import Strings
from wikigraph.compute.checkpoint import Checkpoint
from wikigraph.compute.vertex.program import Pages, Program, Values
from wikigraph.compute.vertex.steps import run_steps
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Ids, Ints


class Labels(Program):
    """Each page ends with the lowest id in its component.

    A page's *root* is the page whose id is its label. A page passes a lower label to its root and not just to itself,
    and then every page takes its root's label. That needs a few steps, where spreading labels along links would need
    as many as the graph is wide.
    """

    combine = np.minimum
    identity = np.uint32(np.iinfo(np.uint32).max)
    both_ways = True

    def start(self, pages: Pages) -> Values:
        return np.arange(len(pages), dtype=np.uint32)

    def gather(self, values: Values, neighbours: Ids) -> Values:
        return values[neighbours]

    def apply(self, values: Values, pages: Ints, gathered: Values) -> None:
        np.minimum.at(values, values[pages], gathered)
        while not np.array_equal(labels_of_roots := values[values], values):
            values[:] = labels_of_roots


@dataclass(frozen=True)
class Components:
    """`rows` has a block a partition, with each page's title and its component's name. `sizes` counts their pages."""

    rows: RDD
    sizes: Ints


def components(engine: Engine, graph: Graph, checkpoint: Checkpoint | None = None) -> Components:
    labels = run_steps(engine, graph, Labels(), checkpoint).values
    shared_labels = engine.context.broadcast(labels)
    count = len(graph.partitions)
    proposals = graph.titles.flatMap(partial(_propose_names, graph.partitions, shared_labels)).partitionBy(count)
    replies = proposals.mapPartitions(_choose_names)
    rows = graph.titles.cogroup(replies, count).map(partial(_partition_rows, graph.partitions, shared_labels))
    sizes = np.bincount(labels)
    return Components(rows, sizes[sizes > 0])


@dataclass(frozen=True, slots=True)
class _LabelledTitles:
    """Some titles, each with the label of its component."""

    labels: Ids
    titles: Strings

    @staticmethod
    def concatenate(pieces: "list[_LabelledTitles]") -> "_LabelledTitles":
        labels = concatenated((piece.labels for piece in pieces), np.uint32)
        return _LabelledTitles(labels, Strings.concatenate([piece.titles for piece in pieces]))

    def smallest_of_each(self) -> "_LabelledTitles":
        """Each label once, ascending, with the smallest title that has it."""
        order = sorted_order(self.titles, len(self.titles))
        labels, firsts = np.unique(self.labels[order], return_index=True)
        return _LabelledTitles(labels, self.titles.take(order[firsts]))


@dataclass(frozen=True, slots=True)
class _NameProposal:
    """The `names` that the partition `sender` would give to some components."""

    sender: int
    names: _LabelledTitles


def _propose_names(
    partitions: Partitions, labels: Broadcast[Ids], keyed: tuple[int, Strings]
) -> Iterator[tuple[int, _NameProposal]]:
    partition, titles = keyed
    smallest = _LabelledTitles(labels.value[partitions.span(partition)], titles).smallest_of_each()
    bounds = np.searchsorted(smallest.labels, partitions.starts)
    for owner in np.flatnonzero(np.diff(bounds)).tolist():
        owned = slice(bounds[owner], bounds[owner + 1])
        yield owner, _NameProposal(partition, _LabelledTitles(smallest.labels[owned], smallest.titles[owned]))


def _choose_names(received: Iterable[tuple[int, _NameProposal]]) -> Iterator[tuple[int, _LabelledTitles]]:
    proposals = [proposal for _, proposal in received]
    chosen = _LabelledTitles.concatenate([proposal.names for proposal in proposals]).smallest_of_each()
    for proposal in proposals:
        asked = proposal.names.labels
        yield proposal.sender, _LabelledTitles(asked, chosen.titles.take(np.searchsorted(chosen.labels, asked)))


def _partition_rows(
    partitions: Partitions,
    labels: Broadcast[Ids],
    group: tuple[int, tuple[Iterable[Strings], Iterable[_LabelledTitles]]],
) -> Columns:
    partition, ((titles,), replies) = group
    names = _LabelledTitles.concatenate(list(replies))
    page_labels = labels.value[partitions.span(partition)]
    order = np.argsort(names.labels)
    name_of_each_page = order[np.searchsorted(names.labels[order], page_labels)]
    return Columns((titles.spans(), names.titles.spans().select(name_of_each_page)))
