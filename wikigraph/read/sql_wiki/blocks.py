"""What is kept of the rows of `page`, `linktarget` and `redirect`.

A *key* is a title with its namespace's number before it, in four bytes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.columns import keys
from wikigraph.columns.strings import Spans, Strings
from wikigraph.errors import InputError
from wikigraph.native.arrays import Array, Bytes, Flags, Ids, Int32s, Ints
from wikigraph.read.sql import tokenizer
from wikigraph.read.sql.statements import SqlRows
from wikigraph.wiki.blocks import Role
from wikigraph.wiki.conventions import CATEGORY, MAIN, MEDIA, SPECIAL
from wikigraph.wiki.joining import IdPairs


def are_among(namespaces: Array, few: Iterable[int]) -> Flags:
    """Like `np.isin`, which is slower for so few."""
    is_among = np.zeros(len(namespaces), np.bool_)
    for number in few:
        is_among |= namespaces == number
    return is_among


@dataclass(frozen=True)
class Selection:
    """Which pages are in the graph. `wanted` is None for every namespace."""

    wanted: frozenset[int] | None
    follows_redirects: bool

    def wants(self, namespaces: Array) -> Flags:
        return namespaces >= 0 if self.wanted is None else are_among(namespaces, self.wanted)


class Keyed(NamedTuple):
    """Keys, with the id of each one's row."""

    keys: Strings
    ids: Ints

    def take(self, chosen: Array) -> "Keyed":
        return Keyed(self.keys.take(chosen), self.ids[chosen])

    def namespaces(self) -> Int32s:
        namespaces, _ = split_keys(self.keys.spans())
        return namespaces


class PageRows(NamedTuple):
    """A block of the table `page`."""

    # For every row.
    ids: Ints
    roles: Bytes
    # For the rows that are needed later: those of the graph, of redirects, and of categories.
    kept: Keyed
    kept_roles: Bytes
    kept_sizes: Ids
    invalid_titles: int


class Targets(NamedTuple):
    """A block of the `table` linktarget or redirect: the rows that name a title, and the ids of those that do not."""

    table: str
    named: Keyed
    unnamed: Ints
    # The unnamed rows of redirect that lead to another site or a special page, with those targets as keys.
    outside: Keyed | None = None


def keys_of(rows: SqlRows, title_column: str, namespaces: Ints) -> tuple[Spans, Flags]:
    """Each row's key, and whether a page could have it."""
    titles = rows.text(title_column)
    is_title = _are_titles(titles)
    data, starts, ends = titles
    # The tokenizer leaves a gap before each title, so that a key needs no copy.
    tokenizer.prefix_namespaces(data, starts, namespaces)
    is_namespace = (namespaces >= 0) & (namespaces < 1 << 31)
    return Spans(data, starts - tokenizer.GAP, ends), is_title & is_namespace


def _are_titles(texts: Spans) -> Flags:
    is_title = np.empty(len(texts.starts), np.bool_)
    tokenizer.mark_titles(*texts, is_title)
    return is_title


def split_keys(whole_keys: Spans) -> tuple[Int32s, Spans]:
    """The namespaces, and the titles within them."""
    return keys.head(whole_keys, "<i4")


def full_titles(namespace_names: dict[int, str], whole_keys: Spans) -> Spans:
    """Keys as titles, each after the name of its namespace. A namespace without a name is called by its number."""
    namespaces, titles = split_keys(whole_keys)
    if not namespaces.any():
        return titles
    numbers, places = np.unique(namespaces, return_inverse=True)
    prefixes = ["" if number == MAIN else f"{namespace_names.get(number, number)}:" for number in numbers.tolist()]
    prefix_of_each = Strings.of(prefix.encode() for prefix in prefixes).spans().select(places)
    return keys.joined(prefix_of_each, titles).spans()


