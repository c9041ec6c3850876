"""A graph or rank file at a URL, as an RDD of Lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from minispark import RDD
from wikigraph.engine.spark.reading import BYTE_ORDER_MARK, parquet_pieces, text_pieces
from wikigraph.errors import InputError
from wikigraph.io.source import Source
from wikigraph.native.arrays import padded
from wikigraph.tables.arrow_splits import choose_columns
from wikigraph.tables.layout import Layout
from wikigraph.tables.lines import Lines


@dataclass(frozen=True)
class HadoopTable:
    """A whole file, which Spark cuts. Parquet has no `layout`."""

    source: Source
    layout: Layout | None
    kind: str

    @property
    def size(self) -> int | None:
        return (self.source.size or 0) * (4 if self.source.compression or not self.layout else 1)

    def read(self, block_bytes: int) -> Iterator[Lines]:
        raise InputError(f"{self.source.name} can be read only by a job that runs on Apache Spark.")

    def lines(self, context: Any, block_bytes: int) -> RDD:
        name = self.source.name
        if self.layout is None:
            pieces = parquet_pieces(context, self.source, partial(choose_columns, name, kind=self.kind), block_bytes)
        elif self.layout.encoding:
            raise InputError(f"{name}: at a URL, a table must be UTF-8 with LF or CRLF. Save it so.")
        else:
            pieces = text_pieces(context, self.source, "\n", block_bytes)
        return pieces.mapPartitionsWithIndex(partial(_as_lines, name, self.layout or Layout()))


def _as_lines(name: str, layout: Layout, split: int, pieces: Iterable[bytes]) -> Iterator[Lines]:
    lines_before = 0
    for piece in pieces:
        text = piece[1:] + b"\n"
        if not split and not lines_before:
            text = text.removeprefix(BYTE_ORDER_MARK)
        if not split and lines_before < layout.top_lines:
            *top, text = text.split(b"\n", layout.top_lines - lines_before)
            lines_before += len(top)
        # A task cannot know how many lines the splits before it have.
        where = f"{name}, split {split}" if split else name
        yield Lines(where, padded(text), len(text), partial(int, lines_before), layout.dialect)
        lines_before += text.count(b"\n")
