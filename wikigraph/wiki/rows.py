"""The rows of `linkgraph`: a resolved wiki's links, with a name for each end."""

from collections.abc import Iterator
from functools import partial
from operator import methodcaller
from typing import Literal, NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.arrow import number_array
from wikigraph.columns.blocks import Column, Links, PrintedLinks
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.moving import place_by_page
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Array, Ids, Ints
from wikigraph.wiki.blocks import PageBlock, TextLinks
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import LinkEnds
from wikigraph.wiki.items import item_names
from wikigraph.wiki.resolved import ResolvedWiki, TextOrder
from wikigraph.wiki.tally import LABEL, LINKS, RED_LINKS, Tally, move_links
from wikigraph.wiki.titles import MissingOrder, Speller

# What a page is called in a row: by its title, by MediaWiki's id for it, or by its Wikidata item.
Naming = Literal["title", "page", "wikidata"]

_FACT_OF = {"page": "page_id", "wikidata": "wikidata"}
_ROWS_AT_A_TIME = 1 << 18


class LinkRows(NamedTuple):
    """The `blocks` of links, and the `tally` of the wiki once repeats and ends without a name are left out."""

    blocks: RDD
    tally: Tally


def rows_in_text_order(engine: Engine, wiki: ResolvedWiki, order: TextOrder, naming: Naming) -> LinkRows:
    """`(i, Links)` pairs, pair i in partition i. The links are in the order of the pages' text."""
    if naming == "title":
        numbers = order.blocks.mapValues(partial(_titles_of_ends, order.page_titles, wiki.titles.missing_order))
        found = wiki.titles.dictionary.titles_of(numbers, order.blocks, order.block_count)
        rows = found.mapValues(partial(_named_by_titles, wiki.titles.spell))
        return LinkRows(rows, _final_tally(wiki, distinct=order.link_count, named=order.link_count))

    facts = engine.context.broadcast(_fact_of_each_page(wiki, _FACT_OF[naming]))
    rows = engine.cache(order.blocks.mapValues(partial(_named_by_numbers, facts, naming)))
    named = rows.values().map(_count_rows).sum()
    wiki.release()
    return LinkRows(rows, _final_tally(wiki, distinct=order.link_count, named=named))


def rows_by_target(engine: Engine, wiki: ResolvedWiki, naming: Naming) -> LinkRows:
    """Blocks of links in the order of their targets' ids, and then of their sources' ids. Any red links come last."""
    placed = place_by_page(wiki.pages.map(partial(_names_of_pages, naming)), wiki.partitions)
    names = engine.context.broadcast(Strings.concatenate(placed.values().collect()))
    rows = wiki.links.flatMap(partial(_links_to_pages, names, wiki.partitions))
    distinct = wiki.links.values().map(_count_links).sum()
    if wiki.tally[RED_LINKS]:
        distinct += wiki.red_links.values().map(_count_links).sum()
        rows = rows.union(_sorted_red_links(engine, wiki, names))
    # Every page has a title and an id, but not every page has an item.
    named = rows.map(_count_rows).sum() if naming == "wikidata" else distinct
    return LinkRows(rows, _final_tally(wiki, distinct=distinct, named=named))


def _final_tally(wiki: ResolvedWiki, *, distinct: int, named: int) -> Tally:
    tally = wiki.tally.copy()
    tally[LINKS] += tally.pop(RED_LINKS, 0)
    move_links(tally, tally[LINKS] - distinct, Drop.REPEATED)
    move_links(tally, distinct - named, Drop.WITHOUT_ID)
    return tally


def _count_rows(links: Links) -> int:
    return len(links.source.starts)


def _count_links(lists: Backlinks) -> int:
    return len(lists.sources)


def _as_names(numbers: Array, naming: Naming) -> Spans:
    """Pages' ids or items as text. The name is empty where a page has none."""
    if naming == "wikidata":
        names = item_names(numbers).spans()
        has_one = numbers > 0
    else:
        names = Strings.from_arrow(number_array(numbers).cast("large_string")).spans()
        has_one = numbers >= 0
    return Spans(names.data, names.starts, np.where(has_one, names.ends, names.starts))


