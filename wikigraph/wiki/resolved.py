"""The one value that every kind of source gives, and that `linkgraph` and `index` both take."""

import logging
from dataclasses import dataclass

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.wiki.blocks import Role
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import Tally
from wikigraph.wiki.titles import WikiTitles

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TextOrder:
    """A wiki's links and red links once more, as its pages have them. Only a source with the pages' text knows this."""

    # `(i, TextLinks)` pairs, pair i in partition i.
    blocks: RDD
    block_count: int
    link_count: int
    # The dictionary's number of each page's title, by the page's id.
    page_titles: Broadcast[Ids]


@dataclass(frozen=True, kw_only=True)
class ResolvedWiki:
    """A wiki whose pages are numbered, and whose links have been led through its redirects.

    The RDDs are lazy, so a job pays only for those that it uses. `blocks` has the types of their records.
    """

    site: Site
    # The day of the source, as its contents tell it.
    date: str | None
    # Sentences on what the source lacks, such as a file that ends early.
    gaps: list[str]
    # It has PAGES, LINKS, RED_LINKS, and a count for each reason in Drop.
    # LINKS and RED_LINKS still include repeats, which only the job that reads the links can count.
    tally: Tally

    titles: WikiTitles
    # How the pages' ids are laid out.
    partitions: Partitions
    # PageBlocks.
    pages: RDD
    # RedirectBlocks, of the redirects that `redirects.concern_the_graph`.
    redirects: RDD
    # `(partition, Backlinks)` pairs: the distinct pages that link to each page.
    links: RDD
    # `(shard, Backlinks)` pairs: the distinct pages that link to each missing title of a shard of the dictionary.
    red_links: RDD
    # Memberships, if they were asked for and the source has any.
    memberships: RDD | None = None
    text_order: TextOrder | None = None
    # What has told the disambiguation pages: the table page_props, or the titles of templates. Empty if nothing has.
    disambiguation_by: tuple[str, ...] = ()

    # What the RDDs above are computed from.
    caches: list[RDD]

    def release(self) -> None:
        """Free memory. After this, use only `memberships`, and the RDDs that you have cached and computed."""
        self.titles.dictionary.unpersist()
        for rdd in self.caches:
            rdd.unpersist()


def number_pages_of_graph(roles: Bytes, partition_count: int) -> tuple[Partitions, Ints]:
    """The layout of the graph's ids, and the id of each page with the role IN_GRAPH, in the source's order."""
    count = int(np.count_nonzero(roles == Role.IN_GRAPH))
    partitions = Partitions.dealt(count, partition_count)
    return partitions, partitions.ids_of_dealt(np.arange(count))


def say_other_namespaces(page_count: int) -> None:
    if page_count:
        log.info("pages of other namespaces, which `namespaces=` can add: %s", f"{page_count:,}")
