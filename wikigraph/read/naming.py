"""Names the ends of links by their pages' ids, or by their Wikidata items."""

from collections import Counter
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.arrow import number_array
from wikigraph.columns.blocks import Links
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.native.arrays import Ints
from wikigraph.read.wikitext.mediawiki.kernels.links import PAGE_ID
from wikigraph.read.xml_wiki.numbering import NumberedDump
from wikigraph.read.xml_wiki.redirects import Directory
from wikigraph.read.xml_wiki.resolving import ResolvedLinks
from wikigraph.wiki.items import item_names
from wikigraph.wiki.tally import LINKS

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


def page_ids_by_title(engine: Engine, dump: NumberedDump, directory: Directory) -> Any:
    """A broadcast of the id of each title's page, by the title's number."""
    page_ids = np.concatenate([*dump.blocks.values().map(lambda pages: pages.facts[:, PAGE_ID].copy()).collect(), [-1]])
    return engine.context.broadcast(page_ids[directory.firsts])


def with_ids(engine: Engine, resolved: RDD, page_ids: Any, naming: Naming) -> tuple[RDD, Counter[str]]:
    """`(i, ResolvedLinks)` pairs as `(i, Links)` pairs, and what that changes in the counts."""
    named = engine.cache(resolved.mapValues(partial(_links, page_ids, naming)))
    dropped = named.values().map(itemgetter(1)).sum()
    resolved.unpersist()
    return named.mapValues(itemgetter(0)), Counter({WITHOUT_ID: dropped, LINKS: -dropped})


def _links(page_ids: Any, naming: Naming, block: ResolvedLinks) -> tuple[Links, int]:
    links: Any = block.links(*(naming.of(page_ids.value[each]).spans() for each in (block.titles, block.ends)))
    is_named = (links.source.ends > links.source.starts) & (links.target.ends > links.target.starts)
    more = {name: column.select(is_named) for name, column in links.more.items()}
    return Links(links.source.select(is_named), links.target.select(is_named), more), int((~is_named).sum())
