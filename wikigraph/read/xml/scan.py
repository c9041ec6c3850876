"""The task that scans one split. Its records are an Opening, any number of ScannedBatches, and a Closing.

The batches carry the rows. The opening and the closing are for the audit.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from minispark import RDD
from wikigraph.errors import InputError
from wikigraph.io.bzip2.reader import BlockRange
from wikigraph.io.paths import reading
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.pages import Page, PlainPages, Revision
from wikigraph.read.xml.reader import SplitReader
from wikigraph.read.xml.revisions import NewestRevisions
from wikigraph.read.xml.splits import Split, SplitStream, XmlStream
from wikigraph.read.xml.xml_reader import DumpProblem
from wikigraph.wiki.tally import SUPERSEDED

_BATCH_BYTES = 3 << 20
_LARGEST_BLOCK = 4 * _BATCH_BYTES
# A history dump has few rows for its bytes. Progress is told by batches, so one ends after this much of the file too.
_MOST_STORED_BYTES_A_BATCH = 8 * _BATCH_BYTES


class ScannedBlock(Protocol):
    """The rows that a scanner has made of some pages."""

    @property
    def size(self) -> int:
        """About the bytes of the rows."""

    def pieces(self, most_bytes: int) -> Iterable["ScannedBlock"]:
        """The same rows in blocks of about `most_bytes` at most."""


class Scanner(Protocol):
    """Makes rows of the pages that it is given. Each set of link rules has a scanner, and each task makes its own."""

    @property
    def size(self) -> int:
        """About the bytes of the rows that have not been taken."""

    def add_plain(self, pages: PlainPages) -> None:
        """Add the rows of pages that the page kernel has found."""

    def add_parsed(self, page: Page) -> None:
        """Add the rows of a page that lxml has read."""

    def take(self) -> tuple[ScannedBlock, Counter[str]]:
        """Return the rows so far with the counts of their pages and links, and start afresh."""


NewScanner = Callable[[Dump], Scanner]


@dataclass
class Opening:
    """Where a split began: the position of its first page in its XML, and the bit of its first bzip2 block in the file.

    Each is None if the split found none.
    """

    first_page: int | None
    first_bit: int | None


@dataclass
class ScannedBatch:
    """A block of rows with its counts. The driver's copy lacks the block where that stays in the workers' cache."""

    block: ScannedBlock | None
    size: int
    counts: Counter[str]
    # How far the stored file had been read, for the display of progress.
    stored_position: int
    # Set if the batch has just the first or the last page of its split, which another split may supersede.
    edge_page: Revision | None = None


@dataclass
class Closing:
    """How a split ended. Positions count bytes of XML from the start of the split's range."""

    # The length of the XML in the split's range, or None if the split owns the rest of the file.
    owned: int | None = None
    # The position of the first page that is left to later splits, or None if the split reached the end of the file.
    next_page: int | None = None
    blocks: BlockRange | None = field(default=None, repr=False)
    truncated: bool = False
    # A problem is reported and not raised, since a split that guessed its start wrongly meets false problems.
    # A string is the text of a DumpProblem.
    problem: InputError | str | None = None
    # Where the reading stopped, and the last whole page before that.
    position: int = 0
    last_title: str | None = None
    # Whether the split read `</mediawiki>`.
    closes_root: bool = False


Record = Opening | ScannedBatch | Closing


class LocatedBatch(NamedTuple):
    """A batch as the driver sees it. It is record number `place` in this partition of the scan's RDD."""

    rdd: RDD
    partition: int
    place: int
    batch: ScannedBatch


def scan_split(new_scanner: NewScanner, split: Split) -> Iterator[Record]:
    with reading(split.dump.source.name):
        stream = SplitStream(split)
    with closing(stream):
        yield from scan_stream(new_scanner, split, stream)


def scan_stream(new_scanner: NewScanner, split: Split, stream: XmlStream) -> Iterator[Record]:
    """The records of a split. There is an opening and a closing even if the split meets a problem."""
    reader = SplitReader(split, stream)
    has_opened = False
    problem: InputError | str | None = None
    try:
        with reading(split.dump.source.name):
            first_page = reader.find_first_page()
            yield _opening(first_page, stream)
            has_opened = True
            if first_page is not None:
                yield from _Batcher(reader, new_scanner(split.dump), stream).batches()
    except DumpProblem as error:
        problem = str(error)
    except InputError as error:
        problem = error
    if not has_opened:
        yield _opening(None, stream)
    yield Closing(
        owned=stream.owned,
        next_page=reader.next_page,
        blocks=stream.blocks,
        truncated=reader.truncated,
        problem=problem,
        position=reader.position,
        last_title=reader.last_title,
        closes_root=reader.closes_root,
    )


def without_block(record: Record) -> Record:
    """A record that is small enough to send to the driver."""
    return replace(record, block=None) if isinstance(record, ScannedBatch) else record


def _opening(first_page: int | None, stream: XmlStream) -> Opening:
    first_bit = stream.blocks.first_bit if stream.blocks else None
    return Opening(first_page, first_bit)


class _Batcher:
    """Gives a split's pages to a scanner, and takes the scanner's rows in batches."""

    def __init__(self, reader: SplitReader, scanner: Scanner, stream: XmlStream) -> None:
        self._reader = reader
        self._scanner = scanner
        self._stream = stream
        self._newest = NewestRevisions()
        self._scanner_has_pages = False
        self._batch_began_at = stream.stored_position

    def batches(self) -> Iterator[ScannedBatch]:
        """The first and the last page each get a batch, since the splits beside this one may have newer revisions."""
        is_first = True
        for pages in self._newest.of(self._reader.pages()):
            self._add(pages)
            if is_first:
                is_first = False
                yield from self._take(edge_page=pages.revision())
            elif self._batch_is_full():
                yield from self._take()
        if self._scanner_has_pages:
            yield from self._take()

        last_page = self._newest.held
        if last_page is not None:
            self._add(last_page)
            yield from self._take(edge_page=last_page.revision())
        elif self._reader.has_left_out_pages:
            yield from self._take()  # The batch has no rows, but brings the counts to the driver.

    def _add(self, pages: PlainPages | Page) -> None:
        if isinstance(pages, PlainPages):
            self._scanner.add_plain(pages)
        else:
            self._scanner.add_parsed(pages)
        self._scanner_has_pages = True

    def _batch_is_full(self) -> bool:
        stored_bytes = self._stream.stored_position - self._batch_began_at
        return self._scanner.size >= _BATCH_BYTES or stored_bytes > _MOST_STORED_BYTES_A_BATCH

    def _take(self, edge_page: Revision | None = None) -> Iterator[ScannedBatch]:
        """The scanner's rows as a batch. Very many rows make several batches, of which the first has all the counts."""
        block, counts = self._scanner.take()
        counts[SUPERSEDED] += self._newest.dropped
        counts.update(self._reader.take_counts())
        self._newest.dropped = 0
        self._scanner_has_pages = False
        self._batch_began_at = self._stream.stored_position
        for piece in block.pieces(_LARGEST_BLOCK):
            yield ScannedBatch(piece, piece.size, counts, self._batch_began_at, edge_page)
            counts = Counter()
