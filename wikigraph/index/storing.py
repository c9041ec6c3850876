"""Stores Contents and their ranks as an index. Each file is one sort on the engine, which the driver streams out.

The driver holds 12 bytes a page, one batch of the page table, and the categories' names.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.arrow import number_array
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.moving import renumbered_lists
from wikigraph.graph.partitions import Partitions
from wikigraph.index import page_table
from wikigraph.index.categories import Categories, write_no_categories
from wikigraph.index.contents import Contents, Titled
from wikigraph.index.sorting import folded, in_batches_of, in_order, without_folded
from wikigraph.native.arrays import Ids, Ints
from wikigraph.store import layout
from wikigraph.store.manifest import Manifest
from wikigraph.store.writing import StoreWriter
from wikigraph.titles.folding import Folding, letters_in

_UNKNOWN = dict.fromkeys(["wiki", "name", "language", "address", "category_namespace", "date"])
_DEFAULTS: dict[str, Any] = {"sources": [], "rules": {}, "partial": False, "gaps": [], "ignored": {}, "changes": []}
# A batch of the page table is made in memory. Its rows' categories may take so much, each with its offsets and places.
_BATCH_BYTES, _BYTES_AN_ENTRY = 64 << 20, 32
_FEWEST_BATCH_ROWS = 1 << 8


def write_index(engine: Engine, contents: Contents, ranks: RDD, writer: StoreWriter) -> Manifest:
    """`ranks` has a `(partition, Floats)` pair for each of the graph's partitions."""
    if (pages := contents.graph.partitions.pages) > layout.MOST_PAGES:
        raise InputError(f"the graph has {pages:,} pages, and an index holds at most {layout.MOST_PAGES:,}")
    rows = engine.cache(engine.sort(page_table.sort_keys(contents, ranks)))
    order = np.concatenate([np.empty(0, page_table.ORDER), *rows.map(page_table.order_of).collect()])
    numbers = np.empty(pages, np.uint32)
    numbers[order["id"]] = np.arange(pages, dtype=np.uint32)
    build = _Build(engine, contents, writer, rows, engine.context.broadcast(numbers), _folding(contents))
    steps: list[Callable[[], None]] = [
        partial(build.links, "links_in", order["links_in"].copy()),
        partial(build.links, "links_out", order["links_out"].copy()),
        build.title_order,
        build.file_categories,  # Before any other table, as it settles the size of their batches.
        build.redirects,
        build.wanted,
    ]
    totals = {
        "pages": pages,
        "links": contents.graph.link_count,
        "orphans": int((order["links_in"] == 0).sum()),
        "dead_ends": int((order["links_out"] == 0).sum()),
    }
    if strengths := contents.graph.strengths:
        writer.numbers("strengths.float64", [np.concatenate(strengths.values().collect())[order["id"]]])
    del order, numbers
    for done in range(count := len(steps)):
        engine.report("indexing", done, count + 1, "step")
        steps.pop(0)()
    engine.report("indexing", count, count + 1, "step")
    totals |= build.pages()
    totals |= {file.partition(".")[0]: count for file, count in writer.rows.items()}
    writer.letters(build.fold)
    return writer.finish(_UNKNOWN | _DEFAULTS | contents.about | {"totals": dict(sorted(totals.items()))})


