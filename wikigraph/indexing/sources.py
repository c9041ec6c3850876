"""From what a user names to an index in its place."""

import logging

from minispark.fs import FileSystem, PathLike
from wikigraph.compute.ranking import Ranking
from wikigraph.engine.protocols import Engine
from wikigraph.engine.result import Form
from wikigraph.errors import OutputError, UsageError
from wikigraph.graph.loading import load_graph
from wikigraph.indexing.build import write_index
from wikigraph.indexing.contents import Contents
from wikigraph.io.destination import Destination
from wikigraph.io.output import committing
from wikigraph.io.paths import as_list
from wikigraph.options import IndexOptions, RankOptions, TextOptions
from wikigraph.sources.describing import files_read
from wikigraph.sources.finding import find_wiki_or_graph
from wikigraph.store import layout
from wikigraph.store.manifest import Manifest
from wikigraph.store.replacing import replaceable_files
from wikigraph.store.writing import StoreWriter
from wikigraph.tables.inputs import Table, TableInput, is_table

log = logging.getLogger(__name__)

TOLERANCE = 1e-9


def build_index(
    engine: Engine, sources: TableInput, path: PathLike, options: IndexOptions, text: TextOptions
) -> Manifest:
    destination = Destination.at(engine, path, Form.DIRECTORY)
    _check(destination.name, destination.form, destination.files)
    destination.refuse_inputs(engine, [] if is_table(sources) else as_list(sources))
    with committing(engine, destination) as commit:
        commit.claim(destination.name)
        new_names = [layout.MANIFEST, *layout.DATA_FILES, *(() if options.weights is None else layout.WEIGHT_FILES)]
        directory = commit.directory(
            destination.name, replaceable_files(destination.files, destination.name, new_names)
        )
        contents = _read(engine, sources, options, text)
        ranking = Ranking(
            engine,
            RankOptions(
                damping=options.damping, dangling="spread", tolerance=TOLERANCE, iterations=options.most_rounds
            ),
        )
        ranking.solve(contents.graph)
        about = contents.about
        about["rules"] |= {"damping": options.damping, "tolerance": TOLERANCE}
        about |= {"sources": files_read(engine), "changes": ranking.changes}
        manifest = write_index(engine, contents, ranking.ranks(), StoreWriter(destination.files, directory))
    # On a small wiki that is whole, half the links may be red.
    if (red := manifest["totals"]["red_links"]) > 3 * manifest["totals"]["links"] and not manifest["partial"]:
        log.warning(
            "most links (%s) lead to titles that the dump lacks. If it has more parts, give them all", f"{red:,}"
        )
    return manifest


def _check(name: str, form: Form, files: FileSystem) -> None:
    if form is Form.STREAM:
        raise UsageError(f"an index is a directory, so it cannot be written to {name}")
    if (status := files.status(name)) and not status.is_directory:
        raise OutputError(f"{name} is a file, and an index is a directory. Give another output.")


def _read(engine: Engine, sources: TableInput, options: IndexOptions, text: TextOptions) -> Contents:
    if not is_table(sources) and (found := find_wiki_or_graph(engine, sources)):
        if text != TextOptions() or options.weights is not None or options.where:
            raise UsageError("`weights=`, `sep=` and the like describe a graph's text files, and this is a dump")
        # Each of the two takes a while to import.
        if found.dumps:
            from wikigraph.indexing.from_dumps import read_dumps

            return read_dumps(engine, found, options)
        from wikigraph.indexing.from_tables import read_tables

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
