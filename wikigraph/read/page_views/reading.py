"""Reads one wiki's rows from files of page views, on the engine.

A split reads only the bytes or the bzip2 blocks of its own range. It leaves its first and its last line to the driver,
since they may be halves. Those ends of all splits, put together in order, are whole lines again.
"""

import codecs
import io
import logging
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import BinaryIO, NamedTuple, cast

from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, TruncatedInputError, quoted
from wikigraph.io.bzip2.reader import BlockRange, Bzip2Reader, check_streams, ends_with_stream
from wikigraph.io.paths import reading
from wikigraph.io.streams import LimitedReader
from wikigraph.io.text import AsUtf8, encoding_of
from wikigraph.read.page_views.files import check_views_count_once
from wikigraph.read.page_views.projects import ViewedProject
from wikigraph.read.page_views.rows import RowScanner, ViewBlock
from wikigraph.read.source import Source

log = logging.getLogger(__name__)

_HEAD_BYTES = 1 << 12
_TAIL_BYTES = 1 << 16
_BITS_PER_BYTE = 8
# The splits that are done ahead of their turn wait in memory, and a packed one has several times its size.
_SPLITS_PER_BLOCK = 4
# The end of a row: a daily one's count and breakdown, or an hourly one's two numbers.
_DAILY_END = re.compile(rb" (?P<views>[0-9]{1,12}) (?P<breakdown>(?:[A-_][0-9]{1,12})+)\s*\Z")
_HOURLY_ROW = re.compile(rb"(?!\S*wik)\S+ \S+ [0-9]+ [0-9]+\s*")


@dataclass(frozen=True)
class ViewSplit:
    """The bytes [start, end) of a file, or the bzip2 blocks that start in them. Without an `end`, it is the whole file.

    The `encoding` is None for UTF-8 whose lines end with LF or CRLF.
    """

    source: Source
    start: int = 0
    end: int | None = None
    encoding: str | None = None


class _Scanned(NamedTuple):
    """A block of a split, and how far into the stored file it reaches."""

    block: ViewBlock
    position: int


class _SplitEnds(NamedTuple):
    """The last record of a split: the text that it left out at both ends, and the bzip2 blocks that it read."""

    text: bytes
    blocks: BlockRange | None


@dataclass
class _FileTally:
    """The lines of one file so far."""

    rows: int = 0
    rows_of_other_wikis: int = 0
    junk_lines: int = 0
    first_junk: bytes = b""

    def add(self, block: ViewBlock) -> None:
        self.rows += int(block.rows.sum())
        self.rows_of_other_wikis += block.rows_of_other_wikis
        self.junk_lines += block.junk_lines
        self.first_junk = self.first_junk or block.first_junk


@dataclass
class _SplitJoiner:
    """Follows the splits of one file in order. Each must begin with the bzip2 block at which the last one stopped."""

    source: Source
    _texts: list[bytes] = field(default_factory=list)
    _next_bit: int | None = None
    _checksum: int = 0

    def add(self, split: ViewSplit, ends: _SplitEnds) -> None:
        self._texts.append(ends.text)
        if ends.blocks is None or split.end is None:
            return
        next_block_starts_here = self._next_bit is not None and self._next_bit < _BITS_PER_BYTE * split.end
        expected_first_bit = self._next_bit if next_block_starts_here else None
        # A split that seeks its first block passes over a damaged one.
        if split.start and ends.blocks.first_bit != expected_first_bit:
            raise InputError(
                f"{self.source.name} is damaged: its bzip2 data is wrong after byte {split.start:,}. Fetch it again."
            )
        if next_block_starts_here or not split.start:
            self._checksum = check_streams(self.source.name, self._checksum, ends.blocks)
            self._next_bit = ends.blocks.next_bit

    def lines_left_out(self) -> bytes:
        text = b"".join(self._texts).removeprefix(codecs.BOM_UTF8)
        _, _, after_last_line_end = text.rpartition(b"\n")
        if after_last_line_end.strip() and not _is_whole_row(after_last_line_end):
            raise _cut_short(self.source)
        return text + b"\n"


