"""Writes the files of an index, in order and once each, on any file system."""

import hashlib
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import offsets_of
from wikigraph.native.arrays import Array, Ids, Ints
from wikigraph.store import layout, manifest
from wikigraph.store.tables import schema_of
from wikigraph.titles.folding import Folding


class StoreWriter:
    """Writes into an empty `directory`. `create` opens a new file at a path."""

    def __init__(self, directory: str, create: Callable[[str], BinaryIO]) -> None:
        self.batch_rows = layout.BATCH_ROWS
        # The count of rows of each table that has been written.
        self.rows: dict[str, int] = {}
        self._directory = directory
        self._create_file = create
        self._written: dict[str, ChecksummedFile] = {}

    def table(self, name: str, batches: Iterable[list[pa.Array]]) -> None:
        """All batches but the last have `batch_rows`. Arrow writes whole buffers, so none may have spare bytes."""
        schema = schema_of(name)
        self.rows[name] = 0
        with self._create(name) as file, pa.ipc.new_file(file, schema) as writer:
            for columns in batches:
                writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=schema))
                self.rows[name] += len(columns[0])

    def numbers(self, name: str, pieces: Iterable[Array]) -> None:
        """The ending of the name, such as `.uint32`, is the type of the numbers in the file."""
        _, _, dtype = name.rpartition(".")
        with self._create(name) as file:
            for piece in pieces:
                file.write(np.ascontiguousarray(piece, dtype).data)

    def lists(self, name: str, pieces: Iterable[Ids]) -> None:
        """Write the items of one of `layout.LISTS`."""
        self.numbers(f"{name}.uint32", pieces)

    @contextmanager
    def growing_lists(self, name: str) -> Iterator["GrowingLists"]:
        """Write both files of one of `layout.LISTS`, for lists that come while their table is being written."""
        with self._create(f"{name}.uint32") as file:
            lists = GrowingLists(file)
            yield lists
        self.numbers(f"{name}.int64", lists.starts)

    def starts(self, name: str, counts: Array | list[int]) -> None:
        """Write where the lists start, given the length of each."""
        self.numbers(f"{name}.int64", [offsets_of(counts)[: -1 : layout.STRIDE]])

    def letters(self, fold: Folding) -> None:
        with self._create(layout.LETTERS) as file:
            file.write(json.dumps(fold.letters(), separators=(",", ":")).encode())

    def finish(self, about: manifest.Manifest) -> manifest.Manifest:
        """Write the manifest, which adds the format, the rows and the files to what is said `about` the index."""
        names = [name for name in (*layout.DATA_FILES, *layout.WEIGHT_FILES) if name in self._written]
        files = {name: self._written[name].size_and_checksum() for name in names}
        rows = {name: self.rows[name] for name in layout.COLUMNS}
        whole = {"format": layout.FORMAT, **about, "batch_rows": self.batch_rows, "rows": rows, "files": files}
        with self._create(layout.MANIFEST) as file:
            file.write(manifest.serialised(whole))
        return whole

    def _create(self, name: str) -> "ChecksummedFile":
        self._written[name] = ChecksummedFile(self._create_file(f"{self._directory}/{name}"))
        return self._written[name]


class GrowingLists:
    """Writes lists to their file as they come. `starts` has where that of every STRIDE-th row starts, in pieces."""

    def __init__(self, file: "ChecksummedFile") -> None:
        self.starts: list[Ints] = []
        self._file = file
        self._rows = 0
        self._items = 0

    def extend(self, items: Ids, counts: Array) -> None:
        """Add the lists of the next rows. They lie end to end in `items`, and `counts` has the length of each."""
        rows_to_next_stride = -self._rows % layout.STRIDE
        self.starts.append(self._items + offsets_of(counts)[rows_to_next_stride : -1 : layout.STRIDE])
        self._file.write(items.data)
        self._rows += len(counts)
        self._items += len(items)


class ChecksummedFile(io.RawIOBase):
    """A file that counts and hashes the bytes that are written to it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = 0
        self._digest = hashlib.sha256()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        size = memoryview(data).nbytes
        self._file.write(data)
        self._digest.update(data)
        self._size += size
        return size

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._file.close()

    def sha256(self) -> str:
        return self._digest.hexdigest()

    def size_and_checksum(self) -> dict[str, int | str]:
        """The file's entry in the manifest."""
        return {"bytes": self._size, "sha256": self.sha256()}
