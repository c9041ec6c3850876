"""The task that scans one split, and the records that it yields: an Opening, Batches, and a Closing."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from wikigraph.errors import InputError
from wikigraph.io.bzip2.reader import BlockRange
from wikigraph.io.paths import reading
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.pages import Page, PlainPages, Revision
from wikigraph.read.xml.reader import SplitReader
from wikigraph.read.xml.revisions import NewestRevisions
from wikigraph.read.xml.splits import Split, SplitStream
from wikigraph.read.xml.xml_reader import DumpProblem
from wikigraph.wiki.tally import DAMAGED, HIDDEN_TEXT, HISTORY, LATER, SUPERSEDED

_BATCH_BYTES = 3 << 20
_LARGEST_BLOCK = 4 * _BATCH_BYTES


class Scanner(Protocol):
    """Makes a block of rows of the pages that it is given. `size` is that of the rows so far, in bytes."""

    @property
    def size(self) -> int: ...

    def add_plain(self, pages: PlainPages) -> None: ...

    def add_parsed(self, page: Page) -> None: ...

    def take(self) -> tuple[Any, Counter[str]]:
        """The block so far, with its counts; and start a new one."""


@dataclass
class Opening:
    """Where a split took its first page, and its first bzip2 block, to be."""

    first_page: int | None
    first_bit: int | None


@dataclass
class ScannedBatch:
    block: Any
    size: int
    counts: Counter[str]
    stored_position: int
    # If it has just one page, and that is the first or last of its split.
    only: Revision | None = None


@dataclass
class Closing:
    """How a split ended. A problem is reported and not raised, since a split that began at a false start
    meets false problems."""

    owned: int | None = None
    stop: int | None = None
    blocks: BlockRange | None = field(default=None, repr=False)
    truncated: bool = False
    problem: InputError | str | None = None
    position: int = 0
    last_title: str | None = None
    closes_root: bool = False


Record = Opening | ScannedBatch | Closing


def scan_split(new_scanner: Callable[[Dump], Scanner], split: Split) -> Iterator[Record]:
    with reading(split.dump.source.name):
        stream = SplitStream(split)
    with closing(stream):
        yield from scan_stream(new_scanner, split, stream)


def without_block(record: Record) -> Record:
    return replace(record, block=None) if isinstance(record, ScannedBatch) else record


def scan_stream(new_scanner: Callable[[Dump], Scanner], split: Split, stream: Any) -> Iterator[Record]:
    reader = SplitReader(split, stream)
    opened = False
    problem: InputError | str | None = None
    try:
        with reading(split.dump.source.name):
            first_page = reader.find_first_page()
            yield Opening(first_page, stream.blocks.first_bit if stream.blocks else None)
            opened = True
            if first_page is not None:
                yield from _batches(reader, new_scanner(split.dump), stream)
    except DumpProblem as error:
        problem = str(error)
    except InputError as error:
        problem = error
    if not opened:
        yield Opening(None, stream.blocks.first_bit if stream.blocks else None)
    yield Closing(
        owned=stream.owned,
        stop=reader.stop,
        blocks=stream.blocks,
        truncated=reader.truncated,
        problem=problem,
        position=reader.position,
        last_title=reader.last_title,
        closes_root=reader.closes_root,
    )


def _batches(reader: SplitReader, scanner: Scanner, stream: SplitStream) -> Iterator[ScannedBatch]:
    """The split's first and last page are batches of their own, since other splits may have other revisions of them."""
    newest, reported, waiting, is_first = NewestRevisions(), stream.stored_position, 0, True

    def taken(only: Revision | None = None) -> Iterator[ScannedBatch]:
        nonlocal reported, waiting
        block, counts = scanner.take()
        counts.update(
            {SUPERSEDED: newest.dropped, DAMAGED: reader.damaged, LATER: reader.later, HISTORY: reader.has_history}
        )
        counts[HIDDEN_TEXT] += reader.hidden
        newest.dropped = reader.damaged = reader.later = reader.hidden = waiting = 0
        reported = stream.stored_position
        for piece in block.pieces(_LARGEST_BLOCK):
            yield ScannedBatch(piece, piece.size, counts, reported, only)
            counts = Counter()

    def add(pages: PlainPages | Page) -> None:
        scanner.add_plain(pages) if isinstance(pages, PlainPages) else scanner.add_parsed(pages)

    for pages in newest.of(reader.pages()):
        add(pages)
        waiting = 1
        if is_first:
            is_first = False
            yield from taken(pages.revision())
        # A history dump has few rows for its bytes, and its progress should show too.
        elif scanner.size >= _BATCH_BYTES or stream.stored_position - reported > 8 * _BATCH_BYTES:
            yield from taken()
    if waiting:
        yield from taken()
    if newest.held:
        add(newest.held)
    if newest.held or reader.damaged or reader.later:
        yield from taken(newest.held and newest.held.revision())
