"""Writes the files of an index, in order and once each, on any file system."""

import hashlib
import io
import json
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from minispark.fs import FileSystem
from wikigraph.columns.arrow import offsets_of
from wikigraph.native.arrays import Ids
from wikigraph.store import layout, manifest
from wikigraph.store.tables import schema_of
from wikigraph.titles.folding import Folding


class StoreWriter:
    def __init__(self, files: FileSystem, directory: str, *, is_lasting: bool = True) -> None:
        self.batch_rows, self._is_lasting = layout.BATCH_ROWS, is_lasting
        self._files, self._directory = files, directory
        self._written: dict[str, dict[str, Any]] = {}
        self.rows: dict[str, int] = {}
        self._syncing = ThreadPoolExecutor(1)
        self._synced: list[Future[None]] = []
        files.make_directory(directory)

    def table(self, name: str, batches: Iterable[list[pa.Array]]) -> None:
        """All batches but the last have `batch_rows`. Arrow writes whole buffers, so none may have spare bytes."""
        schema, self.rows[name] = schema_of(name), 0
        with self._create(name) as file, pa.ipc.new_file(file, schema) as writer:
            for columns in batches:
                writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=schema))
                self.rows[name] += len(columns[0])

    def numbers(self, name: str, pieces: Iterable[Any]) -> None:
        with self._create(name) as file:
            for piece in pieces:
                file.write(np.ascontiguousarray(piece, name.rpartition(".")[2]).data)
        if self._is_lasting:  # The disk takes it while the next file is computed, and the commit then waits less.
            self._synced.append(self._syncing.submit(self._files.sync, f"{self._directory}/{name}"))

    def lists(self, name: str, pieces: Iterable[Ids]) -> None:
        self.numbers(f"{name}.uint32", pieces)

    def starts(self, name: str, counts: Any) -> None:
        self.numbers(f"{name}.int64", [offsets_of(counts)[: -1 : layout.STRIDE]])

    def letters(self, fold: Folding) -> None:
        with self._create(layout.LETTERS) as file:
            file.write(json.dumps(fold.letters(), separators=(",", ":")).encode())

    def finish(self, about: manifest.Manifest) -> manifest.Manifest:
        self._syncing.shutdown()
        for each in self._synced:
            each.result()
        files = {
            name: self._written[name] for name in (*layout.DATA_FILES, *layout.WEIGHT_FILES) if name in self._written
        }
        rows = {name: self.rows[name] for name in layout.COLUMNS}
        whole = {"format": layout.FORMAT, **about, "batch_rows": self.batch_rows, "rows": rows, "files": files}
        with self._create(layout.MANIFEST) as file:
            file.write(manifest.serialised(whole))
        return whole

    def _create(self, name: str) -> "_Measured":
        return _Measured(self._files.create(f"{self._directory}/{name}"), self._written.setdefault(name, {}))


class _Measured(io.RawIOBase):
    """A file that, when it is closed, puts its size and checksum in `about`."""

    def __init__(self, file: BinaryIO, about: dict[str, Any]) -> None:
        self._file, self._about, self._size, self._digest = file, about, 0, hashlib.sha256()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._file.write(data)
        self._digest.update(data)
        self._size += (size := memoryview(data).nbytes)
        return size

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._about.update(bytes=self._size, sha256=self._digest.hexdigest())
            self._file.close()
