"""Finds the pages that use some templates, from `templatelinks`. That table has the templates of templates too."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.native.arrays import Flags
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import Ending
from wikigraph.read.sql.tokenizer import NUMBER, TITLE
from wikigraph.read.sql_wiki.blocks import Keyed, PageRows, Targets, split_keys
from wikigraph.read.sql_wiki.pages import NumberedPageIds
from wikigraph.read.sql_wiki.table_set import TableSet
from wikigraph.wiki.blocks import Role
from wikigraph.wiki.conventions import TEMPLATE
from wikigraph.wiki.templates import SoughtTemplates, TemplateUsers


class _TemplateRow(NamedTuple):
    """A row of some table that names a template. `title` has the prefix of the namespace."""

    id: int
    title: str


def check_template_links(tables: TableSet) -> None:
    """Refuse a templatelinks that is missing or cannot be read, before the long work."""
    why = ", which tells the pages that use a template"
    if "page_props" in tables.tables:
        why += " (page_props marks the disambiguation pages without `disambiguation=`)"
    table = tables.required("templatelinks", why)
    if "tl_title" not in table.columns:
        table.require("tl_target_id")
        tables.require_link_targets(needed_by="templatelinks")


def find_template_users(
    tables: TableSet, records: RDD, pages: NumberedPageIds, named: list[str], prefix: str
) -> tuple[SoughtTemplates, list[TemplateUsers]]:
    """`named` has the titles of the templates, which start with the `prefix` of their namespace and its colon."""
    sought = SoughtTemplates.of(named, _template_redirects(records, prefix))
    titles = sought.all_titles()

    # For some months the table had both kinds of columns, and a row could have either kind filled.
    table_columns = tables.required("templatelinks").columns
    columns = {"tl_from": NUMBER}
    target_ids = {}
    if "tl_title" in table_columns:
        columns |= {"tl_namespace": NUMBER, "tl_title": TITLE}
    if "tl_target_id" in table_columns and "linktarget" in tables.tables:
        columns["tl_target_id"] = NUMBER
        target_ids = _target_ids(tables, records, titles, prefix)

    finder = _Finder(pages, titles, prefix, target_ids)
    *users, ending = tables.read("templatelinks", columns, finder.users_in).collect()
    tables.note_endings([ending])
    return sought, users


@dataclass(frozen=True)
class _Finder:
    """What a task needs to pick the rows of templatelinks that name some `titles`."""

    pages: NumberedPageIds
    titles: set[str]
    prefix: str
    # The id in linktarget of those titles that have one.
    target_ids: dict[str, int]

    def users_in(self, blocks: Iterator[SqlRows]) -> Iterator[TemplateUsers]:
        for rows in blocks:
            for title in self.titles:
                if (is_chosen := self._rows_naming(rows, title)).any():
                    ids = self.pages.ids_in_graph(rows["tl_from"][is_chosen])
                    yield TemplateUsers(title, ids.pages(ids.reach_a_page()))

    def _rows_naming(self, rows: SqlRows, title: str) -> Flags:
        is_chosen = np.zeros(len(rows), np.bool_)
        if title in self.target_ids:
            is_chosen |= rows["tl_target_id"] == self.target_ids[title]
        if "tl_title" in rows.lines:
            name = title.removeprefix(self.prefix).encode()
            is_chosen |= (rows["tl_namespace"] == TEMPLATE) & rows.text("tl_title").equal_to(name)
        return is_chosen


def _template_redirects(records: RDD, prefix: str) -> dict[str, str]:
    """The target of each template that redirects to a template."""
    titles = dict(records.flatMap(partial(_templates_that_redirect, prefix)).collect())
    targets: list[_TemplateRow] = records.flatMap(partial(_templates_named, "redirect", prefix)).collect()
    return {titles[page_id]: target for page_id, target in targets if page_id in titles}


def _target_ids(tables: TableSet, records: RDD, titles: set[str], prefix: str) -> dict[str, int]:
    if "linktarget" in tables.used:
        rows = records.flatMap(partial(_sought_targets, titles, prefix)).collect()
    else:
        targets = tables.read_link_targets(needed_by="templatelinks")
        *rows, ending = targets.flatMap(partial(_sought_targets_or_ending, titles, prefix)).collect()
        tables.note_endings([ending])
    return {title: target_id for target_id, title in rows}


def _sought_targets(titles: set[str], prefix: str, record: object) -> list[_TemplateRow]:
    return [row for row in _templates_named("linktarget", prefix, record) if row.title in titles]


def _sought_targets_or_ending(titles: set[str], prefix: str, record: object) -> list[_TemplateRow] | list[Ending]:
    return [record] if isinstance(record, Ending) else _sought_targets(titles, prefix, record)


def _templates_that_redirect(prefix: str, record: object) -> list[_TemplateRow]:
    if not isinstance(record, PageRows):
        return []
    return _templates_among(record.kept.take(record.kept_roles == Role.REDIRECT), prefix)


def _templates_named(table: str, prefix: str, record: object) -> list[_TemplateRow]:
    if not (isinstance(record, Targets) and record.table == table):
        return []
    return _templates_among(record.named, prefix)


def _templates_among(rows: Keyed, prefix: str) -> list[_TemplateRow]:
    namespaces, names = split_keys(rows.keys.spans())
    is_template = namespaces == TEMPLATE
    ids_and_names = zip(rows.ids[is_template].tolist(), names.select(is_template).packed().texts(), strict=True)
    return [_TemplateRow(row_id, prefix + name) for row_id, name in ids_and_names]
