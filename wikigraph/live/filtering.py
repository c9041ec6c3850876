"""Runs the batches of a stream through the threshold, on the engine."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial

from minispark.streaming import Batch, Chunk
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.live.listing import Filtered, Listing
from wikigraph.native.arrays import padded
from wikigraph.options import TextOptions
from wikigraph.read.source import compression_of
from wikigraph.read.tables.inputs import HEAD_BYTES, PARQUET_MAGIC, Table, TableInput, read_rows
from wikigraph.read.tables.layout import Layout, find_layout, is_plain_text
from wikigraph.read.tables.lines import Lines
from wikigraph.read.tables.rows import Rows, no_ranks

log = logging.getLogger(__name__)


class BatchFilter:
    def __init__(self, engine: Engine, listing: Listing, threshold: float, options: TextOptions) -> None:
        self.unreadable: dict[str, InputError] = {}
        self._engine, self._listing, self._threshold, self._options = engine, listing, threshold, options
        self._layouts: dict[str, Layout] = {}

    def is_text(self, head: bytes) -> bool:
        """Whether a file can be followed by lines."""
        return not compression_of(head) and not head.startswith(PARQUET_MAGIC) and is_plain_text(head, self._options)

    def take(self, batch: Batch, *, strict: bool) -> None:
        """If `strict`, a file that cannot be read is an error; else it is left out, as it may be half-written."""
        for origin in batch.withdrawn:
            self._listing.withdraw(origin)
            self._layouts.pop(origin, None)
            self.unreadable.pop(origin, None)
        texts = []
        for chunk in batch.chunks:
            try:
                if chunk.data is None:
                    self.take_table(chunk.origin, chunk.origin)
                elif layout := self._layout(chunk):
                    texts.append((chunk, layout))
            except InputError as error:
                if strict:
                    raise
                self.unreadable[chunk.origin] = error
                log.warning("%s It is left out until it changes.", error)
        self._add(self._engine.read(texts, partial(_filter_chunk, self._threshold)).collect())

    def take_table(self, origin: str, given: TableInput) -> None:
        step = self._engine.block_bytes // 4
        try:
            rows = read_rows(self._engine, Table.find(self._engine, given, "ranks", self._options).splits(step), step)
            self._add(rows.map(partial(_filter_rows, self._threshold, origin)).toLocalIterator())
            self._engine.check_inputs()
        except InputError:
            self._listing.withdraw(origin)  # None of a file counts unless all of it can be read.
            raise
        finally:
            self._engine.inputs.clear()  # A watched file may change later, and is then read anew.
        if error := self.unreadable.pop(origin, None):
            raise error

    def _layout(self, chunk: Chunk) -> Layout | None:
        assert chunk.data is not None
        if not chunk.offset:
            head = chunk.data[:HEAD_BYTES]
            find = partial(find_layout, chunk.origin, kind="ranks", options=self._options)
            layout = find(head, len(head) < HEAD_BYTES) or find(chunk.data, is_whole=True)
            assert layout
            self._layouts[chunk.origin] = layout
        return self._layouts.get(chunk.origin)

    def _add(self, results: Iterable[Filtered]) -> None:
        for filtered in results:
            self._listing.add(filtered)
            for problem in filtered.problems:
                log.warning("%s; skipped", problem)
            if self._listing.seen_in(filtered.origin):
                self.unreadable.pop(filtered.origin, None)
            elif filtered.problems:
                self.unreadable.setdefault(filtered.origin, no_ranks(filtered.problems[0]))


def _filter_chunk(threshold: float, text: tuple[Chunk, Layout]) -> Iterator[Filtered]:
    chunk, layout = text
    assert chunk.data is not None
    data = chunk.data if chunk.offset else chunk.data[layout.top_bytes :]
    data += b"\n" * (not data.endswith(b"\n"))
    lines_before = chunk.lines_before if chunk.offset else layout.top_lines
    yield _filter_rows(
        threshold, chunk.origin, Lines(chunk.origin, padded(data), len(data), lambda: lines_before, layout.dialect)
    )


def _filter_rows(threshold: float, origin: str, rows: Rows) -> Filtered:
    return Filtered.of(threshold, origin, *rows.ranks())
