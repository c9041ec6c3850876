"""Reads whatever an index is to be built from."""

import logging

from wikigraph.engine.protocols import Engine
from wikigraph.errors import UsageError
from wikigraph.index.contents import Contents
from wikigraph.options import IndexOptions, TextOptions
from wikigraph.read.finding import find_wiki_or_graph
from wikigraph.read.graphs import load_graph
from wikigraph.read.tables.inputs import Table, TableInput, is_table

log = logging.getLogger(__name__)


def read_contents(engine: Engine, sources: TableInput, options: IndexOptions, text: TextOptions) -> Contents:
    if not is_table(sources) and (found := find_wiki_or_graph(engine, sources)):
        if text != TextOptions() or options.weights is not None or options.where:
            raise UsageError("`weights=`, `sep=` and the like describe a graph's text files, and this is a dump")
        # Each of the two takes a while to import.
        if found.dumps:
            from wikigraph.index.from_dumps import read_dumps

            return read_dumps(engine, found, options)
        from wikigraph.index.from_tables import read_tables

        if options.skip_damaged or options.as_of:
            raise UsageError(
                "`skip_damaged=True` and `as_of=` are for the pages of XML dumps, and these are SQL tables"
            )
        return read_tables(engine, found, options)
    if options.namespaces is not None or options.allow_truncated or options.skip_damaged or options.as_of:
        raise UsageError(
            "`namespaces=`, `as_of=`, `allow_truncated=True` and the like are for dumps, and this is a graph"
        )
    table = Table.find(engine, sources, "graph", text)
    if table.index:
        log.warning("an index is read as a plain graph, without its ids, redirects or categories. Its dump has those")
    return Contents(
        graph := load_graph(table, options),
        {"rules": {"links": "graph"} | ({"weighted": True} if graph.strengths else {})},
    )