def page_rows(file_name: str, selection: Selection, blocks: Iterator[SqlRows]) -> Iterator[PageRows]:
    for rows in blocks:
        _refuse_numbers_that_wrap(file_name, rows)
        namespaces = rows["page_namespace"]
        page_keys, is_valid = keys_of(rows, "page_title", namespaces)

        roles = np.full(len(rows), Role.OTHER, np.uint8)
        roles[is_valid & selection.wants(namespaces)] = Role.IN_GRAPH
        if selection.follows_redirects:
            roles[is_valid & (rows["page_is_redirect"] > 0)] = Role.REDIRECT

        is_category = is_valid & (namespaces == CATEGORY)
        kept = np.flatnonzero((roles != Role.OTHER) | is_category)
        ids = rows["page_id"].copy()
        sizes = rows["page_len"][kept] if "page_len" in rows.lines else np.zeros(len(kept))
        yield PageRows(
            ids=ids,
            roles=roles,
            kept=Keyed(page_keys.select(kept).packed(), ids[kept]),
            kept_roles=roles[kept],
            kept_sizes=sizes.astype(np.uint32),
            invalid_titles=int(np.count_nonzero(~is_valid)),
        )


def _refuse_numbers_that_wrap(file_name: str, rows: SqlRows) -> None:
    """A page's length and a category's id are kept in 32 bits, as in MediaWiki. Other ids may take 63."""
    ids = rows["page_id"]
    wraps = {"page_id": (ids < 0) | ((ids >= 1 << 32) & (rows["page_namespace"] == CATEGORY))}
    if "page_len" in rows.lines:
        wraps["page_len"] = (rows["page_len"] < 0) | (rows["page_len"] >= 1 << 32)
    for column, is_wrong in wraps.items():
        if is_wrong.any():
            raise InputError(
                f"{file_name} has a {column} that is NULL, negative or past 2^32 - 1, which MediaWiki cannot have "
                "stored. It is probably damaged; fetch it again."
            )


def link_targets(blocks: Iterator[SqlRows]) -> Iterator[Targets]:
    for rows in blocks:
        target_keys, is_valid = keys_of(rows, "lt_title", rows["lt_namespace"])
        yield _targets("linktarget", rows["lt_id"], target_keys, is_valid)


def redirect_targets(blocks: Iterator[SqlRows]) -> Iterator[Targets]:
    for rows in blocks:
        target_keys, is_named = keys_of(rows, "rd_title", rows["rd_namespace"])
        if "rd_interwiki" in rows.lines:
            is_named &= rows.text("rd_interwiki").equal_to(b"")
        targets = _targets("redirect", rows["rd_from"], target_keys, is_named)
        yield targets._replace(outside=_outside_targets(rows, np.flatnonzero(~is_named)))


def _outside_targets(rows: SqlRows, unnamed: Ints) -> Keyed:
    """Those of the unnamed rows of redirect whose targets can be shown. A site's prefix counts as part of the title."""
    names = rows.text("rd_title").select(unnamed)
    namespaces = rows["rd_namespace"][unnamed]
    is_shown = are_among(namespaces, [MEDIA, SPECIAL])
    if "rd_interwiki" in rows.lines:
        sites = rows.text("rd_interwiki").select(unnamed)
        has_site = sites.ends > sites.starts
        colons = keys.as_spans(np.full(len(unnamed), ord(":"), np.uint8))
        colons_after_sites = colons._replace(ends=colons.starts + has_site)
        names = keys.joined(sites, colons_after_sites, names).spans()
        namespaces[has_site] = MAIN
        is_shown |= has_site
    is_shown &= _are_titles(names)
    target_keys = keys.joined(namespaces[is_shown].astype("<i4"), names.select(is_shown))
    return Keyed(target_keys, rows["rd_from"][unnamed[is_shown]])


def titled_links(blocks: Iterator[SqlRows]) -> Iterator[Targets | IdPairs]:
    """Splits the older pagelinks, which names each link's target, into the two tables that newer dumps have.

    A target gets an id for each run of rows that name it. Dumps have the rows in that order, so runs are long.
    """
    id_count = 0
    for rows in blocks:
        target_keys, is_valid = keys_of(rows, "pl_title", rows["pl_namespace"])
        starts_a_run = keys.Runs().firsts(target_keys)
        ids = id_count - 1 + starts_a_run.cumsum()
        id_count = int(ids[-1]) + 1
        yield _targets("linktarget", ids[starts_a_run], target_keys.select(starts_a_run), is_valid[starts_a_run])
        yield IdPairs(rows["pl_from"].copy(), ids)


def _targets(table: str, ids: Ints, target_keys: Spans, is_named: Flags) -> Targets:
    return Targets(table, Keyed(target_keys.select(is_named).packed(), ids[is_named]), ids[~is_named])
