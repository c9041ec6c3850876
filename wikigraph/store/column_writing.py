"""Adds columns to an index, and takes them off. `column_files` describes the files."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pyarrow as pa

from minispark import ScratchError
from minispark.fs import Commit, FileSystem, LocalFileSystem
from wikigraph.errors import InputError, OutputError
from wikigraph.store import layout
from wikigraph.store.column_files import TYPE_NAMES, FileRole, checksums_in, file_name_for, metadata_for
from wikigraph.store.manifest import Manifest
from wikigraph.store.opening import open_column_files
from wikigraph.store.store import Store
from wikigraph.store.tables import MappedTable
from wikigraph.store.writing import ChecksummedFile

# What tells the pages of one build from those of the next, and one wiki from another.
KEY_COLUMNS = "title", "page_id"
WIKI_FIELDS = "wiki", "address", "language"
# A computed column is right only for the same pages with the same links.
_GRAPH_FILES = layout.PAGES, "links_in.uint32", "links_in.float64"


class ColumnWriter:
    """Writes files of added columns into a `directory` that a Commit has staged.

    The columns are for the index with this `manifest` and these `pages`. The files are numbered from `first_serial`.
    Unless the index `has_keys` for these pages, the first attached column brings them.
    """

    def __init__(
        self,
        files: FileSystem,
        directory: str,
        manifest: Manifest,
        pages: MappedTable,
        *,
        first_serial: int,
        has_keys: bool,
    ) -> None:
        self._files = files
        self._directory = directory
        self._manifest = manifest
        self._pages = pages
        self._serial = first_serial
        self._has_keys = has_keys

    def attach(self, name: str, values: pa.Array) -> None:
        """Write a user's column, which has a value or a null for each page."""
        self.write_keys()
        belongs_to = checksums_in(self._manifest, [layout.PAGES])
        self._write_column(name, values, metadata_for(FileRole.ATTACHED, belongs_to, command="attach"))

    def add_computed(self, name: str, values: pa.Array, command: str, legend: pa.Table | None = None) -> None:
        """Write a column that `command` has computed from the graph, and a table that says what its values mean."""
        belongs_to = checksums_in(self._manifest, _GRAPH_FILES)
        file_name = self._write_column(name, values, metadata_for(FileRole.COMPUTED, belongs_to, command=command))
        if legend is not None:
            metadata = metadata_for(FileRole.LEGEND, belongs_to, legend_of=file_name)
            self._write(legend.schema.with_metadata(metadata), iter(legend.combine_chunks().to_batches()))

    def add_table(
        self,
        name: str,
        schema: pa.Schema,
        batches: Iterator[pa.RecordBatch],
        command: str,
        facts: dict[str, object],
        *,
        is_compressed: bool,
    ) -> None:
        """Write a table that `command` has computed for this graph. It takes the place of any with the same name."""
        belongs_to = checksums_in(self._manifest, _GRAPH_FILES)
        metadata = metadata_for(FileRole.TABLE, belongs_to, command=command, table=name, facts=facts)
        self._write(schema.with_metadata(metadata), batches, "zstd" if is_compressed else None)

    def remove(self, name: str) -> None:
        """Write a note that hides the column, since Windows cannot delete its file while a reader has that open."""
        metadata = metadata_for(FileRole.REMOVED, checksums_in(self._manifest, [layout.PAGES]))
        self._write(pa.schema([(name, pa.bool_())], metadata), iter(()))

    def _write_column(self, name: str, values: pa.Array, metadata: dict[bytes, bytes]) -> str:
        if len(values) != len(self._pages) or values.type not in TYPE_NAMES:
            raise ValueError(f"{name} has {len(values):,} values of {values.type}, for {len(self._pages):,} pages")
        schema = pa.schema([(name, values.type)], metadata)
        size = self._pages.batch_rows
        # Arrow may write a slice with bytes of its neighbours, so each batch is copied.
        pieces = (pa.concat_arrays([values.slice(start, size)]) for start in range(0, len(values), size))
        return self._write(schema, (pa.RecordBatch.from_arrays([piece], schema=schema) for piece in pieces))

    def write_keys(self) -> None:
        """Write the pages' keys, unless the index has them. `attach` does so too, but a slow job can do it earlier."""
        if self._has_keys:
            return
        belongs_to = checksums_in(self._manifest, [layout.PAGES])
        keys = self._pages.take(range(len(self._pages)), list(KEY_COLUMNS))
        wiki = {field: self._manifest[field] for field in WIKI_FIELDS}
        schema = keys.schema.with_metadata(metadata_for(FileRole.KEYS, belongs_to, wiki=wiki))
        self._write(schema, iter(keys.to_batches()), compression="zstd")
        self._has_keys = True

    def _write(self, schema: pa.Schema, batches: Iterator[pa.RecordBatch], compression: str | None = None) -> str:
        """Returns the file's name. The file gets that last, because it holds the checksum."""
        unnamed = f"{self._directory}/unnamed"
        options = pa.ipc.IpcWriteOptions(compression=compression)
        file = ChecksummedFile(self._files.create(unnamed))
        with file, pa.ipc.new_file(file, schema, options=options) as writer:
            for batch in batches:
                writer.write_batch(batch)
        file_name = file_name_for(self._serial, file.sha256())
        self._files.replace(unnamed, f"{self._directory}/{file_name}")
        self._serial += 1
        return file_name


@contextmanager
def changing_columns(store: Store) -> Iterator[ColumnWriter]:
    """All that is written in the block appears at once when it ends, or not at all. The `store` then shows it.

    No other job on this machine can write to the index meanwhile.
    """
    files = LocalFileSystem()
    _refuse_if_built_again(store)  # Before the claim too, which would make the directory again if it has gone.
    with _writing_to(store.name), Commit(files) as commit:
        staged = commit.directory(store.name, owns=())
        _refuse_if_built_again(store)
        store.reread_columns()
        files.make_directory(staged)
        serial = store.column_files.next_serial
        has_keys = store.column_files.keys_of(store.manifest["files"][layout.PAGES]["sha256"]) is not None
        yield ColumnWriter(files, staged, store.manifest, store.own_pages, first_serial=serial, has_keys=has_keys)
        commit.publish()
        store.reread_columns()
        _delete_obsolete_files(store.name)


def _refuse_if_built_again(store: Store) -> None:
    if Store(store.name).manifest != store.manifest:
        raise InputError(f"the index {store.name} has been built again since it was opened. Open it again.")


def _delete_obsolete_files(directory: str) -> None:
    """Windows deletes no file that a reader has open. Such a file, and all after it, are left for the next change."""
    present = open_column_files(directory)
    obsolete = present.unneeded_beside([*present.current(), *present.newest_tables().values()])
    del present  # This process, too, must not have the files mapped.
    with suppress(PermissionError):
        for name in obsolete:
            LocalFileSystem().remove(os.path.join(directory, name))


@contextmanager
def _writing_to(index: str) -> Iterator[None]:
    advice = {
        errno.EBUSY: "Wait until it has ended.",
        errno.ENOSPC: "Make room.",
        errno.EROFS: "Copy the index to a place where you can write.",
        errno.EACCES: "Copy the index to a place where you can write, or close the programs that have it open.",
    }
    try:
        yield
    except OSError as error:
        if error.errno not in advice or isinstance(error, ScratchError):
            raise
        raise OutputError(f"cannot change the columns of {index}: {error.strerror}. {advice[error.errno]}") from error
