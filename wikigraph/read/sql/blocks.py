"""What is kept of each table's rows. A *key* is a title with its namespace's number before it, in four bytes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wikigraph.columns import keys
from wikigraph.columns.strings import Spans, Strings
from wikigraph.errors import InputError
from wikigraph.native.arrays import Flags, Ints
from wikigraph.read.sql import tokenizer
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tokenizer import GAP
from wikigraph.wiki.conventions import CATEGORY, MAIN


def among(namespaces: Ints, few: Iterable[int]) -> Flags:
    return np.logical_or.reduce([namespaces == number for number in few] or [np.zeros(len(namespaces), np.bool_)])


@dataclass(frozen=True)
class Selection:
    """Which pages are in the graph. `wanted` is None for every namespace."""

    wanted: frozenset[int] | None
    resolves: bool

    def wants(self, namespaces: Ints) -> Flags:
        return namespaces >= 0 if self.wanted is None else among(namespaces, self.wanted)


class Keyed(NamedTuple):
    """Keys, with the id of each one's row."""

    keys: Strings
    ids: Ints

    def take(self, which: Any) -> "Keyed":
        return Keyed(self.keys.take(which), self.ids[which])

    def split(self) -> tuple[Any, Spans]:
        """The namespaces, and the titles."""
        return keys.head(self.keys.spans(), "<i4")


# A page is in the graph; is a redirect that is followed; or neither.
NODE, REDIRECT, OTHER = range(3)


class PageRows(NamedTuple):
    """The `ids` and `roles` of all rows. Those that can be looked up are `kept`, and have `kept_roles` and `sizes`."""

    ids: Ints
    roles: Any
    kept: Keyed
    kept_roles: Any
    sizes: Any
    invalid: int


class Targets(NamedTuple):
    """Rows of `table` that name a title, and the ids of those that name none here."""

    table: str
    named: Keyed
    unnamed: Ints


class Items(NamedTuple):
    """Pages' ids, and the numbers of their Wikidata items."""

    ids: Ints
    numbers: Any


def keyed(rows: SqlRows, title: str, namespaces: Ints) -> tuple[Spans, Flags]:
    """Each row's key, and whether a page could have it."""
    (data, starts, ends), is_title = rows.text(title), np.empty(len(rows), np.bool_)
    tokenizer.mark_titles(data, starts, ends, is_title)
    tokenizer.prefix_namespaces(data, starts, namespaces)
    return Spans(data, starts - GAP, ends), is_title & (namespaces >= 0) & (namespaces < 1 << 31)


def pages(name: str, selection: Selection, blocks: Iterator[SqlRows]) -> Iterator[PageRows]:
    for rows in blocks:
        _refuse_numbers_that_wrap(name, rows)
        namespaces, is_redirect = rows["page_namespace"], rows["page_is_redirect"] > 0
        titles, is_valid = keyed(rows, "page_title", namespaces)
        roles = np.where(is_redirect & selection.resolves, REDIRECT, np.where(selection.wants(namespaces), NODE, OTHER))
        roles = np.where(is_valid, roles, OTHER).astype(np.uint8)
        kept = np.flatnonzero((roles != OTHER) | (is_valid & (namespaces == CATEGORY)))
        ids = rows["page_id"].copy()
        sizes = (rows["page_len"][kept] if "page_len" in rows.lines else np.zeros(len(kept))).astype(np.uint32)
        yield PageRows(
            ids, roles, Keyed(titles.select(kept).packed(), ids[kept]), roles[kept], sizes, int((~is_valid).sum())
        )


def _refuse_numbers_that_wrap(name: str, rows: SqlRows) -> None:
    """A page's length and a category's id are kept in 32 bits, as in MediaWiki. Other ids may take 63."""
    ids = rows["page_id"]
    wraps = {"page_id": (ids < 0) | ((ids >= 1 << 32) & (rows["page_namespace"] == CATEGORY))}
    if "page_len" in rows.lines:
        wraps["page_len"] = (rows["page_len"] < 0) | (rows["page_len"] >= 1 << 32)
    for column, is_wrong in wraps.items():
        if is_wrong.any():
            raise InputError(
                f"{name} has a {column} that is NULL, negative or past 2^32 - 1, which MediaWiki cannot have stored. "
                "It is probably damaged; fetch it again."
            )


def link_targets(blocks: Iterator[SqlRows]) -> Iterator[Targets]:
    for rows in blocks:
        yield _targets("linktarget", rows["lt_id"], *keyed(rows, "lt_title", rows["lt_namespace"]))


def redirects(blocks: Iterator[SqlRows]) -> Iterator[Targets]:
    for rows in blocks:
        titles, is_valid = keyed(rows, "rd_title", rows["rd_namespace"])
        is_here = rows.text("rd_interwiki").equal_to(b"") if "rd_interwiki" in rows.lines else True
        yield _targets("redirect", rows["rd_from"], titles, is_valid & is_here)


def _targets(table: str, ids: Ints, titles: Spans, is_named: Flags) -> Targets:
    return Targets(table, Keyed(titles.select(is_named).packed(), ids[is_named]), ids[~is_named])


class NumberedLinks(NamedTuple):
    """Rows of the older pagelinks, which names each target, as the newer has them."""

    sources: Ints
    targets: Ints


def titled_links(blocks: Iterator[SqlRows]) -> Iterator[Targets | NumberedLinks]:
    """A target gets an id for each run of rows that name it. Dumps have them in that order, so runs are long."""
    count = 0
    for rows in blocks:
        titles, is_valid = keyed(rows, "pl_title", rows["pl_namespace"])
        is_first = keys.Runs().firsts(titles)
        ids = count - 1 + is_first.cumsum()
        count = int(ids[-1]) + 1
        yield _targets("linktarget", ids[is_first], titles.select(is_first), is_valid[is_first])
        yield NumberedLinks(rows["pl_from"].copy(), ids)


def items(blocks: Iterator[SqlRows]) -> Iterator[Items]:
    for rows in blocks:
        chosen = np.flatnonzero(rows.text("pp_propname").equal_to(b"wikibase_item"))
        data, starts, ends = rows.text("pp_value").select(chosen)
        numbers, is_item = np.zeros(len(chosen), np.int64), (data[starts] | 0x20 == ord("q")) & (ends - starts <= 11)
        for offset in range(1, 11):
            is_inside, digits = starts + offset < ends, data[starts + offset] - np.uint8(ord("0"))
            numbers, is_item = (
                np.where(is_inside, 10 * numbers + digits, numbers),
                is_item & (~is_inside | (digits < 10)),
            )
        is_item &= (numbers > 0) & (numbers < 1 << 31)
        yield Items(rows["pp_page"][chosen[is_item]], numbers[is_item].astype(np.int32))


def full_titles(block: Keyed, prefixes: dict[int, str]) -> Spans:
    """With their namespaces' names. One that has none is called by its number."""
    namespaces, titles = block.split()
    if not namespaces.any():
        return titles
    numbers, places = np.unique(namespaces, return_inverse=True)
    names = ("" if number == MAIN else f"{prefixes.get(number, number)}:" for number in numbers.tolist())
    return keys.joined(Strings.of(name.encode() for name in names).spans().select(places), titles).spans()
