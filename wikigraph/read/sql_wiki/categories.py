"""The memberships of categories, from `categorylinks`. A category's page is identified by its page id."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Flags, Ints
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import Ending
from wikigraph.read.sql.tokenizer import NUMBER, TITLE
from wikigraph.read.sql_wiki.blocks import PageRows, Targets, keys_of, split_keys
from wikigraph.read.sql_wiki.pages import NumberedPageIds
from wikigraph.read.sql_wiki.table_set import TableSet
from wikigraph.wiki.blocks import MEMBER, OWN_PAGE, SUBCATEGORY, Memberships, Role
from wikigraph.wiki.conventions import CATEGORY
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.id_map import IdMap


class _NamedIds(NamedTuple):
    """Rows of linktarget that name categories."""

    names: Strings
    ids: Ints


class _CategoryTargets(NamedTuple):
    """`places` goes from a target's id to the place of its category among the `names`, or to -1."""

    names: Strings
    places: IdMap


class _FiledRows(NamedTuple):
    """A block's memberships, and how many of its rows have an id that leads nowhere."""

    memberships: Memberships
    dangling: int


@dataclass(frozen=True)
class _Filer:
    """What a task needs to turn rows of categorylinks into Memberships."""

    pages: NumberedPageIds
    # From a page id to 1 if the page is that of a category, and else to 0.
    is_category: Broadcast[IdMap]
    # None for the older schema, which has each category's name in its row.
    targets: Broadcast[_CategoryTargets] | None

    def file(self, blocks: Iterator[SqlRows]) -> Iterator[_FiledRows]:
        for rows in blocks:
            page_ids = rows["cl_from"]
            ids = self.pages.ids_in_graph(page_ids)
            names, places, is_named = self._categories(rows)
            members = np.flatnonzero(is_named & ids.reach_a_page())
            subcategories = np.flatnonzero(is_named & (self.is_category.value[page_ids] > 0))
            memberships = Memberships.of(
                categories=names.select(places[np.append(members, subcategories)]),
                kinds=np.repeat(np.array([MEMBER, SUBCATEGORY], np.uint8), [len(members), len(subcategories)]),
                numbers=np.append(ids.pages(members), page_ids[subcategories].astype(np.uint32)),
            )
            is_dangling = ~is_named | ids.are_dropped_for(Drop.WITHOUT_A_ROW)
            yield _FiledRows(memberships, int(np.count_nonzero(is_dangling)))

    def _categories(self, rows: SqlRows) -> tuple[Spans, Ints, Flags]:
        """Some names, the place of each row's category among them, and whether the row has a category at all."""
        if self.targets is None:
            _, is_valid = keys_of(rows, "cl_to", np.full(len(rows), CATEGORY))
            return rows.text("cl_to"), np.arange(len(rows)), is_valid
        targets = self.targets.value
        places = targets.places[rows["cl_target_id"]].astype(np.int64)
        return targets.names.spans(), places, places >= 0


def check_category_links(tables: TableSet) -> None:
    """Refuse a categorylinks that cannot be read, before the long work."""
    table = tables.tables.get("categorylinks")
    if table and "cl_to" not in table.columns:
        table.require("cl_target_id")
        tables.require_link_targets(needed_by="categorylinks")


@dataclass(frozen=True)
class CategoryLinks:
    """The table, ready to be read. `filed` is a cached RDD that reads it, and may be computed beside another table."""

    tables: TableSet
    filed: RDD
    own_pages: RDD

    def memberships(self) -> RDD:
        """Cached blocks of Memberships. This reads the table if that has not been done, and checks it."""
        *dangling, ending = self.filed.map(_dangling_or_ending).collect()
        self.tables.note_endings([ending])
        self.tables.note_dangling("categorylinks", sum(dangling), ending.rows)
        memberships = self.filed.filter(lambda record: isinstance(record, _FiledRows)).map(attrgetter("memberships"))
        return memberships.union(self.own_pages)


def _dangling_or_ending(record: _FiledRows | Ending) -> int | Ending:
    return record if isinstance(record, Ending) else record.dangling


def open_category_links(tables: TableSet, records: RDD, pages: NumberedPageIds) -> CategoryLinks:
    """`records` has the PageRows, and the Targets of the tables that have been read."""
    engine = tables.engine
    own_pages = engine.cache(records.flatMap(_own_pages))
    page_ids = concatenated(own_pages.map(attrgetter("numbers")).collect(), np.uint32)
    is_category = engine.context.broadcast(IdMap.from_arrays(page_ids, np.ones_like(page_ids), absent=0))

    if "cl_to" in tables.required("categorylinks").columns:
        columns = {"cl_from": NUMBER, "cl_to": TITLE}
        filer = _Filer(pages, is_category, targets=None)
    else:
        columns = {"cl_from": NUMBER, "cl_target_id": NUMBER}
        filer = _Filer(pages, is_category, engine.context.broadcast(_category_targets(tables, records)))
    return CategoryLinks(tables, engine.cache(tables.read("categorylinks", columns, filer.file)), own_pages)


def _own_pages(record: object) -> Iterator[Memberships]:
    if isinstance(record, PageRows):
        namespaces, names = split_keys(record.kept.keys.spans())
        is_category = (namespaces == CATEGORY) & (record.kept_roles != Role.REDIRECT)
        page_ids = record.kept.ids[is_category].astype(np.uint32)
        yield Memberships.of(names.select(is_category), np.full(len(page_ids), OWN_PAGE, np.uint8), page_ids)


def _category_targets(tables: TableSet, records: RDD) -> _CategoryTargets:
    if "linktarget" in tables.used:
        blocks = records.flatMap(_categories_among_targets).collect()
    else:
        *blocks, ending = tables.read_link_targets(needed_by="categorylinks").flatMap(_categories_or_ending).collect()
        tables.note_endings([ending])
    ids = concatenated((block.ids for block in blocks), np.int64)
    names = Strings.concatenate([block.names for block in blocks])
    return _CategoryTargets(names, IdMap.from_arrays(ids, np.arange(len(ids)), absent=-1))


def _categories_among_targets(record: object) -> list[_NamedIds]:
    if not (isinstance(record, Targets) and record.table == "linktarget"):
        return []
    namespaces, names = split_keys(record.named.keys.spans())
    is_category = namespaces == CATEGORY
    return [_NamedIds(names.select(is_category).packed(), record.named.ids[is_category])]


def _categories_or_ending(record: object) -> list[_NamedIds] | list[Ending]:
    return [record] if isinstance(record, Ending) else _categories_among_targets(record)
