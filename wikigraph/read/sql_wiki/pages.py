"""Numbers the pages of the table `page`. MediaWiki's id of a page is called its *page id* here."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import concatenated
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Bytes, Flags, Ints
from wikigraph.read.sql_wiki.blocks import PageRows, Selection
from wikigraph.read.sql_wiki.table_set import TableSet
from wikigraph.wiki.blocks import Role
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import LinkEnds, code_of
from wikigraph.wiki.id_map import IdMap
from wikigraph.wiki.resolved import number_pages_of_graph, say_other_namespaces

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class NumberedPageIds:
    selection: Selection
    # The namespaces that have a page of the graph, or a redirect.
    namespaces: list[int]
    row_count: int
    redirect_count: int
    # For each redirect, whether its own namespace is wanted.
    wanted_redirects: Broadcast[Flags]
    partitions: Partitions
    # From a page id to the page's id in the graph, or to the code of the reason to drop its links.
    graph_ids: Broadcast[IdMap]
    # From a page id to its place among the redirects, or to -1.
    redirect_places: Broadcast[IdMap]

    def ids_in_graph(self, page_ids: Ints) -> LinkEnds:
        return LinkEnds(self.graph_ids.value[page_ids])


class _Outline(NamedTuple):
    """What the driver needs of a block of PageRows."""

    ids: Ints
    roles: Bytes
    namespaces: list[int]
    wanted_redirects: Flags
    invalid_titles: int


def number_page_ids(tables: TableSet, page_rows: RDD, selection: Selection, partition_count: int) -> NumberedPageIds:
    outlines: list[_Outline] = page_rows.map(partial(_outline, selection)).collect()
    page_ids = concatenated((block.ids for block in outlines), np.int64)
    roles = concatenated((block.roles for block in outlines), np.uint8)
    invalid = sum(block.invalid_titles for block in outlines)
    if invalid:
        log.warning("%s pages have titles that are empty or not UTF-8, and are left out", f"{invalid:,}")
    say_other_namespaces(int(np.count_nonzero(roles == Role.OTHER)) - invalid)

    partitions, ids = number_pages_of_graph(roles, partition_count)
    pages = LinkEnds.all_dropped(len(roles), Drop.FROM_ELSEWHERE)
    pages.lead_to_pages(roles == Role.IN_GRAPH, ids)
    graph_ids = IdMap.from_arrays(page_ids, pages.codes, absent=code_of(Drop.WITHOUT_A_ROW))
    tables.required("page").refuse_repeats(graph_ids.repeats)

    redirects = page_ids[roles == Role.REDIRECT]
    redirect_places = IdMap.from_arrays(redirects, np.arange(len(redirects), dtype=np.int32), absent=-1)
    wanted_redirects = concatenated((block.wanted_redirects for block in outlines), np.bool_)
    return NumberedPageIds(
        selection=selection,
        namespaces=sorted({number for block in outlines for number in block.namespaces}),
        row_count=len(roles),
        redirect_count=len(redirects),
        wanted_redirects=tables.engine.context.broadcast(wanted_redirects),
        partitions=partitions,
        graph_ids=tables.engine.context.broadcast(graph_ids),
        redirect_places=tables.engine.context.broadcast(redirect_places),
    )


def _outline(selection: Selection, block: PageRows) -> _Outline:
    namespaces = block.kept.namespaces()
    distinct = np.unique(namespaces[block.kept_roles != Role.OTHER])
    wanted_redirects = selection.wants(namespaces[block.kept_roles == Role.REDIRECT])
    return _Outline(block.ids, block.roles, distinct.tolist(), wanted_redirects, block.invalid_titles)
