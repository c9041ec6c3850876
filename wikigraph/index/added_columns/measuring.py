"""Computes measures on the graph of an index, and adds their columns to it."""

import os
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array
from wikigraph.compute.measures import MEASURES, Measure, MeasureSettings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.index.added_columns.column_changes import (
    Change,
    ColumnChange,
    changes_as_table,
    refuse_to_replace_attached_columns,
)
from wikigraph.native.arrays import Array
from wikigraph.read.index_graph import graph_of_index
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.store import Store


def measures_named(names: Iterable[str]) -> list[Measure]:
    """Each measure once. Raises UsageError for an unknown name, or for none."""
    names = list(dict.fromkeys(names))
    for name in names or [""]:
        if name not in MEASURES:
            raise UsageError(f"there is no measure {quoted(name)}; there are {', '.join(MEASURES)}")
    return [MEASURES[name] for name in names]


def add_measures(engine: Engine, store: Store, measures: list[Measure], from_titles: list[str]) -> pa.Table:
    """The columns of all the measures appear together. Returns a row for each column."""
    if not len(store.pages):
        raise InputError(f"the index {store.name} has no pages to measure.")
    settings = MeasureSettings(damping=store.manifest["rules"]["damping"])
    changes = []
    with changing_columns(store) as writer:
        for measure in measures:
            refuse_to_replace_attached_columns(store, measure.name, measure.columns)
        graph = graph_of_index(engine, os.path.abspath(store.name))
        for measure in measures:
            computed = measure.compute(engine, graph, settings)
            for name in measure.columns:
                values = _as_column(computed[name])
                writer.add_computed(name, values, f"measure {measure.name}")
                change: Change = "replaced" if store.column_files.find(name) else "added"
                changes.append(ColumnChange(name, values.type, change, len(values) - values.null_count))
    return changes_as_table(changes)


def _as_column(values: Array) -> pa.Array:
    """Floats that are NaN become nulls."""
    if np.issubdtype(values.dtype, np.floating):
        return number_array(values.astype(np.float64, copy=False), ~np.isnan(values))
    if np.issubdtype(values.dtype, np.integer):
        return number_array(values.astype(np.int64, copy=False))
    return number_array(values)
