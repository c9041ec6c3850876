"""Scans a dump in a distributed file system, such as HDFS.

A task cannot open a file there. The file system cuts the text into pieces, one before each `<page>`, and gives each
partition a run of them. A partition then stands for a split.
"""

import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.read.xml.audit import Audit
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.scan import (
    Closing,
    LocatedBatch,
    NewScanner,
    Opening,
    Record,
    ScannedBatch,
    scan_stream,
    without_block,
)
from wikigraph.read.xml.splits import Split, as_utf8

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_DELIMITER = b"<page>"


class _ScannedPartition(NamedTuple):
    """The records of a partition of the cached `rdd`, without their blocks."""

    rdd: RDD
    number: int
    opening: Opening
    batches: list[ScannedBatch]
    closing: Closing


def scan_distributed(engine: Engine, dump: Dump, new_scanner: NewScanner, audit: Audit) -> Iterator[LocatedBatch]:
    """The dump's batches in order. Their blocks stay in a cached RDD."""
    partitions = _scan_in_parallel_if_possible(engine, dump, new_scanner)
    for partition in partitions:
        # A partition owns all that it has read. Only the last one has to close the root.
        closing = replace(partition.closing, owned=partition.closing.position)
        if partition is partitions[-1] and not (closing.closes_root or dump.bare):
            closing.truncated = True
        audit.accept(partition.opening, closing)
        for place, batch in enumerate(partition.batches, start=1):
            yield LocatedBatch(partition.rdd, partition.number, place, batch)


def _scan_in_parallel_if_possible(engine: Engine, dump: Dump, new_scanner: NewScanner) -> list[_ScannedPartition]:
    assert dump.source.distributed
    pieces = dump.source.distributed.text_pieces(dump.source.path, _DELIMITER.decode(), engine.block_bytes // 8)
    if dump.plain and dump.encoding == "utf-8":
        partitions = _scan_pieces(engine, dump, new_scanner, pieces)
        # If a partition before the last ends inside something, the cut was at a `<page>` in a comment or in CDATA.
        if not any(partition.closing.truncated for partition in partitions[:-1]):
            return partitions
    return _scan_pieces(engine, dump, new_scanner, pieces.coalesce(1))


def _scan_pieces(engine: Engine, dump: Dump, new_scanner: NewScanner, pieces: RDD) -> list[_ScannedPartition]:
    """Scan all partitions, and return the ones that had any text."""
    byte_order_mark = BOM_UTF8 if dump.source.head(len(BOM_UTF8)).startswith(BOM_UTF8) else b""
    rdd = engine.cache(pieces.mapPartitionsWithIndex(partial(scan_partition, dump, new_scanner, byte_order_mark)))
    partitions = []
    for number, records in enumerate(rdd.map(without_block).glom().collect()):
        if records:
            opening, *batches, closing = records
            partitions.append(_ScannedPartition(rdd, number, opening, batches, closing))
    return partitions


def scan_partition(
    dump: Dump, new_scanner: NewScanner, byte_order_mark: bytes, partition: int, pieces: Iterable[bytes]
) -> Iterator[Record]:
    """The task: the records of one partition's pieces, or none if it has no piece."""
    pieces = iter(pieces)
    first_piece = next(pieces, None)
    if first_piece is None:
        return
    skip = 0
    if partition == 0:
        # Restore the true start of the file. It was given a delimiter, and Hadoop may have taken off its mark.
        first_piece = byte_order_mark + first_piece.removeprefix(_DELIMITER).removeprefix(BOM_UTF8)
        skip = dump.body_start
    # Like a bare file, a partition of a plain dump may end with its root open.
    split = Split(replace(dump, bare=dump.bare or dump.plain), skip=skip)
    yield from scan_stream(new_scanner, split, _PieceStream(chain([first_piece], pieces), dump.encoding))


class _PieceStream:
    """The XmlStream of a partition, which owns all its pieces."""

    owned = None
    blocks = None
    stored_position = 0

    def __init__(self, pieces: Iterator[bytes], encoding: str) -> None:
        self._xml = as_utf8(_JoinedPieces(pieces), encoding)

    def readinto(self, buffer: memoryview) -> int:
        return self._xml.readinto(buffer) or 0


class _JoinedPieces(io.RawIOBase):
    """Pieces of bytes, read as one file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._current = io.BytesIO()

    def readinto(self, buffer: "WriteableBuffer") -> int:
        while not (count := self._current.readinto(buffer)):
            piece = next(self._pieces, None)
            if piece is None:
                break
            self._current = io.BytesIO(piece)
        return count
