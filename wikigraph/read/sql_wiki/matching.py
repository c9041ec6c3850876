"""Matches the titles in `linktarget` and `redirect` with those in `page`, and so finds where each target's links end.

The title dictionary numbers the titles. The driver does the rest, in arrays that go by those numbers or by ids.
"""

import logging
from collections.abc import Iterator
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
from wikigraph.native.arrays import Array, Flags, Ids, Ints
from wikigraph.read.sql_wiki.blocks import PageRows, Selection, Targets, are_among
from wikigraph.read.sql_wiki.pages import NumberedPageIds
from wikigraph.read.sql_wiki.table_set import TableSet
from wikigraph.wiki.blocks import Role
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import LinkEnds, code_of
from wikigraph.wiki.id_map import IdMap, IdRange
from wikigraph.wiki.redirects import Redirects, concern_the_graph, resolve_titles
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


class _OwnTitles(NamedTuple):
    """The title of each page of the graph, by its id; and that of each redirect, by its place among the redirects."""

    pages: Ids
    redirects: Ids


class _RedirectRows(NamedTuple):
    """What the table redirect says of each redirect. Its target is ABSENT unless the dictionary has that title."""

    has_row: Flags
    names_no_title: Flags
    targets: Ids


class RedirectList(NamedTuple):
    """For each redirect, in the order of the table `page`: whether it concerns the graph, and where it ends."""

    are_kept: Flags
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
    own = _titles_of_pages(tables, _of_table(answers, "page"), pages, titles.dictionary.bound)
    rows = _rows_of_redirects(tables, _of_table(answers, "redirect"), pages)

    is_followed = rows.targets != ABSENT
    redirects = Redirects(own.redirects[is_followed], rows.targets[is_followed])
    unusable = [
        (own.redirects[~is_followed], Drop.OTHER_NAMESPACE),
        (own.redirects[rows.names_no_title], Drop.BROKEN_REDIRECT),
        (own.redirects[~rows.has_row], Drop.WITHOUT_A_ROW),
    ]
    ends = resolve_titles(titles.missing_order, own.pages, redirects, unusable, keeps_red_links=keeps_red_links)

    target_ends = _map_targets(answers, ends)
    if "linktarget" in tables.used:
        tables.required("linktarget").refuse_repeats(target_ends.repeats)
    answers.unpersist()
    are_kept = concern_the_graph(Redirects(own.redirects, rows.targets), pages.wanted_redirects.value, ends)
    return Matches(target_ends, RedirectList(are_kept, ends.take(own.redirects)))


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


def _titles_of_pages(
    tables: TableSet, answers: Iterator[_Answer], pages: NumberedPageIds, title_count: int
) -> _OwnTitles:
    own = _OwnTitles(np.empty(pages.partitions.pages, np.uint32), np.empty(pages.redirect_count, np.uint32))
    is_taken = np.zeros(title_count, np.bool_)
    for rows, titles in answers:
        ids = pages.ids_in_graph(rows.asked)
        is_in_graph = ids.reach_a_page()
        own.pages[ids.pages(is_in_graph)] = titles[is_in_graph]
        redirect_places = pages.redirect_places.value[rows.asked[~is_in_graph]]
        own.redirects[redirect_places] = titles[~is_in_graph]
        is_taken[titles] = True
    if np.count_nonzero(is_taken) < len(own.pages) + len(own.redirects):
        raise InputError(f"{tables.required('page').source.name} has two pages with one title. Fetch it again.")
    return own


def _rows_of_redirects(tables: TableSet, answers: Iterator[_Answer], pages: NumberedPageIds) -> _RedirectRows:
    found = _RedirectRows(
        has_row=np.zeros(pages.redirect_count, np.bool_),
        names_no_title=np.zeros(pages.redirect_count, np.bool_),
        targets=np.full(pages.redirect_count, ABSENT, np.uint32),
    )
    place_of = pages.redirect_places.value
    # The ids of the rows whose page is no redirect.
    strays = [_NO_IDS]
    row_count = 0
    for rows, titles in answers:
        ids = np.concatenate([rows.asked, rows.elsewhere, rows.unnamed])
        places = place_of[ids]
        found.has_row[places[places >= 0]] = True
        strays.append(ids[places < 0])
        row_count += len(ids)

        asked = place_of[rows.asked]
        found.targets[asked[asked >= 0]] = titles[asked >= 0]
        unnamed = place_of[rows.unnamed]
        found.names_no_title[unnamed[unnamed >= 0]] = True
    _check_redirect_rows(tables, row_count, np.concatenate(strays), found.has_row)
    return found


def _check_redirect_rows(tables: TableSet, row_count: int, strays: Ints, has_row: Flags) -> None:
    with_a_row = int(np.count_nonzero(has_row))
    if row_count:
        distinct_ids = with_a_row + len(np.unique(strays))
        tables.required("redirect").refuse_repeats(row_count - distinct_ids)
    tables.note_dangling("redirect", len(strays), row_count)
    if without_a_row := len(has_row) - with_a_row:
        log.info("redirects that have no row in the table redirect, and so lead nowhere: %s", f"{without_a_row:,}")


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
