"""Runs the batches of a stream through the threshold, on the engine."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from minispark.streaming import Batch, Chunk
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.live.listing import Filtered, Listing
from wikigraph.native.arrays import padded
from wikigraph.options import TextOptions
from wikigraph.read.source import compression_of
from wikigraph.read.tables.given import TableInput
from wikigraph.read.tables.inputs import HEAD_BYTES, PARQUET_MAGIC, Table, read_rows
from wikigraph.read.tables.layout import Layout, find_layout, is_plain_text
from wikigraph.read.tables.lines import Lines, constant
from wikigraph.read.tables.rows import Rows, no_ranks

log = logging.getLogger(__name__)


class _TextChunk(NamedTuple):
    """Whole lines of a file or a connection, and the layout that its top has shown."""

    chunk: Chunk
    layout: Layout


class BatchFilter:
    """Adds the rows of each batch to a listing, and remembers the origins that cannot be read."""

    def __init__(self, engine: Engine, listing: Listing, threshold: float, options: TextOptions) -> None:
        self._engine = engine
        self._listing = listing
        self._threshold = threshold
        self._options = options
        self._layouts: dict[str, Layout] = {}
        self._unreadable: dict[str, InputError] = {}

    def is_text(self, head: bytes) -> bool:
        """Whether a file that starts with `head` can be followed line by line as it grows."""
        return not compression_of(head) and not head.startswith(PARQUET_MAGIC) and is_plain_text(head, self._options)

    def take(self, batch: Batch, *, strict: bool) -> None:
        """If `strict`, a file that cannot be read is an error; else it is left out, as it may be half-written."""
        for origin in batch.withdrawn:
            self._listing.withdraw(origin)
            self._layouts.pop(origin, None)
            self._unreadable.pop(origin, None)
        texts = []
        for chunk in batch.chunks:
            try:
                if chunk.data is None:
                    self.take_table(chunk.origin, chunk.origin)
                elif layout := self._layout(chunk):
                    texts.append(_TextChunk(chunk, layout))
            except InputError as error:
                if strict:
                    raise
                self._unreadable[chunk.origin] = error
                log.warning("%s It is left out until it changes.", error)
        self._add(self._engine.read(texts, partial(_filter_chunk, self._threshold)).collect())

    def take_table(self, origin: str, given: TableInput) -> None:
        """Reads a whole table, in any form that a job can read. Raises if it cannot, or if no row is good."""
        block_bytes = self._engine.block_bytes // 4
        try:
            table = Table.find(self._engine, given, "ranks", self._options)
            rows = read_rows(self._engine, table.splits(block_bytes), block_bytes)
            self._add(rows.map(partial(_filter_rows, self._threshold, origin)).toLocalIterator())
            self._engine.check_inputs()
        except InputError:
            self._listing.withdraw(origin)  # None of a file counts unless all of it can be read.
            raise
        finally:
            self._engine.inputs.clear()  # A watched file may change later, and is then read anew.
        if error := self._unreadable.pop(origin, None):
            raise error

    def check_all_readable(self) -> None:
        """Raises the error of the first origin that is still left out."""
        if self._unreadable:
            raise next(iter(self._unreadable.values()))

    def _layout(self, chunk: Chunk) -> Layout | None:
        """The layout of a chunk's origin, which its first chunk decides; None if that chunk was refused."""
        if chunk.offset == 0:
            assert chunk.data is not None
            self._layouts[chunk.origin] = self._find_layout(chunk.origin, chunk.data)
        return self._layouts.get(chunk.origin)

    def _find_layout(self, origin: str, data: bytes) -> Layout:
        head = data[:HEAD_BYTES]
        layout = find_layout(origin, head, len(head) < HEAD_BYTES, "ranks", self._options)
        if layout is None:  # The head has nothing but comments.
            layout = find_layout(origin, data, is_whole=True, kind="ranks", options=self._options)
        assert layout is not None
        return layout

    def _add(self, results: Iterable[Filtered]) -> None:
        for filtered in results:
            self._listing.add(filtered)
            for problem in filtered.problems:
                log.warning("%s; skipped", problem)
            if self._listing.seen_in(filtered.origin):
                self._unreadable.pop(filtered.origin, None)
            elif filtered.problems:
                self._unreadable.setdefault(filtered.origin, no_ranks(filtered.problems[0]))


def _filter_chunk(threshold: float, text: _TextChunk) -> Iterator[Filtered]:
    chunk, layout = text
    assert chunk.data is not None
    data = chunk.data
    lines_before = chunk.lines_before
    if chunk.offset == 0:
        data = data[layout.top_bytes :]
        lines_before = layout.top_lines
    if not data.endswith(b"\n"):
        data += b"\n"
    lines = Lines(chunk.origin, padded(data), len(data), constant(lines_before), layout.dialect)
    yield _filter_rows(threshold, chunk.origin, lines)


def _filter_rows(threshold: float, origin: str, rows: Rows) -> Filtered:
    titles, ranks, problems = rows.ranks()
    return Filtered.of(threshold, origin, titles, ranks, problems)
