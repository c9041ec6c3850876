"""Matches the titles in `linktarget` and `redirect` with those in `page`, and so finds where each target's links end.

The title dictionary numbers the titles. The driver does the rest, in arrays that go by those numbers or by ids.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.native.arrays import Array, Ids, Ints
from wikigraph.read.sql_wiki.blocks import PageRows, Selection, Targets, are_among
from wikigraph.read.sql_wiki.id_map import IdMap, IdRange
from wikigraph.read.sql_wiki.pages import NumberedPageIds
from wikigraph.read.sql_wiki.table_set import TableSet
from wikigraph.wiki.blocks import Role
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import LinkEnds, code_of
from wikigraph.wiki.redirects import follow_redirects
from wikigraph.wiki.titles import WikiTitles

log = logging.getLogger(__name__)

_NO_IDS = np.empty(0, np.int64)


class _RowIds(NamedTuple):
    """The ids of some rows of a `table`."""

    table: str
    # The rows whose titles the dictionary is asked for.
    asked: Ints
    # The rows that name a title in a namespace in which no page or redirect matters.
    elsewhere: Ints = _NO_IDS
    # The rows that name no title of this wiki.
    unnamed: Ints = _NO_IDS


class _Question(NamedTuple):
    keys: Strings
    rows: _RowIds


class _Answer(NamedTuple):
    """`titles` has the number of the title of each of the rows that were asked for, or ABSENT."""

    rows: _RowIds
    titles: Ids


@dataclass(frozen=True)
class RedirectList:
    """For each redirect, in the order of the table `page`: the title that it names, and the end of its chain."""

    targets: Ids
    ends: LinkEnds


class Matches(NamedTuple):
    # From the id of a target to the code of its end, as in LinkEnds.
    target_ends: IdMap
    redirects: RedirectList


def match_titles(
    tables: TableSet, records: RDD, pages: NumberedPageIds, titles: WikiTitles, *, keeps_red_links: bool
) -> Matches:
    """`records` has the PageRows and the Targets. Their titles are added to the dictionary."""
    answers = _number_titles(tables.engine, records, titles.dictionary, pages.selection, pages.namespaces)
    ends = titles.missing_order.all_missing()
    redirect_titles = _place_pages(tables, _of_table(answers, "page"), pages, ends)
    redirect_targets = _place_redirects(tables, _of_table(answers, "redirect"), pages, redirect_titles, ends)

    has_target = redirect_targets != ABSENT
    follow_redirects(ends, redirect_titles[has_target], redirect_targets[has_target])
    if not keeps_red_links:
        ends.drop(ends.reach_a_missing_title(), Drop.RED_LINK)

    target_ends = _map_targets(answers, ends)
    if "linktarget" in tables.used:
        tables.required("linktarget").refuse_repeats(target_ends.repeats)
    answers.unpersist()
    return Matches(target_ends, RedirectList(redirect_targets, ends.take(redirect_titles)))


def _number_titles(
    engine: Engine, records: RDD, dictionary: TitleDictionary, selection: Selection, namespaces: list[int]
) -> RDD:
    """Cached Answers for all rows.

    Most targets are in namespaces that were not asked for. Those matter only if they are redirects, so they are looked
    up but not added, which keeps the dictionary small.
    """
    keyed = records.zipWithUniqueId().map(_id_first)
    to_add = engine.cache(keyed.flatMapValues(partial(_titles_to_add, selection)))
    to_find = engine.cache(keyed.flatMapValues(partial(_titles_to_find, selection, namespaces)))
    keys = attrgetter("keys")
    rows = attrgetter("rows")
    added = dictionary.add(to_add.mapValues(keys), to_add.mapValues(rows), dictionary.count)
    found = dictionary.find(to_find.mapValues(keys), to_find.mapValues(rows), dictionary.count)
    answers = engine.cache(added.union(found).values().map(_Answer._make))
    answers.count()
    to_add.unpersist()
    to_find.unpersist()
    return answers


def _id_first(numbered: tuple[object, int]) -> tuple[int, object]:
    record, number = numbered
    return number, record


def _titles_to_add(selection: Selection, record: object) -> Iterator[_Question]:
    if isinstance(record, PageRows):
        pages = record.kept.take(record.kept_roles != Role.OTHER)
        yield _Question(pages.keys, _RowIds("page", pages.ids))
    elif isinstance(record, Targets):
        wanted = record.named.take(selection.wants(record.named.namespaces()))
        yield _Question(wanted.keys, _RowIds(record.table, wanted.ids, unnamed=record.unnamed))


def _titles_to_find(selection: Selection, namespaces_with_pages: list[int], record: object) -> Iterator[_Question]:
    if isinstance(record, Targets):
        namespaces = record.named.namespaces()
        is_unwanted = ~selection.wants(namespaces)
        may_be_found = are_among(namespaces, namespaces_with_pages)
        asked = record.named.take(is_unwanted & may_be_found)
        elsewhere = record.named.ids[is_unwanted & ~may_be_found]
        yield _Question(asked.keys, _RowIds(record.table, asked.ids, elsewhere=elsewhere))


def _of_table(answers: RDD, table: str) -> Iterator[_Answer]:
    found: Iterator[_Answer] = answers.filter(lambda answer: answer.rows.table == table).toLocalIterator()
    return found


def _place_pages(tables: TableSet, answers: Iterator[_Answer], pages: NumberedPageIds, ends: LinkEnds) -> Ids:
    """Lead the title of each page of the graph to that page. Returns the title of each redirect."""
    redirect_titles = np.empty(pages.redirect_count, np.uint32)
    for rows, titles in answers:
        ids = pages.ids_in_graph(rows.asked)
        is_in_graph = ids.reach_a_page()
        ends.lead_to_pages(titles[is_in_graph], ids.pages(is_in_graph))
        redirect_titles[pages.redirect_places.value[rows.asked[~is_in_graph]]] = titles[~is_in_graph]
    ends.drop(redirect_titles, Drop.WITHOUT_A_ROW)  # That holds until its row in the table redirect is found.

    titles_with_a_page = len(ends) - np.count_nonzero(ends.reach_a_missing_title())
    if titles_with_a_page < pages.partitions.pages + pages.redirect_count:
        raise InputError(f"{tables.required('page').source.name} has two pages with one title. Fetch it again.")
    return redirect_titles


def _place_redirects(
    tables: TableSet, answers: Iterator[_Answer], pages: NumberedPageIds, redirect_titles: Ids, ends: LinkEnds
) -> Ids:
    """Give each redirect the reason to drop a link whose chain stops there. Returns each one's target, or ABSENT."""
    redirect_targets = np.full(pages.redirect_count, ABSENT, np.uint32)
    # The ids of the rows whose page is no redirect.
    strays = [_NO_IDS]
    row_count = 0
    for rows, titles in answers:
        is_found = titles != ABSENT
        for ids, targets, reason in (
            (rows.asked[is_found], titles[is_found], Drop.LOOP),
            (rows.asked[~is_found], None, Drop.OTHER_NAMESPACE),
            (rows.elsewhere, None, Drop.OTHER_NAMESPACE),
            (rows.unnamed, None, Drop.BROKEN_REDIRECT),
        ):
            places = pages.redirect_places.value[ids]
            is_redirect = places >= 0
            ends.drop(redirect_titles[places[is_redirect]], reason)
            if targets is not None:
                redirect_targets[places[is_redirect]] = targets[is_redirect]
            strays.append(ids[~is_redirect])
            row_count += len(ids)
    without_a_row = int(np.count_nonzero(ends.take(redirect_titles).are_dropped_for(Drop.WITHOUT_A_ROW)))
    _check_redirect_rows(tables, row_count, np.concatenate(strays), with_a_row=pages.redirect_count - without_a_row)
    if without_a_row:
        log.info("redirects that have no row in the table redirect, and so lead nowhere: %s", f"{without_a_row:,}")
    return redirect_targets


