"""Stores Contents and their ranks as an index. Each file is one sort on the engine, which the driver streams out.

An index numbers its pages by their rows in the page table. So that table is sorted first, to learn each page's row, and
written last, when its columns of lists are ready. The driver holds 12 bytes a page, one batch of the page table, and
the categories' names.
"""

from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.graph import Graph
from wikigraph.graph.moving import renumbered_lists
from wikigraph.graph.partitions import Partitions
from wikigraph.index.categories import Categories, number_categories, write_no_categories
from wikigraph.index.contents import Contents
from wikigraph.index.page_table import SortedPages, sort_pages, write_page_table
from wikigraph.index.title_tables import redirects_by_page, write_broken_redirects, write_redirects, write_title_order
from wikigraph.index.wanted import write_wanted
from wikigraph.native.arrays import Ids, Int32s, Ints
from wikigraph.store import layout
from wikigraph.store.manifest import Manifest
from wikigraph.store.writing import StoreWriter
from wikigraph.titles.folding import Folding, letters_in

_STEPS = 7
# What the manifest says where the Contents say nothing.
_UNKNOWN = dict.fromkeys(["wiki", "name", "language", "address", "category_namespace", "date"])
_DEFAULTS: dict[str, Any] = {"sources": [], "rules": {}, "partial": False, "gaps": [], "ignored": {}, "changes": []}
# A batch of the page table is made in memory, and its rows' categories may take so many bytes.
_BATCH_BYTES = 64 << 20
# Beside its name, each of a row's categories takes so many bytes, in offsets and places.
_BYTES_AN_ENTRY = 32
_FEWEST_BATCH_ROWS = 1 << 8


def write_index(engine: Engine, contents: Contents, ranks: RDD, writer: StoreWriter) -> Manifest:
    """`ranks` has a `(partition, Floats)` pair for each of the graph's partitions."""

    def report(steps_done: int) -> None:
        engine.report("indexing", steps_done, _STEPS, "step")

    graph = contents.graph
    if graph.partitions.pages > layout.MOST_PAGES:
        raise InputError(
            f"the graph has {graph.partitions.pages:,} pages, and an index holds at most {layout.MOST_PAGES:,}"
        )
    pages = sort_pages(engine, contents, ranks)
    page_rows, link_counts = _number_by_row(engine, pages)
    totals = _graph_totals(graph, link_counts)
    fold = _folding(contents)
    _write_strengths(writer, graph, page_rows.value)

    # Each array of counts is taken out of the dictionary, so that it is freed after its step.
    report(0)
    _write_links(engine, writer, graph, page_rows, "links_in", link_counts.pop("links_in"))
    report(1)
    _write_links(engine, writer, graph, page_rows, "links_out", link_counts.pop("links_out"))
    report(2)
    write_title_order(engine, writer, pages.titles_and_ids(), page_rows, fold)
    report(3)
    categories = _write_categories(engine, writer, contents.memberships, page_rows, fold)
    report(4)
    write_redirects(engine, writer, contents.redirects, page_rows, fold)
    write_broken_redirects(engine, writer, contents.broken_redirects)
    report(5)
    write_wanted(engine, writer, contents.wanted, page_rows)
    report(6)
    redirects_of_pages = redirects_by_page(engine, contents.redirects, page_rows)
    categories_of_pages = categories.of_pages() if categories else iter(())
    totals |= write_page_table(writer, pages, redirects_of_pages, categories_of_pages)

    writer.letters(fold)
    return _finish(writer, contents, totals)


class _RowNumbering(NamedTuple):
    """`page_rows` has the row of each of the graph's ids. `link_counts` has each row's `links_in` and `links_out`."""

    page_rows: Broadcast[Ids]
    link_counts: dict[str, Int32s]


def _number_by_row(engine: Engine, pages: SortedPages) -> _RowNumbering:
    in_graph = pages.in_graph()
    page_rows = np.empty(len(in_graph), np.uint32)
    page_rows[in_graph["id"]] = np.arange(len(in_graph), dtype=np.uint32)
    link_counts = {name: in_graph[name].copy() for name in ("links_in", "links_out")}
    return _RowNumbering(engine.context.broadcast(page_rows), link_counts)


def _graph_totals(graph: Graph, link_counts: dict[str, Int32s]) -> dict[str, int]:
    return {
        "pages": graph.partitions.pages,
        "links": graph.link_count,
        "orphans": int((link_counts["links_in"] == 0).sum()),
        "dead_ends": int((link_counts["links_out"] == 0).sum()),
    }


def _folding(contents: Contents) -> Folding:
    """How each letter of the titles is folded. The driver decides that, as the tasks' Python may know other letters."""
    titles = [contents.graph.titles.values()]
    if contents.redirects is not None:
        titles.append(contents.redirects.map(attrgetter("titles")))
    if contents.memberships is not None:
        titles.append(contents.memberships.map(attrgetter("names")))
    return Folding.of({letter for blocks in titles for letter in blocks.flatMap(_letters).collect()})


def _letters(titles: Strings) -> set[str]:
    return letters_in(titles.data[: titles.size])


def _write_strengths(writer: StoreWriter, graph: Graph, page_rows: Ids) -> None:
    if graph.strengths is not None:
        by_row = np.empty(len(page_rows))
        by_row[page_rows] = np.concatenate(graph.strengths.values().collect())
        writer.numbers("strengths.float64", [by_row])


def _write_links(
    engine: Engine, writer: StoreWriter, graph: Graph, page_rows: Broadcast[Ids], name: str, counts: Int32s
) -> None:
    """The lists `links_in` or `links_out`, whose lengths are the `counts`."""
    partitions = Partitions.balanced(counts, len(graph.partitions))
    lists = renumbered_lists(graph, page_rows, partitions, reverse=name == "links_out").values()
    writer.starts(name, counts)
    if graph.is_weighted:
        lists = engine.cache(lists)  # They are read twice.
        weights = lists.map(attrgetter("weights"))
        writer.numbers(f"{name}.float64", weights.toLocalIterator(prefetchPartitions=True))
    writer.lists(name, lists.map(attrgetter("sources")).toLocalIterator(prefetchPartitions=True))


def _write_categories(
    engine: Engine, writer: StoreWriter, memberships: RDD | None, page_rows: Broadcast[Ids], fold: Folding
) -> Categories | None:
    """This must come before any other table, because it settles how many rows the batches of every table have."""
    if memberships is None:
        write_no_categories(writer)
        return None
    categories = number_categories(engine, memberships, page_rows, fold)
    writer.batch_rows = _rows_that_fit(categories.bytes_by_page(_BYTES_AN_ENTRY), writer.batch_rows)
    categories.write(writer)
    return categories


def _rows_that_fit(row_bytes: Ints, batch_rows: int) -> int:
    """Halve the rows of a batch until none is too large. That goes by the wiki alone, so the index's bytes do too."""
    while batch_rows > _FEWEST_BATCH_ROWS:
        batch_bytes = np.add.reduceat(row_bytes, np.arange(0, len(row_bytes), batch_rows))
        if batch_bytes.max(initial=0) <= _BATCH_BYTES:
            break
        batch_rows //= 2
    return batch_rows


def _finish(writer: StoreWriter, contents: Contents, totals: dict[str, int]) -> Manifest:
    """Write the manifest. Its totals include the rows of each table, under the table's name."""
    table_rows = {file.removesuffix(".arrow"): rows for file, rows in writer.rows.items()}
    all_totals = dict(sorted((totals | table_rows).items()))
    return writer.finish(_UNKNOWN | _DEFAULTS | contents.about | {"totals": all_totals})
