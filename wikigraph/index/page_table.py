"""The page table, whose rows go by rank, highest first, and then by title.

The engine sorts each row as a key, and the driver turns the sorted keys into columns, a batch at a time.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.arrays import concatenated, offsets_of
from wikigraph.columns.arrow import list_array, number_array, string_array
from wikigraph.columns.keys import KeyLayout
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.partitions import Partitions
from wikigraph.index.contents import KEYS_AT_A_TIME, Contents, Titled
from wikigraph.index.sorting import in_batches_of
from wikigraph.native.arrays import Array, Floats, Ids, Ints, Records
from wikigraph.store import layout
from wikigraph.store.writing import StoreWriter
from wikigraph.wiki.blocks import FACTS
from wikigraph.wiki.items import item_names

# What the graph says of a page.
IN_GRAPH = np.dtype([("id", "u4"), ("links_in", "i4"), ("links_out", "i4")])
# A plain graph's pages have no facts, and its keys are the shorter for it. Both kinds of key end with IN_GRAPH.
_GRAPH_KEY = KeyLayout(lead=keys.DESCENDING, rider=np.dtype([("in_graph", IN_GRAPH)]))
_WIKI_KEY = KeyLayout(lead=keys.DESCENDING, rider=np.dtype([("facts", FACTS), ("in_graph", IN_GRAPH)]))
# A page without a rank has NaN. The NaN whose sign is negative sorts after every number.
_LAST_RANK = np.copysign(np.nan, -1)


@dataclass(frozen=True)
class SortedPages:
    """`rows` is a cached RDD of Strings: a key for each page, in the order of the table."""

    rows: RDD
    key: KeyLayout
    knows_disambiguation: bool

    def in_graph(self) -> Records:
        """IN_GRAPH for each row of the table."""
        return concatenated(self.rows.map(_in_graph).collect(), IN_GRAPH)

    def titles_and_ids(self) -> RDD:
        """Titled blocks, with the pages' ids in the graph."""
        return self.rows.map(partial(_titles_and_ids, self.key))


def _in_graph(rows: Strings) -> Records:
    _, in_graph = keys.tail(rows.spans(), IN_GRAPH)
    return in_graph


def _titles_and_ids(key: KeyLayout, rows: Strings) -> Titled:
    _, titles, riders = key.unpack(rows)
    return Titled(titles.packed(), riders["in_graph"]["id"])


class _UnsortedPages(NamedTuple):
    """The pages of one partition of the graph, by id."""

    titles: Strings
    ranks: Floats
    links_in: Ints
    links_out: Ids
    facts: Records | None = None


def sort_pages(engine: Engine, contents: Contents, ranks: RDD) -> SortedPages:
    graph = contents.graph
    pages = graph.titles.join(ranks).join(graph.backlinks.join(graph.links)).mapValues(_without_facts)
    key = _GRAPH_KEY
    if contents.facts is not None:
        pages = pages.join(contents.facts).mapValues(_with_facts)
        key = _WIKI_KEY
    rows = engine.sort(pages.flatMap(partial(_keys, key, graph.partitions)))
    return SortedPages(engine.cache(rows), key, contents.knows_disambiguation)


def _without_facts(joined: tuple[tuple[Strings, Floats], tuple[Backlinks, Ids]]) -> _UnsortedPages:
    (titles, ranks), (backlinks, links_out) = joined
    return _UnsortedPages(titles, ranks, np.diff(backlinks.offsets), links_out)


def _with_facts(joined: tuple[_UnsortedPages, Records]) -> _UnsortedPages:
    pages, facts = joined
    return pages._replace(facts=facts)


def _keys(key: KeyLayout, partitions: Partitions, keyed: tuple[int, _UnsortedPages]) -> Iterator[Strings]:
    partition, pages = keyed
    first_id = partitions.span(partition).start
    for start in range(0, len(pages.titles), KEYS_AT_A_TIME):
        some = slice(start, start + KEYS_AT_A_TIME)
        titles = pages.titles[some]
        riders: Records = np.empty(len(titles), key.rider)
        riders["in_graph"]["id"] = first_id + start + np.arange(len(titles))
        riders["in_graph"]["links_in"] = pages.links_in[some]
        riders["in_graph"]["links_out"] = pages.links_out[some]
        if pages.facts is not None:
            riders["facts"] = pages.facts[some]
        ranks = np.where(np.isnan(pages.ranks[some]), _LAST_RANK, pages.ranks[some])
        yield key.pack(titles.spans(), lead=keys.descending(ranks), rider=riders)


class ListEntries(NamedTuple):
    """Some entries of a column of lists, such as `redirects`. Entry i is `titles[i]`, in the list of row `rows[i]`."""

    rows: Array
    titles: Spans

    def select(self, some: slice) -> "ListEntries":
        return ListEntries(self.rows[some], self.titles.select(some))


