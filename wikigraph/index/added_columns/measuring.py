"""Computes measures on the graph of an index, and adds their columns to it."""

import logging
import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.measures import MEASURES, Measure
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.graph.graph import Graph
from wikigraph.index.added_columns.column_changes import (
    changes_as_table,
    computed_change,
    refuse_to_replace_attached_columns,
)
from wikigraph.io.scratch import scratch_array
from wikigraph.native.arrays import Bytes
from wikigraph.read.index_graph import graph_of_index
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.store import Store

log = logging.getLogger(__name__)


@dataclass
class _MeasuredIndex:
    """The MeasureInput of an open index."""

    engine: Engine
    store: Store
    damping: float
    start_pages: list[int]

    @cached_property
    def graph(self) -> Graph:
        return graph_of_index(self.engine, os.path.abspath(self.store.name))

    @cached_property
    def links_in(self) -> AdjacencyLists:
        return AdjacencyLists(*self._verified_store.links_in.as_arrays())

    @cached_property
    def links_out(self) -> AdjacencyLists:
        return AdjacencyLists(*self._verified_store.links_out.as_arrays())

    def scratch_bytes(self, size: int) -> Bytes:
        return scratch_array(self.engine.scratch_directory(), size, np.uint8)

    @cached_property
    def _verified_store(self) -> Store:
        """No result may rest on an altered byte."""
        self.store.verify()
        return self.store


def measures_named(names: Iterable[str]) -> list[Measure]:
    """Each measure once. Raises UsageError for an unknown name, or for none."""
    names = list(dict.fromkeys(names))
    for name in names or [""]:
        if name not in MEASURES:
            raise UsageError(f"there is no measure {quoted(name)}; there are {', '.join(MEASURES)}")
    return [MEASURES[name] for name in names]


def check_from_titles(measures: list[Measure], from_titles: list[str]) -> None:
    """Raise UsageError unless there are titles just when a measure needs them."""
    needing = [measure.name for measure in measures if measure.needs_start_pages]
    if needing and not from_titles:
        raise UsageError(f"{needing[0]} counts clicks from a page. Name that page with `from_titles=`")
    if from_titles and not needing:
        raise UsageError("`from_titles=` is only for the measure depth")


def add_measures(engine: Engine, store: Store, measures: list[Measure], from_titles: list[str]) -> pa.Table:
    """The columns of all the measures appear together. Returns a row for each column."""
    check_from_titles(measures, from_titles)
    if not len(store.pages):
        raise InputError(f"the index {store.name} has no pages to measure.")
    start_pages = list(dict.fromkeys(map(store.find, from_titles)))
    index = _MeasuredIndex(engine, store, store.manifest["rules"]["damping"], start_pages)
    changes = []
    with changing_columns(store) as writer:
        for measure in measures:
            refuse_to_replace_attached_columns(store, measure.name, measure.columns)
        _tell_of_ignored_weights(store, measures)
        computed = _compute_all(index, measures)
        for measure in measures:
            command = _command_of(measure, store.pages.titles(start_pages))
            for name in measure.columns:
                values = computed[name]
                writer.add_computed(name, values, command)
                changes.append(computed_change(store, name, values))
    return changes_as_table(changes)


def _tell_of_ignored_weights(store: Store, measures: list[Measure]) -> None:
    if store.weights("strengths") is None:
        return
    for measure in measures:
        if measure.counts_clicks:
            log.info("%s ignores the weights of the links: each link is one click", measure.name)


def _compute_all(index: _MeasuredIndex, measures: list[Measure]) -> dict[str, pa.Array]:
    """The measures that run on the driver go first, while no graph on the engine takes up memory."""
    columns = {}
    for measure in sorted(measures, key=lambda measure: not measure.counts_clicks):
        columns.update(measure.compute(index))
    return columns


def _command_of(measure: Measure, start_titles: list[str]) -> str:
    """The command that computes the measure again, without the index."""
    words = ["measure", measure.name]
    if measure.needs_start_pages:
        for title in start_titles:
            # As a word of its own, a title that starts with a dash would be taken for a flag.
            words += [f"--from={title}"] if title.startswith("-") else ["--from", title]
    return shlex.join(words)
