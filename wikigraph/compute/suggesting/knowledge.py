"""All that is known of a wiki by the time that its candidates are chosen. Every task reads it."""

from dataclasses import dataclass

from wikigraph.compute.suggesting.mention_kernels import Search
from wikigraph.compute.suggesting.mentions import MentionCounts
from wikigraph.compute.suggesting.nearness_kernels import PageGraph
from wikigraph.native.arrays import Flags, Int32s


@dataclass(frozen=True)
class PageFacts:
    """Each array has an entry for each page of the index."""

    # False for disambiguation pages and dates.
    may_be_target: Flags
    is_disambiguation: Flags
    text_bytes: Int32s
    red_links: Int32s


@dataclass(frozen=True)
class Knowledge:
    search: Search
    counts: MentionCounts
    graph: PageGraph
    facts: PageFacts