@dataclass
class _Build:
    """`rows` are the page table's sort keys in order, and the broadcast `numbers` has the row of each id."""

    engine: Engine
    contents: Contents
    writer: StoreWriter
    rows: RDD
    numbers: Any
    fold: Folding
    categories: Categories | None = None

    def links(self, name: str, counts: Any) -> None:
        graph = self.contents.graph
        partitions = Partitions.balanced(counts, len(graph.partitions))
        lists = renumbered_lists(graph, self.numbers, partitions, reverse=name == "links_out")
        self.writer.starts(name, counts)
        if graph.strengths:
            weights = self.engine.cache(lists).values().map(attrgetter("weights"))
            self.writer.numbers(f"{name}.float64", weights.toLocalIterator(prefetchPartitions=True))
        self.writer.lists(name, lists.values().map(attrgetter("sources")).toLocalIterator(prefetchPartitions=True))

    def title_order(self) -> None:
        titled = self.rows.map(page_table.titles_and_ids).map(partial(_by_folded_title, self.fold, self.numbers))
        pages = self.engine.sort(titled).map(_number_at_end)
        self.writer.numbers(layout.TITLE_ORDER, pages.toLocalIterator(prefetchPartitions=True))

    def file_categories(self) -> None:
        if not self.contents.memberships:
            write_no_categories(self.writer)
            return
        self.categories = Categories.of(self.engine, self.contents.memberships, self.numbers, self.fold)
        self.writer.batch_rows = _rows_that_fit(self.categories.bytes_by_page(_BYTES_AN_ENTRY), self.writer.batch_rows)
        self.categories.write(self.writer)

    def redirects(self) -> None:
        blocks = in_order(self.engine, self.contents.redirects, partial(_redirect_keys, self.fold, self.numbers))
        self.writer.table(layout.REDIRECTS, map(_redirect_columns, in_batches_of(blocks, self.writer.batch_rows)))

    def wanted(self) -> None:
        blocks = in_order(self.engine, self.contents.wanted, _wanted_keys)
        self.writer.table(layout.WANTED, map(_wanted_columns, in_batches_of(blocks, self.writer.batch_rows)))

    def pages(self) -> dict[str, int]:
        redirects = in_order(self.engine, self.contents.redirects, partial(_by_page, self.numbers))
        table = page_table.PageTable(
            (keys.head(block.spans(), ">u4") for block in redirects),
            self.categories.of_pages() if self.categories else iter(()),
        )
        batches = in_batches_of(self.rows.toLocalIterator(prefetchPartitions=True), self.writer.batch_rows)
        self.writer.table(layout.PAGES, map(table.columns, batches))
        return table.totals


def _rows_that_fit(row_bytes: Ints, batch_rows: int) -> int:
    """Halve the rows of a batch until none is too large. That goes by the wiki alone, so the index's bytes do too."""
    while batch_rows > _FEWEST_BATCH_ROWS:
        batch_bytes = np.add.reduceat(row_bytes, np.arange(0, len(row_bytes), batch_rows))
        if batch_bytes.max(initial=0) <= _BATCH_BYTES:
            break
        batch_rows //= 2
    return batch_rows


def _folding(contents: Contents) -> Folding:
    """Made by the driver alone, as the tasks' Python may know other letters."""
    blocks = [contents.graph.titles.values()]
    blocks += [rdd.map(itemgetter(0)) for rdd in (contents.redirects, contents.memberships) if rdd]
    return Folding.of({letter for rdd in blocks for letter in rdd.flatMap(_letters).collect()})


def _letters(titles: Strings) -> Iterator[str]:
    return iter(letters_in(titles.data[: titles.size]))


def _by_folded_title(fold: Folding, numbers: Any, block: Titled) -> Strings:
    return keys.joined(folded(fold, block.titles), _zeros_and(numbers.value[block.numbers]))


def _zeros_and(numbers: Ids) -> Any:
    """A zero that ends the text before it, and then the number."""
    fields = np.zeros(len(numbers), [("end", "u1"), ("number", ">u4")])
    fields["number"] = numbers
    return fields


def _number_at_end(strings: Strings) -> Any:
    return keys.tail(strings.spans(), ">u4")[1]


def _redirect_keys(fold: Folding, numbers: Any, block: Titled) -> Strings:
    zeros = np.zeros(len(block.titles), np.uint8)
    return keys.joined(
        folded(fold, block.titles), zeros, block.titles.spans(), _zeros_and(numbers.value[block.numbers])
    )


def _redirect_columns(strings: Strings) -> list[Any]:
    titles, pages = keys.tail(strings.spans(), ">u4")
    titles = without_folded(Spans(titles.data, titles.starts, titles.ends - 1))
    return [titles.packed().to_arrow(), number_array(pages.astype(np.int32))]


def _wanted_keys(block: Titled) -> Strings:
    return keys.joined((~block.numbers.astype(np.uint32)).astype(">u4"), block.titles.spans())


def _wanted_columns(strings: Strings) -> list[Any]:
    counts, titles = keys.head(strings.spans(), ">u4")
    return [titles.packed().to_arrow(), number_array((~counts).astype(np.int32))]


def _by_page(numbers: Any, block: Titled) -> Strings:
    return keys.joined(numbers.value[block.numbers].astype(">u4"), block.titles.spans())
