"""Scans a dump in a distributed file system, which cuts it before each `<page>`."""

import io
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.io.text import AsUtf8
from wikigraph.read.xml.audit import Audit
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.scan import Record, ScannedBatch, Scanner, scan_stream, without_block
from wikigraph.read.xml.splits import Split

_DELIMITER = b"<page>"


def scan_distributed(
    engine: Engine, dump: Dump, new_scanner: Callable[[Dump], Scanner], audit: Audit
) -> Iterator[tuple[RDD, tuple[int, int], ScannedBatch]]:
    """Each batch, without its block, with the cached RDD that holds it and its partition and place there."""
    assert dump.source.distributed
    pieces = dump.source.distributed.text_pieces(dump.source.path, _DELIMITER.decode(), engine.block_bytes // 8)
    scan = partial(_scan_partition, dump, new_scanner, BOM_UTF8 * dump.source.head(3).startswith(BOM_UTF8))
    for candidate in [pieces] * (dump.plain and dump.encoding == "utf-8") + [pieces.coalesce(1)]:
        rdd = engine.cache(candidate.mapPartitionsWithIndex(scan))
        partitions = [(k, records) for k, records in enumerate(rdd.map(without_block).glom().collect()) if records]
        # If a split that is not the last ends inside something, it was cut in a comment or in CDATA.
        if not any(records[-1].truncated for _, records in partitions[:-1]):
            break
    for partition, (opening, *batches, closing) in partitions:
        if partition == partitions[-1][0]:
            closing.truncated |= not (closing.closes_root or dump.bare)
        audit.close(opening, replace(closing, owned=closing.position))
        yield from ((rdd, (partition, place), batch) for place, batch in enumerate(batches, 1))


def _scan_partition(
    dump: Dump, new_scanner: Callable[[Dump], Scanner], mark: bytes, partition: int, pieces: Iterable[bytes]
) -> Iterator[Record]:
    pieces = iter(pieces)
    for first in pieces:
        if not partition:  # Hadoop may have taken off the byte-order mark.
            first = mark + first.removeprefix(_DELIMITER).removeprefix(BOM_UTF8)
        split = Split(replace(dump, bare=dump.bare or dump.plain), skip=0 if partition else dump.body_start)
        yield from scan_stream(new_scanner, split, _PieceStream(chain([first], pieces), dump.encoding))


class _PieceStream:
    """Stands in for a SplitStream that owns all that it has."""

    owned = blocks = None
    stored_position = 0

    def __init__(self, pieces: Iterator[bytes], encoding: str) -> None:
        self._pieces, self._current = pieces, io.BytesIO()
        self.readinto: Any = self._readinto if encoding == "utf-8" else AsUtf8(self, encoding).readinto

    def read(self, _: int) -> bytes:
        return next(self._pieces, b"")

    def _readinto(self, buffer: Any) -> int:
        while not (count := self._current.readinto(buffer)) and (piece := next(self._pieces, None)) is not None:
            self._current = io.BytesIO(piece)
        return count