def write_page_table(
    writer: StoreWriter, pages: SortedPages, redirects: Iterator[ListEntries], categories: Iterator[ListEntries]
) -> dict[str, int]:
    """The entries of the two columns of lists come in the order of the rows. Returns some totals for the manifest."""
    maker = _BatchMaker(pages, _ListColumn.started(redirects), _ListColumn.started(categories))
    batches = in_batches_of(pages.rows.toLocalIterator(prefetchPartitions=True), writer.batch_rows)
    writer.table(layout.PAGES, map(maker.columns, batches))
    totals = {"ranked_pages": maker.ranked_pages, "red_links": maker.red_links}
    if pages.knows_disambiguation:
        totals["disambiguation_pages"] = maker.disambiguation_pages
    return totals


@dataclass
class _ListColumn:
    """Cuts blocks of entries at the ends of batches. The block that is `held` has the next entries."""

    held: ListEntries | None
    later: Iterator[ListEntries]

    @staticmethod
    def started(blocks: Iterator[ListEntries]) -> "_ListColumn":
        """Waits for the first block, so that the sort behind the blocks is over before the page table is read."""
        return _ListColumn(next(blocks, None), blocks)

    def of_rows(self, start: int, stop: int) -> pa.Array:
        counts = np.zeros(stop - start, np.int64)
        titles = []
        for entries in self._take_before(stop):
            counts += np.bincount(entries.rows.astype(np.int64) - start, minlength=len(counts))
            titles.append(entries.titles.packed())
        return list_array(Strings.concatenate(titles).to_arrow(), offsets_of(counts))

    def _take_before(self, row: int) -> Iterable[ListEntries]:
        while self.held is not None:
            # With a number of another type, NumPy would convert all the rows.
            cut = int(np.searchsorted(self.held.rows, np.array(row, self.held.rows.dtype)))
            yield self.held.select(slice(cut))
            if cut < len(self.held.rows):
                self.held = self.held.select(slice(cut, None))
                return
            self.held = next(self.later, None)


@dataclass
class _BatchMaker:
    """Makes the columns of one batch after another, and keeps what a batch needs to know of the earlier ones."""

    pages: SortedPages
    redirects: _ListColumn
    categories: _ListColumn
    rows_done: int = 0
    last_rank: float = np.nan
    last_place: int = 0
    ranked_pages: int = 0
    red_links: int = 0
    disambiguation_pages: int = 0

    def columns(self, rows: Strings) -> list[pa.Array]:
        start = self.rows_done
        stop = start + len(rows)
        lead, titles, riders = self.pages.key.unpack(rows)
        ranks = keys.from_descending(lead)
        is_ranked = ~np.isnan(ranks)
        places = self._places(ranks)
        is_wiki = self.pages.key == _WIKI_KEY
        has_facts = np.full(len(rows), is_wiki)
        has_disambiguation = np.full(len(rows), self.pages.knows_disambiguation)
        facts = riders["facts"] if is_wiki else np.zeros(len(rows), FACTS)

        self.rows_done = stop
        self.last_rank = ranks[-1]
        self.last_place = places[-1]
        self.ranked_pages += int(is_ranked.sum())
        self.red_links += int(facts["red_links"].sum())
        self.disambiguation_pages += int(facts["disambiguation"].sum())
        columns = {
            "title": titles.packed().to_arrow(),
            "page_id": number_array(facts["page_id"], has_facts & (facts["page_id"] >= 0)),
            "namespace": number_array(facts["namespace"], has_facts),
            "bytes": number_array(facts["bytes"].astype(np.int64), has_facts),
            "rank": number_array(ranks, is_ranked),
            "place": number_array(places.astype(np.int32), is_ranked),
            "links_in": number_array(riders["in_graph"]["links_in"]),
            "links_out": number_array(riders["in_graph"]["links_out"]),
            "red_links": number_array(facts["red_links"]),
            "redirects": self.redirects.of_rows(start, stop),
            "categories": self.categories.of_rows(start, stop),
            "wikidata": _item_column(facts["wikidata"]),
            "disambiguation": number_array(facts["disambiguation"], has_disambiguation),
        }
        return [columns[name] for name in layout.COLUMNS[layout.PAGES]]

    def _places(self, ranks: Floats) -> Ints:
        """Places count from 1, and pages with equal ranks share the place of the first."""
        is_tied = ranks == np.append(self.last_rank, ranks[:-1])
        untied_places = self.rows_done + 1 + np.arange(len(ranks))
        return np.maximum.accumulate(np.where(is_tied, self.last_place, untied_places))


def _item_column(numbers: Ids) -> pa.Array:
    """The name of each page's Wikidata item, or null."""
    has_item = numbers > 0
    names = item_names(numbers[has_item])
    items_before_row = offsets_of(has_item)
    return string_array(names.data, names.offsets[items_before_row], has_item)
