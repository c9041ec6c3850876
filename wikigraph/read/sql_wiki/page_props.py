"""What `page_props` says of pages: their Wikidata items, and which are disambiguation pages. It may lie beside XML."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from minispark import Broadcast
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.strings import Spans
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.native.arrays import Int32s, Ints
from wikigraph.read.finding import WikiFiles
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import SqlTable, check_endings, find_tables, refuse_two, say_unused
from wikigraph.read.sql.tokenizer import NUMBER, TEXT
from wikigraph.read.sql_wiki.table_set import wiki_in_name
from wikigraph.wiki.blocks import PageBlock
from wikigraph.wiki.id_map import IdMap
from wikigraph.wiki.resolved import ResolvedWiki
from wikigraph.wiki.site import Site

log = logging.getLogger(__name__)

_MOST_DIGITS = 10
# Setting this bit makes a capital ASCII letter small.
_LOWER_CASE = 0x20


class _Properties(NamedTuple):
    """Of some rows: the page ids that have items, the numbers of those, and the page ids of disambiguation pages."""

    page_ids: Ints
    numbers: Int32s
    disambiguation_ids: Ints


def with_page_props(engine: Engine, wiki: ResolvedWiki, page_props: SqlTable, plan: ReadingPlan) -> ResolvedWiki:
    """The wiki with each page's item, and whether it is a disambiguation page, among its facts."""
    columns = {"pp_page": NUMBER, "pp_propname": TEXT, "pp_value": TEXT}
    *blocks, ending = page_props.read(engine, columns, _properties_in).collect()
    gaps = check_endings([ending], allow_truncated=plan.allow_truncated)
    page_ids = concatenated((block.page_ids for block in blocks), np.int64)
    numbers = concatenated((block.numbers for block in blocks), np.int32)
    items = IdMap.from_arrays(page_ids, numbers, absent=0)
    page_props.refuse_repeats(items.repeats)
    disambiguation_ids = concatenated((block.disambiguation_ids for block in blocks), np.int64)
    is_disambiguation = IdMap.from_arrays(disambiguation_ids, np.ones_like(disambiguation_ids), absent=0)

    share = engine.context.broadcast
    pages = wiki.pages.map(partial(_add_properties, share(items), share(is_disambiguation)))
    disambiguation_by = "page_props", *wiki.disambiguation_by
    return replace(wiki, pages=pages, gaps=wiki.gaps + gaps, disambiguation_by=disambiguation_by)


def page_props_beside(engine: Engine, files: WikiFiles, site: Site, plan: ReadingPlan) -> SqlTable | None:
    """The table page_props that was given with XML dumps, if there is one."""
    tables = find_tables(engine, files.tables, allow_truncated=plan.allow_truncated)
    if "pagelinks" in tables:
        log.warning("the links are those of the XML. For those of the SQL tables, name only their files, as by *.gz")
    say_unused(tables, ["page_props"])
    table = tables.get("page_props")
    if table:
        # The XML is dumped days after the tables, and ids are stable, so only the wiki must be the same.
        its_wiki = wiki_in_name(table.source) or table.database
        refuse_two("wikis", [(table.source.name, its_wiki), (files.dumps[0], site.database)])
    elif plan.needs_items:
        raise InputError("the table page_props, which has the Wikidata items, is missing. Give it beside the XML.")
    return table


def _add_properties(items: Broadcast[IdMap], is_disambiguation: Broadcast[IdMap], pages: PageBlock) -> PageBlock:
    facts = pages.facts.copy()
    facts["wikidata"] = items.value[facts["page_id"]]
    facts["disambiguation"] |= is_disambiguation.value[facts["page_id"]] > 0
    return pages._replace(facts=facts)


def _properties_in(blocks: Iterator[SqlRows]) -> Iterator[_Properties]:
    for rows in blocks:
        page_ids = rows["pp_page"]
        names = rows.text("pp_propname")
        chosen = np.flatnonzero(names.equal_to(b"wikibase_item"))
        numbers = _item_numbers(rows.text("pp_value").select(chosen))
        is_item = (numbers > 0) & (numbers < 1 << 31)
        # The extension Disambiguator marks a page by the row alone, whose value is empty.
        disambiguation_ids = page_ids[names.equal_to(b"disambiguation")]
        yield _Properties(page_ids[chosen[is_item]], numbers[is_item].astype(np.int32), disambiguation_ids)


def _item_numbers(values: Spans) -> Ints:
    """The number after the Q of each value, or 0 for a value that is no item. All are read at once, digit by digit."""
    data, starts, ends = values
    starts_with_q = (data[starts] | _LOWER_CASE) == ord("q")
    is_item = starts_with_q & (ends - starts <= 1 + _MOST_DIGITS)
    numbers = np.zeros(len(starts), np.int64)
    for offset in range(1, 1 + _MOST_DIGITS):
        is_inside = starts + offset < ends
        digits = data[starts + offset] - np.uint8(ord("0"))  # Any other byte wraps around to 10 or more.
        numbers = np.where(is_inside, 10 * numbers + digits, numbers)
        is_item &= ~is_inside | (digits < 10)
    return np.where(is_item, numbers, 0)
