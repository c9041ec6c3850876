"""A table in a distributed file system, which cuts it."""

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
from wikigraph.read.tables.lines import Lines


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
        return (self.source.size or 0) * (4 if self.source.compression or not self.layout else 1)

    def rows(self, block_bytes: int) -> RDD:
        name, path = self.source.name, self.source.path
        if self.layout is None:
            from wikigraph.read.tables.arrow_splits import as_rows, attributes_of, choose_columns  # Slow to import.

            batches = self.files.parquet_batches(
                path, partial(choose_columns, name, kind=self.kind, options=self.options)
            )
            attributes = attributes_of(self.options)
            return batches.mapPartitionsWithIndex(
                lambda split, batches: as_rows(_place(name, split), batches, attributes)
            )
        if self.layout.encoding:
            raise InputError(f"{name}: at a URL, a table must be UTF-8 with LF or CRLF. Save it so.")
        if self.layout.dialect.multiline and not self.options.quoted:
            raise InputError(f"{name}: at a URL, a table is cut at line ends, so no field may hold one. Save it so.")
        pieces = self.files.text_pieces(path, "\n", block_bytes)
        return pieces.mapPartitionsWithIndex(partial(_as_lines, name, self.layout))


def _place(name: str, split: int) -> str:
    """A task cannot know how many lines the splits before it have."""
    return f"{name}, split {split}" if split else name


def _as_lines(name: str, layout: Layout, split: int, pieces: Iterable[bytes]) -> Iterator[Lines]:
    lines_before = 0
    for piece in pieces:
        text = piece[1:] + b"\n"
        if not split and not lines_before:
            text = text.removeprefix(BOM_UTF8)
        if not split and lines_before < layout.top_lines:
            *top, text = text.split(b"\n", layout.top_lines - lines_before)
            lines_before += len(top)
        yield Lines(
            _place(name, split), padded(text), len(text), partial(int, lines_before), layout.dialect, at_once=True
        )
        lines_before += text.count(b"\n")
