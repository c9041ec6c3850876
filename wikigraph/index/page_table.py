"""The page table. A row is sorted as its rank, its title and a zero; its numbers ride behind those."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.arrow import list_array, number_array, offsets_of, string_array
from wikigraph.columns.strings import Spans, Strings
from wikigraph.graph.partitions import Partitions
from wikigraph.index.contents import FACTS, Contents, Titled
from wikigraph.native.arrays import Floats
from wikigraph.wiki.items import item_names

ORDER = np.dtype([("id", "u4"), ("links_in", "i4"), ("links_out", "i4")])
# A key's last field. The zero that ends the title stands before the facts, if it has any.
_TAIL = np.dtype([("has_facts", "u1"), ("order", ORDER)])
_FACTS = np.dtype([("end", "u1"), ("facts", FACTS)])
# Making a key takes some 300 bytes.
_KEYS_AT_A_TIME = 1 << 17
# The entries of a column of lists, in order and in blocks: the row of each entry's page, and its title.
Listed = Iterator[tuple[Any, Spans]]


def sort_keys(contents: Contents, ranks: RDD) -> RDD:
    graph = contents.graph
    joined = graph.titles.join(ranks).join(graph.backlinks.join(graph.links))
    with_facts = joined.join(contents.facts) if contents.facts else joined.mapValues(lambda page: (page, None))
    return with_facts.flatMap(partial(_keys, graph.partitions))


def _keys(partitions: Partitions, keyed: tuple[int, Any]) -> Iterator[Strings]:
    partition, (((titles, ranks), (backlinks, links)), facts) = keyed
    span, tails = partitions.span(partition), np.zeros(len(titles), _TAIL)
    order = tails["order"]
    order["id"], order["links_in"], order["links_out"] = (
        np.arange(span.start, span.stop),
        np.diff(backlinks.offsets),
        links,
    )
    for start in range(0, len(titles), _KEYS_AT_A_TIME):
        some = slice(start, start + _KEYS_AT_A_TIME)
        yield _joined(ranks[some], titles[some], None if facts is None else facts[some], tails[some])


def _joined(ranks: Floats, titles: Strings, facts: Any, tails: Any) -> Strings:
    columns = [keys.descending(np.where(np.isnan(ranks), np.copysign(np.nan, -1), ranks)), titles.spans()]
    if facts is not None:
        ended_facts = np.zeros(len(titles), _FACTS)
        ended_facts["facts"] = facts
        columns.append(ended_facts)
        tails["has_facts"] = 1
    return keys.joined(*columns, tails)


def order_of(rows: Strings) -> Any:
    return keys.tail(rows.spans(), ORDER)[1]


def titles_and_ids(rows: Strings) -> Titled:
    _, titles, _, order = _fields(rows)
    return Titled(titles.packed(), order["id"])


def _fields(rows: Strings) -> tuple[Any, Spans, Any, Any]:
    """The ranks, the titles, the facts or None, and the ORDER."""
    ranks, rest = keys.head(rows.spans(), ">u8")
    titles, tails = keys.tail(rest, _TAIL)
    titles, facts = keys.tail(titles, _FACTS) if tails["has_facts"].any() else (titles, None)
    return keys.from_descending(ranks), titles, None if facts is None else facts["facts"], tails["order"]


class PageTable:
    """Makes the columns of one batch after another."""

    def __init__(self, redirects: Listed, categories: Listed) -> None:
        self.totals = {"ranked_pages": 0, "red_links": 0}
        self._lists = _Lists(redirects), _Lists(categories)
        self._rows, self._last_rank, self._last_place = 0, np.nan, 0

    def columns(self, rows: Strings) -> list[pa.Array]:
        ranks, titles, facts, order = _fields(rows)
        first, self._rows = self._rows, self._rows + len(rows)
        is_known, is_ranked = np.full(len(rows), facts is not None), ~np.isnan(ranks)
        facts = np.zeros(len(rows), FACTS) if facts is None else facts
        is_tied = ranks == np.append(self._last_rank, ranks[:-1])
        places = np.maximum.accumulate(np.where(is_tied, self._last_place, np.arange(first, self._rows) + 1))
        self._last_rank, self._last_place = ranks[-1], places[-1]
        self.totals["ranked_pages"] += int(is_ranked.sum())
        self.totals["red_links"] += int(facts["red_links"].sum())
        return [
            titles.packed().to_arrow(),
            number_array(facts["page_id"], is_known & (facts["page_id"] >= 0)),
            number_array(facts["namespace"], is_known),
            number_array(facts["bytes"].astype(np.int64), is_known),
            number_array(ranks, is_ranked),
            number_array(places.astype(np.int32), is_ranked),
            *map(number_array, (order["links_in"], order["links_out"], facts["red_links"])),
            *(each.of_rows(first, self._rows) for each in self._lists),
            _items(facts["wikidata"]),
        ]


def _items(numbers: Any) -> pa.Array:
    has_one = numbers > 0
    items = item_names(numbers[has_one])
    return string_array(items.data, items.offsets[offsets_of(has_one)], has_one)


class _Lists:
    def __init__(self, blocks: Listed) -> None:
        self._blocks = blocks
        self._held = next(self._blocks, None)

    def of_rows(self, start: int, stop: int) -> pa.Array:
        counts, titles = np.zeros(stop - start, np.int64), []
        while self._held:
            rows, spans = self._held
            cut = np.searchsorted(rows, np.array(stop, rows.dtype))
            counts += np.bincount(rows[:cut].astype(np.int64) - start, minlength=len(counts))
            titles.append(spans.select(slice(cut)).packed())
            if cut < len(rows):
                self._held = rows[cut:], spans.select(slice(cut, None))
                break
            self._held = next(self._blocks, None)
        return list_array(Strings.concatenate(titles).to_arrow(), offsets_of(counts))
