"""The legend of a map, which has a row of facts for each topic and each subtopic."""

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import list_array, number_array, table_of
from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.mapping.atlas import Atlas
from wikigraph.compute.mapping.network import Groups
from wikigraph.compute.mapping.telling import telling_scores
from wikigraph.index.mapping.naming import first_members, names_of
from wikigraph.store.map_files import LEGEND_SCHEMA, NO_TOPIC
from wikigraph.store.store import Store

_TOP_PAGES = 5


def legend_of(store: Store, atlas: Atlas) -> pa.Table:
    links_in = AdjacencyLists(*store.links_in.as_arrays())
    topics = _rows(store, atlas, atlas.topics, links_in)
    subtopics = _rows(store, atlas, atlas.subtopics, links_in)
    topics = topics.append_column("subtopic", number_array(np.full(len(topics), NO_TOPIC, np.int64)))
    subtopics = subtopics.append_column("subtopic", number_array(np.arange(len(subtopics), dtype=np.int64) + 1))
    return pa.concat_tables([topics, subtopics]).select(LEGEND_SCHEMA.names)


def _rows(store: Store, atlas: Atlas, groups: Groups, links_in: AdjacencyLists) -> pa.Table:
    """Every column of the legend but `subtopic`, for the groups that have links."""
    count = atlas.count_linked(groups)
    top_pages, offsets = first_members(groups, count, _TOP_PAGES)
    x = groups.sums(atlas.places[:, 0]) / groups.sizes
    y = groups.sums(atlas.places[:, 1]) / groups.sizes
    squares = (atlas.places[:, 0] - x[groups.of_node]) ** 2 + (atlas.places[:, 1] - y[groups.of_node]) ** 2
    # This is the radius of an evenly covered disc that has the same spread.
    radius = np.sqrt(2 * groups.sums(squares) / groups.sizes)
    ranks = np.nan_to_num(store.pages.numbers("rank").all())
    return table_of(
        topic=number_array(atlas.topics.of_node[top_pages[offsets[:-1]]].astype(np.int64) + 1),
        name=names_of(store, groups, count, telling_scores(links_in, groups, atlas.subtopics)),
        pages=number_array(groups.sizes[:count]),
        rank=number_array(groups.sums(ranks)[:count]),
        top_pages=list_array(number_array(top_pages), offsets),
        x=number_array(x[:count]),
        y=number_array(y[:count]),
        radius=number_array(radius[:count]),
    )
