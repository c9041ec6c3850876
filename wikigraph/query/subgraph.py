"""Some pages, and the links among them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from minispark.fs import PathLike
from wikigraph.columns.arrow import number_array
from wikigraph.native.arrays import Flags, Floats, Ids, Ints
from wikigraph.progress import Progress, ProgressCallback
from wikigraph.query.counts import check_counts
from wikigraph.query.row_sets import as_array
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers

# The lists of links are read in runs of about this many links, and of at most this many pages.
_LINKS_IN_A_RUN = 1 << 18
_PAGES_IN_A_RUN = 1 << 16
_LINKS_IN_A_PIECE = 1 << 16
_PAGES_IN_A_PIECE = 1 << 13
# Up to so many links get their titles one by one. For more, the titles of all the subgraph's pages are copied first.
_FEW_LINKS = 1000


class _NumberedLinks(NamedTuple):
    """Links whose ends are rows of the page table."""

    sources: Ids
    targets: Ids
    weights: Floats | None

    def select(self, which: slice | Flags) -> "_NumberedLinks":
        weights = None if self.weights is None else self.weights[which]
        return _NumberedLinks(self.sources[which], self.targets[which], weights)


class Subgraph:
    """Some pages of an index, and the links whose two ends are among them. `Index.subgraph` makes one.

    The links come in the order of their sources' ranks, and then of their targets'. They are read as they are taken,
    so memory grows with the pages and not with the links.
    """

    def __init__(self, store: Store, rows: RowNumbers) -> None:
        """The `rows` of the page table must ascend."""
        self._store = store
        self._rows = rows
        self._weights = store.weights("links_out")

    def __repr__(self) -> str:
        return f"<Subgraph of {self._store.name!r}: {len(self):,} pages>"

    def __len__(self) -> int:
        """The count of pages."""
        return len(self._rows)

    @property
    def schema(self) -> pa.Schema:
        """The columns of the links: `source, target`, and `weight` if the index has weights."""
        fields = [("source", pa.large_string()), ("target", pa.large_string())]
        if self._weights is not None:
            fields.append(("weight", pa.float64()))
        return pa.schema(fields)

    def count_links(self) -> int:
        with self._store.reading():
            if self._has_every_page:
                return self._store.links_out.total
            return sum(len(links.targets) for links in self._numbered_links(None))

    def links(self, limit: int | None = None) -> pa.Table:
        """The first `limit` links, or by default all, in memory."""
        return pa.concat_tables([pa.Table.from_batches([], self.schema), *self.pieces(limit)])

    def pieces(self, limit: int | None = None, *, progress: ProgressCallback | None = None) -> Iterator[pa.Table]:
        """The rows of `links`, as tables of at most 65,536 rows."""
        check_counts(limit=limit)
        are_few = limit is not None and limit <= _FEW_LINKS
        titles_of = self._read_titles if are_few else self._copied_titles
        with self._store.reading():
            for links in self._first_links(limit, progress):
                columns = [titles_of(links.sources), titles_of(links.targets)]
                if links.weights is not None:
                    columns.append(number_array(links.weights))
                yield pa.Table.from_arrays(columns, schema=self.schema)

    def write(
        self,
        path: PathLike,
        *,
        format: str | None = None,
        limit: int | None = None,
        inputs: Sequence[str] = (),
        progress: ProgressCallback | None = None,
    ) -> int:
        """Write the links as `write_table` would, or as GraphML. Returns the count of links.

        GraphML is chosen by a name in .graphml, or by `format`. It has every page with its columns, whatever the
        `limit` on the links. The output may not replace one of the files `inputs`.
        """
        from wikigraph.write.answers import AnswerRows, write_answer

        links = AnswerRows(self.schema, self.pieces(limit, progress=progress))
        pages = AnswerRows(self._store.pages.schema, self._pages(progress))
        return write_answer(links, path, format, inputs=inputs, pages=pages)

    @property
    def _has_every_page(self) -> bool:
        return len(self._rows) == len(self._store.pages)

    def _pages(self, progress: ProgressCallback | None) -> Iterator[pa.Table]:
        """The subgraph's rows of the page table, a few thousand at a time."""
        with self._store.reading():
            for start in range(0, len(self._rows), _PAGES_IN_A_PIECE):
                rows = self._rows[start : start + _PAGES_IN_A_PIECE]
                yield self._store.pages.take(rows)
                if progress:
                    progress(Progress("writing pages", start + len(rows), len(self), "pages"))

    def _first_links(self, limit: int | None, progress: ProgressCallback | None) -> Iterator[_NumberedLinks]:
        """The first `limit` links, in pieces. One page's list may fill many."""
        links_left = self._store.links_out.total if limit is None else limit
        for links in self._numbered_links(progress):
            count = min(len(links.targets), links_left)
            for start in range(0, count, _LINKS_IN_A_PIECE):
                yield links.select(slice(start, min(count, start + _LINKS_IN_A_PIECE)))
            links_left -= count
            if not links_left:
                return

    def _numbered_links(self, progress: ProgressCallback | None) -> Iterator[_NumberedLinks]:
        """The links of each run of pages in turn."""
        done = 0
        for run in self._runs():
            links = self._links_from(run)
            yield links if self._has_every_page else links.select(self._is_member[links.targets])
            done += len(run)
            if progress:
                progress(Progress("writing links", done, len(self), "pages"))

    def _runs(self) -> Iterator[Ints]:
        """The rows, cut so that the lists of a run have a bounded length in all, or little more than one page's."""
        for start in range(0, len(self._rows), _PAGES_IN_A_RUN):
            rows = as_array(self._rows[start : start + _PAGES_IN_A_RUN])
            run_numbers = self._store.links_out.counts[rows].cumsum() // _LINKS_IN_A_RUN
            yield from np.split(rows, np.flatnonzero(np.diff(run_numbers)) + 1)

    def _links_from(self, rows: Ints) -> _NumberedLinks:
        """All the links of these pages, wherever they lead."""
        lists = self._store.links_out
        targets, ends = lists.gather(rows)
        counts = np.diff(ends, prepend=0)
        sources = np.repeat(rows.astype(np.uint32), counts)
        if self._weights is None:
            return _NumberedLinks(sources, targets, None)
        # A list ends at one place in `targets`, and at another among all links. Its weights are shifted likewise.
        shifts = lists.offsets()[rows + 1] - ends
        return _NumberedLinks(sources, targets, self._weights[np.repeat(shifts, counts) + np.arange(len(targets))])

    @cached_property
    def _is_member(self) -> Flags:
        """For each row of the page table, whether the subgraph has it."""
        is_member = np.zeros(len(self._store.pages), np.bool_)
        is_member[as_array(self._rows)] = True
        return is_member

    def _read_titles(self, rows: Ids) -> pa.ChunkedArray:
        return self._store.pages.take(rows, ["title"])["title"]

    def _copied_titles(self, rows: Ids) -> pa.Array:
        places = rows if self._has_every_page else self._places[rows]
        return self._titles.take(number_array(places))

    @cached_property
    def _titles(self) -> pa.Array:
        """The subgraph's titles in one array. Arrow would join the batches of the page table anew for every `take`."""
        return self._store.pages.take(self._rows, ["title"])["title"].combine_chunks()

    @cached_property
    def _places(self) -> Ids:
        """For each row of the page table that the subgraph has, its place in `_titles`."""
        places = np.zeros(len(self._store.pages), np.uint32)
        places[as_array(self._rows)] = np.arange(len(self._rows), dtype=np.uint32)
        return places
