"""Scans a dump at a URL. Spark cuts it before each `<page>`, and the scanners are the usual ones."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from minispark import RDD
from wikigraph.engine.local import Engine
from wikigraph.engine.spark.reading import BYTE_ORDER_MARK, text_pieces
from wikigraph.io.text import AsUtf8
from wikigraph.links.xml.audit import Audit
from wikigraph.links.xml.header import Dump
from wikigraph.links.xml.scan import Batch, Record, Scanner, scan_stream, without_block
from wikigraph.links.xml.splits import Split

_DELIMITER = b"<page>"


def scan_at_url(
    engine: Engine, dump: Dump, new_scanner: Callable[[Dump], Scanner], allow_truncated: bool
) -> Iterator[tuple[RDD, tuple[int, int], Batch]]:
    """Each batch, without its block, with the cached RDD that holds it and its partition and place there."""
    pieces = text_pieces(engine.context, dump.source, _DELIMITER.decode(), engine.block_bytes // 8)
    scan = partial(
        _scan_partition, dump, new_scanner, BYTE_ORDER_MARK * dump.source.head(3).startswith(BYTE_ORDER_MARK)
    )
    for candidate in [pieces] * (dump.plain and dump.encoding == "utf-8") + [pieces.coalesce(1)]:
        rdd = engine.cache(candidate.mapPartitionsWithIndex(scan))
        partitions = [(k, records) for k, records in enumerate(rdd.map(without_block).glom().collect()) if records]
        # If a split that is not the last ends inside something, it was cut in a comment or in CDATA.
        if not any(records[-1].truncated for _, records in partitions[:-1]):
            break
    audit = Audit(dump, allow_truncated)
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
            first = mark + first.removeprefix(_DELIMITER).removeprefix(BYTE_ORDER_MARK)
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
