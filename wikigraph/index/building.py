"""From what a user names to an index in its place."""

import logging

from minispark.fs import FileSystem, PathLike
from wikigraph.compute.ranking import converged_ranks
from wikigraph.engine.protocols import Engine
from wikigraph.errors import OutputError, UsageError
from wikigraph.index.reading import read_contents
from wikigraph.index.storing import write_index
from wikigraph.io.paths import as_list
from wikigraph.options import IndexOptions, RankOptions, TextOptions
from wikigraph.read.describing import files_read
from wikigraph.read.tables.inputs import TableInput, is_table
from wikigraph.store import layout
from wikigraph.store.manifest import Manifest
from wikigraph.store.replacing import replaceable_files
from wikigraph.store.writing import StoreWriter
from wikigraph.write.destination import Destination
from wikigraph.write.output import committing
from wikigraph.write.result import Form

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
        contents = read_contents(engine, sources, options, text)
        ranks, changes = converged_ranks(
            engine,
            contents.graph,
            RankOptions(
                damping=options.damping, dangling="spread", tolerance=TOLERANCE, iterations=options.most_rounds
            ),
        )
        about = contents.about
        about["rules"] |= {"damping": options.damping, "tolerance": TOLERANCE}
        about |= {"sources": files_read(engine), "changes": changes}
        manifest = write_index(engine, contents, ranks, StoreWriter(destination.files, directory))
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
