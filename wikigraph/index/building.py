"""Builds an index: reads the sources, ranks the pages, writes the files, and commits them."""

import logging
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING

from minispark.fs import PathLike
from wikigraph.compute.ranking import INDEX_TOLERANCE, index_rank_options, rank_pages
from wikigraph.engine.protocols import Engine
from wikigraph.errors import OutputError, UsageError
from wikigraph.index.reading import read_contents
from wikigraph.index.storing import write_index
from wikigraph.io.paths import as_list
from wikigraph.io.syncing import SyncingFiles
from wikigraph.options import IndexOptions, TextOptions
from wikigraph.read.describing import files_read_with_sums
from wikigraph.read.tables.given import TableInput, is_table
from wikigraph.store import layout
from wikigraph.store.column_files import is_column_file
from wikigraph.store.manifest import Manifest
from wikigraph.store.replacing import replaceable_files
from wikigraph.store.writing import StoreWriter
from wikigraph.wiki.partial import looks_partial
from wikigraph.write.destination import Destination
from wikigraph.write.output import committing
from wikigraph.write.result import Form

if TYPE_CHECKING:
    from wikigraph.index.added_columns.carrying import CarriedColumns

log = logging.getLogger(__name__)


def build_index(
    engine: Engine, sources: TableInput, path: PathLike, options: IndexOptions, text: TextOptions
) -> Manifest:
    """The new index, with the attached columns of an earlier one at `path`, appears whole or not at all."""
    destination = _destination(engine, path, sources)
    with committing(engine, destination) as commit:
        commit.claim(destination.name)
        # The commit reads this set only when it publishes, so the files of added columns can join it below.
        replaced = replaceable_files(destination.files, destination.name, _file_names(options))
        staged = commit.directory(destination.name, replaced)
        destination.files.make_directory(staged)
        with SyncingFiles(destination.files) as files:
            manifest = _read_rank_and_write(engine, sources, options, text, StoreWriter(staged, files.create))
        carried = _carry_any_columns(destination, staged, manifest)
        if carried:
            replaced.update(carried.replaced_files)
    if carried:
        carried.report()
    _warn_of_many_red_links(manifest)
    return manifest


def _destination(engine: Engine, path: PathLike, sources: TableInput) -> Destination:
    destination = Destination.at(engine, path, Form.DIRECTORY)
    if destination.form is Form.STREAM:
        raise UsageError(f"an index is a directory, so it cannot be written to {destination.name}")
    status = destination.files.status(destination.name)
    if status and not status.is_directory:
        raise OutputError(f"{destination.name} is a file, and an index is a directory. Give another output.")
    if not is_table(sources):
        destination.refuse_inputs(engine, as_list(sources))
    return destination


def _file_names(options: IndexOptions) -> list[str]:
    """The names of the files that the new index will have."""
    names = [layout.MANIFEST, *layout.DATA_FILES]
    if options.weights is not None:
        names += layout.WEIGHT_FILES
    return names


def _read_rank_and_write(
    engine: Engine, sources: TableInput, options: IndexOptions, text: TextOptions, writer: StoreWriter
) -> Manifest:
    contents = read_contents(engine, sources, options, text)
    ranking = rank_pages(engine, contents.graph, index_rank_options(options.damping))
    contents.about["rules"] |= {"damping": options.damping, "tolerance": INDEX_TOLERANCE}
    with suppress(PackageNotFoundError):  # A checkout that was never installed has no version.
        contents.about["version"] = version("wikigraph")
    contents.about |= {"sources": files_read_with_sums(engine), "changes": ranking.changes}
    return write_index(engine, contents, ranking.ranks(), writer)


def _carry_any_columns(destination: Destination, staged: str, manifest: Manifest) -> "CarriedColumns | None":
    """None if the earlier index has no added columns."""
    if not any(map(is_column_file, destination.files.entries(destination.name))):
        return None
    from wikigraph.index.added_columns.carrying import carry_columns  # Arrow's functions take a while to import.

    return carry_columns(destination.files, destination.name, staged, manifest)


def _warn_of_many_red_links(manifest: Manifest) -> None:
    red_links = manifest["totals"]["red_links"]
    if looks_partial(links=manifest["totals"]["links"], red_links=red_links) and not manifest["partial"]:
        log.warning(
            "most links (%s) lead to titles that the dump lacks. If it has more parts, give them all", f"{red_links:,}"
        )
