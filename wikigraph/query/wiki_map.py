"""Reads the map of an index: where its pages lie, and what its topics are called."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.arrow import as_numpy, list_array, number_array
from wikigraph.errors import UsageError, counted
from wikigraph.native.arrays import Floats, Ints
from wikigraph.store.map_files import read_legend
from wikigraph.store.store import Store

# In the arrays of `Dots`, this is the topic and the subtopic of a page without links.
NO_TOPIC = 0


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
            return Dots(rows, *(self._pages.numbers(name)[rows] for name in Dots._fields[1:]))

    def titles(self, rows: Ints) -> list[str]:
        with self._store.reading():
            return self._pages.titles(rows)

    def listed(self, topic: int | None = None) -> pa.Table:
        """The table of the command `topics`."""
        if topic is None:
            return self._with_titles(self.topics.select(["topic", "name", "pages", "rank", "top_pages"]))
        columns = ["topic", "subtopic", "name", "pages", "rank", "top_pages"]
        return self._with_titles(self.subtopics_of(topic).select(columns))

    def subtopics_of(self, topic: int) -> pa.Table:
        """The rows of `subtopics` that are in this topic."""
        if topic not in range(1, len(self.topics) + 1):
            raise UsageError(
                f"there is no topic {topic!r}. The map has {counted(len(self.topics), 'topic')}, numbered from 1"
            )
        rows = np.flatnonzero(_integers(self.subtopics["topic"]) == topic)
        return self.subtopics.take(number_array(rows))

    def _with_titles(self, table: pa.Table) -> pa.Table:
        """The same table, with titles in place of the rows of the `top_pages`."""
        lists = table["top_pages"].combine_chunks()
        titles = self._pages.take(as_numpy(lists.flatten(), np.int64), ["title"])["title"].combine_chunks()
        top_pages = list_array(titles, offsets_of(as_numpy(lists.value_lengths(), np.int64)))
        return table.set_column(table.schema.get_field_index("top_pages"), "top_pages", top_pages)


def _integers(column: pa.ChunkedArray) -> Ints:
    return as_numpy(column.combine_chunks(), np.int64)
