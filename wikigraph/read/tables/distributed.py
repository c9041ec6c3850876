"""Reads a table in a distributed file system. That system cuts the file into splits, where its blocks lie."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from minispark import RDD
from wikigraph.engine.protocols import DistributedFileSystem
from wikigraph.errors import InputError
from wikigraph.native.arrays import padded
from wikigraph.options import TextOptions
from wikigraph.read.source import Source
from wikigraph.read.tables.layout import Layout
from wikigraph.read.tables.lines import Lines, constant
from wikigraph.read.tables.text_splits import TYPICAL_COMPRESSION


@dataclass(frozen=True)
class DistributedTable:
    """A whole file. Parquet has no `layout`."""

    source: Source
    files: DistributedFileSystem
    layout: Layout | None
    kind: str
    options: TextOptions

    @property
    def size(self) -> int:
        """About how many bytes of text it has."""
        stored = self.source.size or 0
        is_compressed = self.source.compression or self.layout is None
        return TYPICAL_COMPRESSION * stored if is_compressed else stored

    def rows(self, block_bytes: int) -> RDD:
        """The blocks of Rows, in order."""
        return self._parquet_rows() if self.layout is None else self._text_rows(self.layout, block_bytes)

    def _parquet_rows(self) -> RDD:
        from wikigraph.read.tables.arrow_splits import as_rows, attributes_of, choose_columns  # Slow to import.

        name = self.source.name
        choose = partial(choose_columns, name, kind=self.kind, options=self.options)
        attributes = attributes_of(self.options)
        return self.files.parquet_batches(self.source.path, choose).mapPartitionsWithIndex(
            lambda split, batches: as_rows(_place(name, split), batches, attributes)
        )

    def _text_rows(self, layout: Layout, block_bytes: int) -> RDD:
        name = self.source.name
        if layout.encoding:
            raise InputError(f"{name}: at a URL, a table must be UTF-8 with LF or CRLF. Save it so.")
        if layout.dialect.multiline and not self.options.quoted:
            raise InputError(f"{name}: at a URL, a table is cut at line ends, so no field may hold one. Save it so.")
        pieces = self.files.text_pieces(self.source.path, "\n", block_bytes)
        return pieces.mapPartitionsWithIndex(partial(_as_lines, name, layout))


def _place(name: str, split: int) -> str:
    """What a message calls a split. Lines are counted within it, as a task cannot know how many came before."""
    return f"{name}, split {split}" if split else name


def _as_lines(name: str, layout: Layout, split: int, pieces: Iterable[bytes]) -> Iterator[Lines]:
    is_first_split = split == 0
    lines_before = 0
    for piece in pieces:
        text = piece[1:] + b"\n"  # A piece has a newline before each line, and `Lines` wants one after each.
        if is_first_split and not lines_before:
            text = text.removeprefix(BOM_UTF8)
        if is_first_split and lines_before < layout.top_lines:
            *skipped, text = text.split(b"\n", layout.top_lines - lines_before)
            lines_before += len(skipped)
        yield Lines(_place(name, split), padded(text), len(text), constant(lines_before), layout.dialect, at_once=True)
        lines_before += text.count(b"\n")
