"""Joins the rows of `pagelinks` as they are read, by two lookups each, and sorts them into lists."""

from collections.abc import Iterator
from functools import partial

from minispark import RDD
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import Ending
from wikigraph.read.sql.tokenizer import NUMBER
from wikigraph.read.sql_wiki.table_set import TableSet
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.joining import IdPairs, Joiner, LinkLists, RoutedLinks
from wikigraph.wiki.tally import Tally

# One core unpacks a table, and one reads its rows. More cannot share that work.
_CORES_A_TABLE = 2


def join_page_links(
    tables: TableSet, joiner: Joiner, id_pairs: RDD | None, beside: RDD | None
) -> tuple[LinkLists, Tally]:
    """Cached lists, and what became of all rows.

    `id_pairs` has the rows of pagelinks if those have been read already, as the older schema must be.
    `beside` is a cached RDD that reads another table. It is computed at the same time, if there are cores for both.
    """
    engine = tables.engine
    if id_pairs is None:
        records = tables.read("pagelinks", {"pl_from": NUMBER, "pl_target_id": NUMBER}, partial(_route_rows, joiner))
    else:
        records = id_pairs.mapPartitions(joiner.route)
    engine.cache(records)
    if beside is not None and engine.workers >= 2 * _CORES_A_TABLE:
        records.union(beside).count()  # One job fills both caches.
    tally = _count(tables, records)

    lists = joiner.sort(engine, records.filter(lambda record: isinstance(record, RoutedLinks)))
    # The edges take twice the room of their lists, so they should go as early as they can.
    engine.cache(lists.links).count()
    engine.cache(lists.red_links).count()
    records.unpersist()
    return lists, tally


def _route_rows(joiner: Joiner, blocks: Iterator[SqlRows]) -> Iterator[RoutedLinks]:
    return joiner.route(IdPairs(rows["pl_from"], rows["pl_target_id"]) for rows in blocks)


def _count(tables: TableSet, records: RDD) -> Tally:
    summaries = records.map(lambda record: record.tally if isinstance(record, RoutedLinks) else record).collect()
    tables.note_endings(each for each in summaries if isinstance(each, Ending))
    tally = sum((each for each in summaries if not isinstance(each, Ending)), Tally())
    tables.refuse_mostly_dangling("pagelinks", tally[Drop.WITHOUT_A_ROW], tally.total())
    return tally
