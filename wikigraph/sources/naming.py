"""Names the ends of links by their pages' ids, or by their Wikidata items."""

from collections import Counter
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.arrow import number_array
from wikigraph.columns.blocks import Links
from wikigraph.columns.lookup import build_shards, look_up
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.links import LINKS
from wikigraph.links.rules.mediawiki.block import PageLinks
from wikigraph.links.rules.mediawiki.kernels.links import PAGE_ID
from wikigraph.native.arrays import Ints
from wikigraph.sources.items import item_names

WITHOUT_ID = "with an end that has no such id"


class Naming(NamedTuple):
    """`items` is a broadcast map from a page's id to its item's number."""

    ids: str
    items: Any

    def of(self, page_ids: Ints) -> Strings:
        """Empty where a page has no such id."""
        numbers = self.items.value[page_ids] if self.items else page_ids
        names = (
            item_names(numbers) if self.items else Strings.from_arrow(number_array(numbers).cast("large_string"))
        ).spans()
        has_one = numbers > 0 if self.items else numbers >= 0
        return Spans(names.data, names.starts, np.where(has_one, names.ends, names.starts)).packed()


def names_of_pages(engine: Engine, blocks: RDD, naming: Naming) -> RDD:
    """From `(i, PageLinks)` pairs, a cached map from each title to its page's name."""
    names = engine.cache(build_shards(blocks.mapValues(partial(_entries, naming))))
    names.count()
    return names


def renamed(engine: Engine, links: RDD, names: RDD) -> tuple[RDD, Counter[str]]:
    """`(i, Links)` pairs with the `names` of their ends, and what that changes in the counts."""
    sources, targets = (look_up(names, links.mapValues(partial(_packed, end))) for end in ("source", "target"))
    named = engine.cache(sources.join(targets).join(links).mapValues(_links))
    dropped = named.values().map(itemgetter(1)).sum()
    return named.mapValues(itemgetter(0)), Counter({WITHOUT_ID: dropped, LINKS: -dropped})


def _entries(naming: Naming, block: PageLinks) -> tuple[Spans, Strings]:
    return block.titles().without_first_byte(), naming.of(block.facts[:, PAGE_ID])


def _packed(end: str, links: Links) -> Strings:
    return Spans.packed(attrgetter(end)(links))


def _links(joined: tuple[tuple[Strings, Strings], Any]) -> tuple[Links, int]:
    ends, links = joined
    is_named = (np.diff(ends[0].offsets) > 0) & (np.diff(ends[1].offsets) > 0)
    more = {name: column.select(is_named) for name, column in links.more.items()}
    return Links(ends[0].spans().select(is_named), ends[1].spans().select(is_named), more), int((~is_named).sum())