def _without_nameless(sources: Spans, targets: Spans, labels: Spans | None = None) -> Links:
    is_named = (sources.ends > sources.starts) & (targets.ends > targets.starts)
    more: dict[str, Column] = {} if labels is None else {LABEL: labels.select(is_named)}
    return Links(sources.select(is_named), targets.select(is_named), more)


# In the order of the text.


def _titles_of_ends(page_titles: Broadcast[Ids], missing_order: MissingOrder, block: TextLinks) -> Ids:
    """The dictionary's number of the title at each of the block's ends."""
    is_page = block.ends.reach_a_page()
    numbers = np.empty(len(block.ends), np.uint32)
    numbers[is_page] = page_titles.value[block.ends.pages(is_page)]
    numbers[~is_page] = missing_order.title_numbers(block.ends.missing_titles(~is_page))
    return numbers


def _named_by_titles(spell: Speller, found: tuple[TextLinks, Spans]) -> Links:
    block, keys = found
    more: dict[str, Column] = {} if block.labels is None else {LABEL: block.labels.spans()}
    return Links(block.titles.select(block.sources), spell(keys).select(block.targets), more)


def _fact_of_each_page(wiki: ResolvedWiki, fact: str) -> Ints:
    values = np.empty(wiki.partitions.pages, np.int64)
    for ids, facts in wiki.pages.map(partial(_ids_and_fact, fact)).toLocalIterator():
        values[ids] = facts
    return values


def _ids_and_fact(fact: str, pages: PageBlock) -> tuple[Ids, Array]:
    return pages.ids, pages.facts[fact].copy()


def _named_by_numbers(facts: Broadcast[Ints], naming: Naming, block: TextLinks) -> Links:
    sources = _as_names(_facts_at(block.pages, facts.value), naming)
    targets = _as_names(_facts_at(block.ends, facts.value), naming)
    labels = None if block.labels is None else block.labels.spans()
    return _without_nameless(sources.select(block.sources), targets.select(block.targets), labels)


def _facts_at(ends: LinkEnds, facts: Ints) -> Ints:
    """The fact of the page at each end, or -1 where there is no page."""
    is_page = ends.reach_a_page()
    values = np.full(len(ends), -1, np.int64)
    values[is_page] = facts[ends.pages(is_page)]
    return values


# In the order of the targets.


def _names_of_pages(naming: Naming, pages: PageBlock) -> tuple[Ids, Strings]:
    names = pages.titles if naming == "title" else _as_names(pages.facts[_FACT_OF[naming]].copy(), naming)
    return pages.ids, names.packed()


def _links_to_pages(names: Broadcast[Strings], partitions: Partitions, keyed: tuple[int, Backlinks]) -> Iterator[Links]:
    partition, lists = keyed
    all_names = names.value.spans()
    return _rows_of_lists(lists, all_names, all_names.select(partitions.span(partition)))


def _sorted_red_links(engine: Engine, wiki: ResolvedWiki, names: Broadcast[Strings]) -> RDD:
    """The numbers of missing titles depend on the count of shards, so only sorting gives the rows a fixed order."""
    with_titles = wiki.red_links.join(wiki.titles.dictionary.shards).values()
    rows = with_titles.flatMap(partial(_links_to_missing_titles, names, wiki.titles.spell))
    return engine.sort(rows.map(methodcaller("to_text"))).map(PrintedLinks)


def _links_to_missing_titles(
    names: Broadcast[Strings], spell: Speller, joined: tuple[Backlinks, Dictionary]
) -> Iterator[Links]:
    lists, shard = joined
    return _rows_of_lists(lists, names.value.spans(), spell(shard.spans()))


def _rows_of_lists(lists: Backlinks, source_names: Spans, target_names: Spans) -> Iterator[Links]:
    for start in range(0, len(lists.sources), _ROWS_AT_A_TIME):
        places = np.arange(start, min(start + _ROWS_AT_A_TIME, len(lists.sources)))
        targets = np.searchsorted(lists.offsets, places, "right") - 1
        links = _without_nameless(source_names.select(lists.sources[places]), target_names.select(targets))
        # Packed, a block does not drag the names of all pages along.
        yield Links(links.source.packed().spans(), links.target.packed().spans())
