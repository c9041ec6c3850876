"""Reads the map of an index: where its pages lie, and what its topics are called."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.arrow import as_numpy, list_array, number_array
from wikigraph.errors import UsageError, counted
from wikigraph.native.arrays import Bytes, Flags, Floats, Ints
from wikigraph.options import PageOptions
from wikigraph.query.filters.combining import filtered
from wikigraph.query.map_tiles import MapTile, rows_in_tile
from wikigraph.query.page_columns import column_names, has_values, require_values
from wikigraph.query.row_sets import as_array
from wikigraph.store.map_files import NO_TOPIC, read_legend
from wikigraph.store.store import Store

if TYPE_CHECKING:
    from wikigraph.query.colour_scales import ColourScale


class Dots(NamedTuple):
    """Some pages as they are drawn. `rows` are their rows in the page table, which ascend as their ranks fall."""

    rows: Ints
    x: Floats
    y: Floats
    rank: Floats
    topic: Ints
    subtopic: Ints


class WikiMap:
    """The map is a square in which `x` goes right and `y` goes down, each from 0 to 1.

    `topics` and `subtopics` have the columns of `store.map_files.LEGEND_SCHEMA`. Number n is in row n - 1 of each.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._pages = store.pages
        legend = read_legend(store)
        topic_count = int((_integers(legend["subtopic"]) == NO_TOPIC).sum())
        self.topics = legend[:topic_count]
        self.subtopics = legend[topic_count:]

    def __len__(self) -> int:
        return len(self._pages)

    def dots(self, rows: Ints) -> Dots:
        """The pages in these rows. The columns of topics hold NO_TOPIC beneath each null."""
        with self._store.reading():
            column = self._pages.numbers
            return Dots(
                rows=rows,
                x=column("x")[rows],
                y=column("y")[rows],
                rank=column("rank")[rows],
                topic=column("topic")[rows],
                subtopic=column("subtopic")[rows],
            )

    def titles(self, rows: Ints) -> list[str]:
        with self._store.reading():
            return self._pages.titles(rows)

    def row_of(self, title: str) -> int:
        """The row of the page that is meant."""
        with self._store.reading():
            return self._store.find(title)

    def links_of(self, row: int) -> tuple[Ints, Ints]:
        """The rows of the pages that link to a page, and of those that it links to, each the highest first."""
        with self._store.reading():
            return self._store.links_in.of(row).astype(np.int64), self._store.links_out.of(row).astype(np.int64)

    def rows_in(self, tile: MapTile) -> Ints:
        with self._store.reading():
            return rows_in_tile(tile, self._pages.numbers("x"), self._pages.numbers("y"))

    def even_sample(self, most: int) -> Ints:
        """The rows of at most so many pages, spread evenly over all ranks."""
        return np.arange(0, len(self), math.ceil(len(self) / most) or 1)

    def passing(self, **filters: Any) -> Flags:
        """For each row, whether it passes the `filters` of `Index.select`."""
        passes = np.zeros(len(self), np.bool_)
        with self._store.reading():
            passes[as_array(filtered(self._store, PageOptions(**filters)))] = True
        return passes

    def columns_with_values(self) -> list[str]:
        with self._store.reading():
            return [name for name in self._pages.schema.names if has_values(self._store, name)]

    def colour_scale(self, column: str) -> "ColourScale":
        """Raises UsageError if there is no such column, or if no page has a value in it."""
        from wikigraph.query.colour_scales import colour_scale  # Arrow's functions take a while to import.

        with self._store.reading():
            name = column_names(self._store, [column])[0]
            require_values(self._store, name)
            return colour_scale(name, self._pages.whole(name))

    def steps(self, scale: "ColourScale", rows: Ints) -> Bytes:
        """The step of each of these pages on the scale."""
        with self._store.reading():
            return scale.steps_of(self._pages.take(rows, [scale.column])[scale.column])

    def largest_in(self, tile: MapTile, most: int) -> pa.Table:
        """The rows of the `most` largest topics whose labels lie in the tile, and then of as many subtopics."""
        parts = []
        for legend in (self.topics, self.subtopics):
            rows = tile.indices_within(_floats(legend["x"]), _floats(legend["y"]))
            largest = np.argsort(-_integers(legend["pages"])[rows], kind="stable")[:most]
            parts.append(legend.take(number_array(rows[largest])))
        return pa.concat_tables(parts)

    def legend_row(self, topic: int, subtopic: int = NO_TOPIC) -> dict[str, Any]:
        """The row of a topic in `topics`, or that of one of its subtopics in `subtopics`."""
        _require_number("topic", topic, len(self.topics))
        table = self.topics.slice(topic - 1, 1) if subtopic == NO_TOPIC else self.subtopics.slice(subtopic - 1, 1)
        for row in table.to_pylist():
            if row["topic"] == topic:
                return dict(row)
        raise UsageError(f"the topic {topic} has no subtopic {subtopic}")

    def topic_of(self, subtopic: int) -> int:
        _require_number("subtopic", subtopic, len(self.subtopics))
        return int(self.subtopics["topic"][subtopic - 1].as_py())

    def listed(self, topic: int | None = None, *, limit: int | None = None, offset: int = 0) -> pa.Table:
        """The table of the command `topics`, or a part of it."""
        if topic is None:
            table = self.topics.select(["topic", "name", "pages", "rank", "top_pages"])
        else:
            table = self.subtopics_of(topic).select(["topic", "subtopic", "name", "pages", "rank", "top_pages"])
        return self._with_titles(table[offset:][:limit])

    def subtopics_of(self, topic: int) -> pa.Table:
        """The rows of `subtopics` that are in this topic."""
        _require_number("topic", topic, len(self.topics))
        rows = np.flatnonzero(_integers(self.subtopics["topic"]) == topic)
        return self.subtopics.take(number_array(rows))

    def _with_titles(self, table: pa.Table) -> pa.Table:
        """The same table, with titles in place of the rows of the `top_pages`."""
        lists = table["top_pages"].combine_chunks()
        titles = self._pages.take(as_numpy(lists.flatten(), np.int64), ["title"])["title"].combine_chunks()
        top_pages = list_array(titles, offsets_of(as_numpy(lists.value_lengths(), np.int64)))
        return table.set_column(table.schema.get_field_index("top_pages"), "top_pages", top_pages)


def _require_number(noun: str, number: int, count: int) -> None:
    if number not in range(1, count + 1):
        raise UsageError(f"there is no {noun} {number!r}. The map has {counted(count, noun)}, numbered from 1")


def _floats(column: pa.ChunkedArray) -> Floats:
    return as_numpy(column.combine_chunks(), np.float64)


def _integers(column: pa.ChunkedArray) -> Ints:
    return as_numpy(column.combine_chunks(), np.int64)
