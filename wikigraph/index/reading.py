"""Reads whatever an index is to be built from: a wiki, or a plain graph."""

import logging

from wikigraph.engine.protocols import Engine
from wikigraph.errors import UsageError
from wikigraph.index.compiling import compiling_on_spare_cores
from wikigraph.index.contents import Contents, contents_of_wiki
from wikigraph.options import IndexOptions, TextOptions
from wikigraph.read.describing import describe_wiki
from wikigraph.read.finding import WikiFiles, find_wiki_or_graph
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.tables.given import TableInput, is_table
from wikigraph.read.wikis import read_wiki
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.tally import LINKS, move_links

log = logging.getLogger(__name__)


def read_contents(engine: Engine, sources: TableInput, options: IndexOptions, text: TextOptions) -> Contents:
    files = None if is_table(sources) else find_wiki_or_graph(engine, sources)
    if files is None:
        return _read_graph(engine, sources, options, text)
    if text != TextOptions() or options.weights is not None or options.where:
        raise UsageError("`weights=`, `sep=` and the like describe a graph's text files, and this is a dump")
    return _read_wiki(engine, files, options)


def _read_wiki(engine: Engine, files: WikiFiles, options: IndexOptions) -> Contents:
    if not files.format.has_text and (options.skip_damaged or options.as_of):
        raise UsageError(
            f"`skip_damaged=True` and `as_of=` are for the pages of XML dumps, and these are {files.format.description}"
        )
    plan = ReadingPlan.for_index(options)
    with compiling_on_spare_cores(engine, files):
        wiki = read_wiki(engine, files, plan)
    contents = contents_of_wiki(engine, wiki)

    tally = wiki.tally.copy()
    move_links(tally, tally[LINKS] - contents.graph.link_count, Drop.REPEATED)
    rules = files.format.links
    contents.about = describe_wiki(wiki.site, files, plan, tally, gaps=wiki.gaps, day=wiki.date, rules=rules)
    if wiki.disambiguation_by:
        contents.about["disambiguation_by"] = list(wiki.disambiguation_by)
    return contents


def _read_graph(engine: Engine, sources: TableInput, options: IndexOptions, text: TextOptions) -> Contents:
    # The readers of tables take a while to import, and a wiki needs none.
    from wikigraph.read.graphs import load_graph
    from wikigraph.read.tables.inputs import Table

    if options.namespaces is not None or options.allow_truncated or options.skip_damaged or options.as_of:
        raise UsageError(
            "`namespaces=`, `as_of=`, `allow_truncated=True` and the like are for dumps, and this is a graph"
        )
    if options.disambiguation:
        raise UsageError("`disambiguation=` names a template of a wiki's dump, and this is a graph")
    table = Table.find(engine, sources, "graph", text)
    if table.index:
        log.warning("an index is read as a plain graph, without its ids, redirects or categories. Its dump has those")
    graph = load_graph(table, options)
    rules: dict[str, str | bool] = {"links": "graph"}
    if graph.strengths:
        rules["weighted"] = True
    return Contents(graph, {"rules": rules})
