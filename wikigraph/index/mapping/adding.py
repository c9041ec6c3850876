"""Makes the map of an index, and adds its columns and its legend to it."""

import logging

import numpy as np
import pyarrow as pa

from minispark import SparkContext
from wikigraph.columns.arrow import number_array
from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.mapping.atlas import Atlas, make_atlas
from wikigraph.compute.mapping.network import MOST_LINKS, Groups, Network
from wikigraph.compute.mapping.workshop import Workshop
from wikigraph.errors import InputError, counted
from wikigraph.index.added_columns.column_changes import (
    changes_as_table,
    computed_change,
    refuse_to_replace_attached_columns,
)
from wikigraph.index.mapping.legend import legend_of
from wikigraph.index.mapping.room import workshop_for
from wikigraph.options import MapOptions
from wikigraph.progress import ProgressCallback
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.map_files import MAP_COLUMNS, NO_TOPIC
from wikigraph.store.store import Store

log = logging.getLogger(__name__)


def add_map(store: Store, options: MapOptions, context: SparkContext, progress: ProgressCallback | None) -> pa.Table:
    """The four columns and the legend appear together. Returns a row for each column."""
    if store.links_in.total > MOST_LINKS:
        raise InputError(f"the index {store.name} has more than {MOST_LINKS:,} links, which is the most for a map.")
    workshop = workshop_for(store, context, progress)
    changes = []
    with changing_columns(store) as writer:
        refuse_to_replace_attached_columns(store, "map", MAP_COLUMNS)
        if store.weights("strengths") is not None:
            log.warning("the map counts each link once, and does not use the links' weights")
        atlas = make_atlas(_read_network(store.name, workshop), options.resolution, workshop)
        workshop.report("naming", 0, 1, "step")
        legend = legend_of(store, atlas)
        for name, values in _columns_of(atlas).items():
            writer.add_computed(name, values, options.command(), legend if name == "topic" else None)
            changes.append(computed_change(store, name, values))
    _log_summary(atlas)
    return changes_as_table(changes)


def _read_network(path: str, workshop: Workshop) -> Network:
    """The index is opened once more, so that the files of links leave the memory again when this returns."""
    workshop.report("reading", 0, 1, "step")
    store = Store(path)
    store.verify()  # No result may rest on an altered byte.
    links_out = AdjacencyLists(*store.links_out.as_arrays())
    links_in = AdjacencyLists(*store.links_in.as_arrays())
    return Network.of_links(links_out, links_in, workshop)


def _columns_of(atlas: Atlas) -> dict[str, pa.Array]:
    def numbered_from_one(groups: Groups) -> pa.Array:
        # The drawing of the map ignores nulls, and reads the numbers beneath them.
        numbers = np.where(atlas.is_linked, groups.of_node.astype(np.int64) + 1, NO_TOPIC)
        return number_array(numbers, atlas.is_linked)

    return {
        "topic": numbered_from_one(atlas.topics),
        "subtopic": numbered_from_one(atlas.subtopics),
        "x": number_array(atlas.places[:, 0].astype(np.float64)),
        "y": number_array(atlas.places[:, 1].astype(np.float64)),
    }


def _log_summary(atlas: Atlas) -> None:
    topics = counted(atlas.count_linked(atlas.topics), "topic")
    subtopics = counted(atlas.count_linked(atlas.subtopics), "subtopic")
    log.info("found %s and %s, with a modularity of %.3f", topics, subtopics, atlas.modularity)
    if atlas.unlinked_pages:
        log.info("pages linked with no other, which have no topic and lie on the rim: %s", f"{atlas.unlinked_pages:,}")
