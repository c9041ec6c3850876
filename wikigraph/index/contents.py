"""What an index is built from, whatever the source."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.strings import Spans, Strings
from wikigraph.graph.graph import Graph
from wikigraph.native.arrays import Bytes, Ids

# What a wiki says of a page. A missing id is -1, and `wikidata` is the number after the Q, or 0.
FACTS = np.dtype([("page_id", "i8"), ("namespace", "i4"), ("bytes", "u4"), ("wikidata", "u4"), ("red_links", "i4")])
# A category has a page of its own; has a member; or has a category's page as a member.
OWN_PAGE, MEMBER, SUBCATEGORY = range(3)


class Titled(NamedTuple):
    """A number for each title."""

    titles: Strings
    numbers: Ids


class Memberships(NamedTuple):
    """Each has the place of its category among the block's distinct `names`, a kind and a number.

    A MEMBER's number is its id in the graph. The other kinds have any number that identifies a category's page.
    """

    names: Strings
    places: Ids
    kinds: Bytes
    numbers: Ids

    @staticmethod
    def of(categories: Spans, kinds: Bytes, numbers: Ids) -> "Memberships":
        names = Dictionary()
        places = names.numbers_of(categories)
        return Memberships(names.strings(), places, kinds, numbers)


@dataclass
class Contents:
    """A plain graph has only itself, and what the manifest says `about` it. A wiki also has RDDs of

    - `facts`: a `(partition, array of FACTS)` pair for each of the graph's partitions.
    - `redirects`: Titled blocks, with the ids of their pages.
    - `wanted`: Titled blocks of missing pages, with the counts of the pages that link to them.
    - `memberships`: Memberships.
    """

    graph: Graph
    about: dict[str, Any] = field(default_factory=dict)
    facts: RDD | None = None
    redirects: RDD | None = None
    wanted: RDD | None = None
    memberships: RDD | None = None
