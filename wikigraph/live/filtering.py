"""Runs the batches of a stream through the threshold, on the engine."""

import logging
from collections.abc import Iterator
from functools import partial

import numpy as np

from minispark.streaming import Batch, Chunk
from wikigraph.columns.ranks import RankRows
from wikigraph.engine.local import Engine
from wikigraph.errors import InputError
from wikigraph.io.source import Source, compression_of
from wikigraph.live.listing import Filtered, Listing
from wikigraph.native.arrays import padded
from wikigraph.tables.inputs import HEAD_BYTES, PARQUET_MAGIC, TableSplit, plan_file_splits
from wikigraph.tables.layout import Layout, TextOptions, find_layout, is_plain_text
from wikigraph.tables.lines import Lines
from wikigraph.tables.rows import Rows

log = logging.getLogger(__name__)


class BatchFilter:
    """If `strict`, a file that cannot be read is an error; else it is left out, as it may be half-written."""

    def __init__(self, engine: Engine, threshold: float, options: TextOptions, strict: bool) -> None:
        self.listing = Listing()
        self.unreadable: dict[str, InputError] = {}
        self._engine, self._threshold, self._options, self._strict = engine, threshold, options, strict
        self._layouts: dict[str, Layout] = {}

    def is_text(self, head: bytes) -> bool:
        """Whether to follow a file by lines. Files that are read only once are better read by the tasks."""
        return (
            not self._strict
            and not compression_of(head)
            and not head.startswith(PARQUET_MAGIC)
            and is_plain_text(head, self._options)
        )

    def take(self, batch: Batch) -> None:
        for origin in batch.withdrawn:
            self.listing.withdraw(origin)
            self._layouts.pop(origin, None)
            self.unreadable.pop(origin, None)
        texts = []
        for chunk in batch.chunks:
            try:
                if chunk.data is None:
                    source = Source.at(chunk.origin)
                    self.take_splits(
                        chunk.origin, plan_file_splits(source, "ranks", self._options, self._engine.block_bytes // 4)
                    )
                elif layout := self._layout(chunk):
                    texts.append((chunk, layout))
            except InputError as error:
                if self._strict:
                    raise
                self.unreadable[chunk.origin] = error
                log.warning("%s It is left out until it changes.", error)
        self._add(self._engine.read(texts, partial(_filter_chunk, self._threshold)).collect())

    def take_splits(self, origin: str, splits: list[TableSplit]) -> None:
        read = partial(_filter_split, self._threshold, origin, self._engine.block_bytes // 4)
        self._add(self._engine.read(splits, read).collect())

    def _layout(self, chunk: Chunk) -> Layout | None:
        assert chunk.data is not None
        if not chunk.offset:
            head = chunk.data[:HEAD_BYTES]
            find = partial(find_layout, chunk.origin, kind="ranks", options=self._options)
            layout = find(head, len(head) < HEAD_BYTES) or find(chunk.data, True)
            assert layout
            self._layouts[chunk.origin] = layout
        return self._layouts.get(chunk.origin)

    def _add(self, results: list[Filtered]) -> None:
        for filtered in results:
            self.listing.add(filtered)
            for problem in filtered.problems:
                log.warning("%s; skipped", problem)


def _filter_chunk(threshold: float, text: tuple[Chunk, Layout]) -> Iterator[Filtered]:
    chunk, layout = text
    assert chunk.data is not None
    data = chunk.data if chunk.offset else chunk.data[layout.top_bytes :]
    data += b"\n" * (not data.endswith(b"\n"))
    lines_before = chunk.lines_before if chunk.offset else layout.top_lines
    yield filter_ranks(
        threshold, chunk.origin, Lines(chunk.origin, padded(data), len(data), lambda: lines_before, layout.dialect)
    )


def _filter_split(threshold: float, origin: str, block_bytes: int, split: TableSplit) -> Iterator[Filtered]:
    return (filter_ranks(threshold, origin, lines) for lines in split.read(block_bytes))


def filter_ranks(threshold: float, origin: str, rows: Rows) -> Filtered:
    titles, ranks, problems = rows.ranks()
    above = np.flatnonzero(ranks > threshold)  # Never true of NaN.
    keys = RankRows(titles.select(above).packed(), ranks[above]).to_keys("rank")
    return Filtered(origin, keys, len(ranks), float(ranks.sum(where=np.isfinite(ranks))), problems)


def hint_at_scale(seen: int, total: float) -> None:
    """Call when the list is empty, with the count and the sum of all ranks."""
    if seen > 1 and abs(total - 1) < 1e-3:
        log.warning(
            "the list is empty: these ranks sum to 1, as with --normalize. On that scale the average page has %.3g, "
            "so try --threshold %.3g",
            1 / seen,
            0.5 / seen,
        )