def read_views(engine: Engine, names: list[str], project: ViewedProject) -> Iterator[ViewBlock]:
    """The project's rows in the files. They are right and whole only if this comes to its end without an error."""
    sources = [Source.input_of(engine, name) for name in names]
    check_views_count_once(sources)
    codes = project.codes()
    plans = [_plan_splits(source, engine.split_bytes // _SPLITS_PER_BLOCK) for source in sources]
    records = engine.in_order(engine.read([split for plan in plans for split in plan], partial(_read_split, codes)))
    sizes = [source.size or 0 for source in sources]
    total = None if any(source.pipe for source in sources) else sum(sizes)
    tallies = {}
    for number, (source, splits) in enumerate(zip(sources, plans, strict=True)):
        bytes_before = sum(sizes[:number])
        tally = tallies[source.name] = _FileTally()
        for block, position in _blocks_of_file(splits, records, codes):
            engine.report("reading", bytes_before + position, total, "B")
            tally.add(block)
            yield block
    next(records, None)  # There is no more, and this lets the engine's job come to its end.
    _report_lines(tallies, project)


def _plan_splits(source: Source, split_bytes: int) -> list[ViewSplit]:
    """Refuses a file whose last bytes show that it is not whole, before the long work of reading it."""
    if source.size == 0:
        raise TruncatedInputError(f"{source.name} is empty. If it is still downloading, wait.")
    if source.size and _visibly_ends_early(source):
        raise _cut_short(source)
    head = source.head(_HEAD_BYTES)
    encoding = encoding_of(head)
    has_old_line_ends = b"\r" in head and b"\n" not in head
    if encoding != "utf-8" or has_old_line_ends:
        return [ViewSplit(source, encoding=encoding)]
    if source.size is None or source.compression not in ("", ".bz2"):
        return [ViewSplit(source)]
    count = math.ceil(source.size / split_bytes)
    bounds = [k * source.size // count for k in range(count + 1)]
    return [ViewSplit(source, start, end) for start, end in pairwise(bounds)]


def _visibly_ends_early(source: Source) -> bool:
    if source.compression == ".bz2":
        return not ends_with_stream(source.tail(_TAIL_BYTES))
    return not source.compression and source.ends_in_zeros()


def _read_split(codes: list[str], split: ViewSplit) -> Iterator[_Scanned | _SplitEnds]:
    source = split.source
    scanner = RowScanner(source.name, codes)
    with reading(source.name), source.open_raw() as raw:
        content = _content_of(split, raw)
        text = io.BufferedReader(content)
        try:
            first_line = scanner.take_line(text)
            for block in scanner.blocks(text):
                yield _Scanned(block, min(raw.tell(), split.end or raw.tell()))
        except EOFError as error:
            raise _cut_short(source) from error
        yield _SplitEnds(first_line + scanner.rest, content.blocks if isinstance(content, Bzip2Reader) else None)


def _content_of(split: ViewSplit, raw: BinaryIO) -> io.RawIOBase:
    source = split.source
    if split.encoding:
        return AsUtf8(source.decoded(raw), split.encoding)
    if split.end is None:
        return cast(io.RawIOBase, source.decoded(raw))
    if source.compression:
        return Bzip2Reader(source.name, raw, _BITS_PER_BYTE * split.start, _BITS_PER_BYTE * split.end, reads_on=False)
    raw.seek(split.start)
    return LimitedReader(raw, split.end - split.start)


def _blocks_of_file(
    splits: list[ViewSplit], records: Iterator[_Scanned | _SplitEnds], codes: list[str]
) -> Iterator[_Scanned]:
    """Takes the `records` of these splits, and no more."""
    source = splits[0].source
    joiner = _SplitJoiner(source)
    for split in splits:
        while isinstance(record := next(records), _Scanned):
            yield record
        joiner.add(split, record)
    for block in RowScanner(source.name, codes).blocks(io.BytesIO(joiner.lines_left_out())):
        yield _Scanned(block, source.size or 0)


def _is_whole_row(line: bytes) -> bool:
    """Whether a last line that has no line end is complete all the same. A breakdown adds up to its row's count."""
    if daily := _DAILY_END.search(line):
        return sum(map(int, re.findall(rb"[0-9]+", daily["breakdown"]))) >= int(daily["views"])
    return bool(_HOURLY_ROW.fullmatch(line))


def _cut_short(source: Source) -> TruncatedInputError:
    return TruncatedInputError(f"{source.name} ends early. If it is still downloading, wait; otherwise fetch it again.")


def _report_lines(tallies: dict[str, _FileTally], project: ViewedProject) -> None:
    """Say which lines were junk and which files had nothing of the wiki. Raise if no sum could be right."""
    for name, tally in tallies.items():
        if not tally.junk_lines:
            continue
        example = quoted(tally.first_junk.decode(errors="replace").rstrip())
        if not tally.rows and not tally.rows_of_other_wikis:
            raise InputError(f"{name} has no page views: none of its lines is a row, such as {example}.")
        junk_lines = f"{tally.junk_lines:,}"
        log.warning("%s: lines of junk, which are left out: %s, such as %s", name, junk_lines, example)
    without_rows = [name for name, tally in tallies.items() if not tally.rows]
    if len(without_rows) == len(tallies):
        files = without_rows[0] if len(tallies) == 1 else f"the {len(tallies):,} files"
        raise InputError(f"there is no row of {project} in {files}. If the wiki has another code, give `project=`.")
    if without_rows:
        count = f"{len(without_rows):,} of {len(tallies):,}"
        log.warning("files that have no row of %s: %s, such as %s", project, count, without_rows[0])