def _check_redirect_rows(tables: TableSet, row_count: int, strays: Ints, *, with_a_row: int) -> None:
    if row_count:
        distinct_ids = with_a_row + len(np.unique(strays))
        tables.required("redirect").refuse_repeats(row_count - distinct_ids)
    tables.note_dangling("redirect", len(strays), row_count)


def _map_targets(answers: RDD, ends: LinkEnds) -> IdMap:
    """From the id of each row of linktarget to the code of its end."""
    id_range = IdRange.merged(answers.flatMap(_ranges_of_target_ids).collect())
    blocks = (block for answer in _of_table(answers, "linktarget") for block in _ends_of_rows(answer, ends))
    return IdMap.of(id_range, blocks, absent=code_of(Drop.WITHOUT_A_ROW))


def _ranges_of_target_ids(answer: _Answer) -> list[IdRange]:
    rows = answer.rows
    if rows.table != "linktarget":
        return []
    return [IdRange.of(ids) for ids in (rows.asked, rows.elsewhere, rows.unnamed)]


def _ends_of_rows(answer: _Answer, ends: LinkEnds) -> Iterator[tuple[Ints, Array]]:
    """Blocks of ids, with the code of each one's end."""
    rows, titles = answer
    is_found = titles != ABSENT
    yield rows.asked[is_found], ends.take(titles[is_found]).codes
    for ids, reason in (
        (rows.asked[~is_found], Drop.OTHER_NAMESPACE),
        (rows.elsewhere, Drop.OTHER_NAMESPACE),
        (rows.unnamed, Drop.INVALID_TITLE),
    ):
        yield ids, LinkEnds.all_dropped(len(ids), reason).codes
