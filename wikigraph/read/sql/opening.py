"""What every use of SQL tables starts with: the tables, their wiki, and its Wikidata items."""

import logging
from typing import Any

import numpy as np

from wikigraph.engine.protocols import Engine
from wikigraph.options import IndexOptions, LinkOptions
from wikigraph.read.finding import WikiFiles
from wikigraph.read.siteinfo import read_site
from wikigraph.read.source import Source
from wikigraph.read.sql import blocks
from wikigraph.read.sql.ids import IdMap
from wikigraph.read.sql.tables import (
    SqlTable,
    check_endings,
    find_tables,
    refuse_other_runs,
    refuse_two,
    run_of,
    say_unused,
)
from wikigraph.read.sql.tokenizer import NUMBER, TEXT
from wikigraph.wiki.conventions import MAIN, Conventions
from wikigraph.wiki.site import Site

log = logging.getLogger(__name__)


def open_wiki(
    engine: Engine, files: WikiFiles, options: LinkOptions | IndexOptions
) -> tuple[dict[str, SqlTable], Conventions, Site]:
    refuse_other_runs(files.tables + files.site_info)
    tables = find_tables(engine, files.tables, allow_truncated=options.allow_truncated)
    databases = [run_of(each.source.name)[0] for each in tables.values()] + [each.database for each in tables.values()]
    source = Source.input_of(engine, files.site_info[0]) if files.site_info else None
    database = next(filter(None, databases), None)
    if source:
        refuse_two("wikis", [(source.name, run_of(source.name)[0]), ("the SQL", database)])
    wiki = Conventions.of(site := read_site(source, database))
    if not site.namespaces and wiki.selection(options.namespaces) != {MAIN}:
        log.warning(
            "without the run's siteinfo-namespaces.json.gz, namespaces have their English names, or their numbers"
        )
    return tables, wiki, site


def read_items(engine: Engine, table: SqlTable, *, allow_truncated: bool) -> tuple[Any, list[str]]:
    """A broadcast IdMap from a page's id to its item's number, or to 0; and what is missing."""
    columns = {"pp_page": NUMBER, "pp_propname": TEXT, "pp_value": TEXT}
    *found, ending = table.read(engine, columns, blocks.items).collect()
    gaps = check_endings([ending], allow_truncated=allow_truncated)
    ids, numbers = (np.concatenate([np.empty(0, np.int64), *(block[k] for block in found)]) for k in (0, 1))
    items = IdMap.from_arrays(ids, numbers, absent=0)
    table.refuse_repeats(items.repeats)
    return engine.context.broadcast(items), gaps


def items_beside(engine: Engine, files: WikiFiles, site: Site, *, allow_truncated: bool) -> tuple[Any, list[str]]:
    """As `read_items`, for XML dumps. The map is None if there is no page_props among the files."""
    tables = find_tables(engine, files.tables, allow_truncated=allow_truncated)
    if "pagelinks" in tables:
        log.warning("the links are those of the XML. For those of the SQL tables, name only their files, as by *.gz")
    say_unused(tables, ["page_props"])
    if not (table := tables.get("page_props")):
        return None, []
    # The XML is dumped days after the tables, and ids are stable, so its date may differ.
    wikis = [(table.source.name, run_of(table.source.name)[0] or table.database), (files.dumps[0], site.database)]
    refuse_two("wikis", wikis)
    return read_items(engine, table, allow_truncated=allow_truncated)
