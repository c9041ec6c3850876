"""The tables that a query sees, and how each is read from an index."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.query.database.pairs import PairEnd, PairTable
from wikigraph.query.database.scans import Scan, ScannedTable
from wikigraph.query.database.titles import TitleColumn
from wikigraph.query.suggestions import SUGGESTION_COLUMNS, contexts_of, sentences_of
from wikigraph.query.wiki_map import WikiMap
from wikigraph.store.map_files import has_map
from wikigraph.store.mention_files import ANCHORS, MentionTables, has_mentions
from wikigraph.store.store import Store
from wikigraph.store.tables import MappedTable

_SUGGESTIONS_IN_A_BATCH = 1 << 15


def tables_of(store: Store) -> dict[str, ScannedTable]:
    pages = TitleColumn(store.own_pages)
    categories = TitleColumn(store.categories)
    totals = store.manifest["totals"]
    tables = {
        "pages": _PagesTable(store.pages),
        "links": PairTable(
            PairEnd("source", pages, lambda: store.links_out, store.weights("links_out")),
            PairEnd("target", pages, lambda: store.links_in, store.weights("links_in")),
            totals["links"],
        ),
        "red_links": PairTable(
            PairEnd("source", pages),
            PairEnd("target", TitleColumn(store.wanted), lambda: store.red_links_in),
            totals["red_links"],
        ),
        "redirects": _WorkingRedirectsTable(store, pages) if store.is_of_format_1 else _RedirectsTable(store, pages),
        "categories": PairTable(
            PairEnd("page", pages), PairEnd("category", categories, lambda: store.members), store.members.total
        ),
        "subcategories": PairTable(
            PairEnd("category", categories),
            PairEnd("parent", categories, lambda: store.subcategories),
            store.subcategories.total,
        ),
    }
    if has_map(store):
        wiki_map = WikiMap(store)
        tables["topics"] = _SmallTable(wiki_map.topics.select(["topic", "name"]))
        tables["subtopics"] = _SmallTable(wiki_map.subtopics.select(["subtopic", "name"]))
    if has_mentions(store):
        mention_tables = MentionTables(store)
        tables["suggestions"] = _SuggestionsTable(mention_tables, pages)
        tables["anchors"] = _AnchorsTable(mention_tables, pages)
    return tables


class _PagesTable(ScannedTable):
    def __init__(self, pages: MappedTable) -> None:
        self._pages = pages
        self.schema = pages.schema
        self.rows = len(pages)

    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        for batch in range(self._pages.batch_count):
            yield [self._pages.column(batch, name) for name in scan.columns]


class _SmallTable(ScannedTable):
    def __init__(self, table: pa.Table) -> None:
        self._table = table
        self.schema = table.schema
        self.rows = len(table)

    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        for batch in self._table.to_batches():
            yield [batch[name] for name in scan.columns]


class _SuggestionsTable(ScannedTable):
    schema = pa.schema([(name, pa.float64() if name == "score" else pa.large_string()) for name in SUGGESTION_COLUMNS])

    def __init__(self, tables: MentionTables, pages: TitleColumn) -> None:
        self._tables = tables
        self._pages = pages
        self.rows = tables.facts.suggestions

    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        numbers = self._tables.suggestions.numbers
        needs_sentences = "text" in scan.columns or "context" in scan.columns
        for start in range(0, self.rows, _SUGGESTIONS_IN_A_BATCH):
            rows = np.arange(start, min(start + _SUGGESTIONS_IN_A_BATCH, self.rows))
            columns: dict[str, pa.Array] = {
                end: self._pages.take(numbers(end)[rows]) for end in ("source", "target") if end in scan.columns
            }
            columns["score"] = number_array(numbers("score")[rows])
            if needs_sentences:
                sentences = sentences_of(self._tables, rows)
                columns |= {"text": sentences["text"], "context": contexts_of(sentences)}
            yield [columns[name] for name in scan.columns]


class _AnchorsTable(ScannedTable):
    schema = pa.schema(
        [("text", pa.large_string()), ("target", pa.large_string()), ("links", pa.int32()), ("mentions", pa.int32())]
    )

    def __init__(self, tables: MentionTables, pages: TitleColumn) -> None:
        self._tables = tables
        self._pages = pages
        self.rows = tables.facts.anchors

    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        for batch in self._tables.batches(ANCHORS):
            targets = as_numpy(batch["target"], np.int32)
            yield [self._pages.take(targets) if name == "target" else batch[name] for name in scan.columns]


class _RedirectsTable(ScannedTable):
    schema = pa.schema([(name, pa.large_string()) for name in ("title", "target", "page")])

    def __init__(self, store: Store, pages: TitleColumn) -> None:
        self._store = store
        self._pages = pages
        self.rows = len(store.redirects) + store.manifest["totals"].get("broken_redirects", 0)

    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        for batch in self._store.redirect_batches():
            yield [self._pages.take_or_null(batch[name]) if name == "page" else batch[name] for name in scan.columns]


class _WorkingRedirectsTable(_RedirectsTable):
    """An index of format 1 has no targets and no broken redirects. It answers the scans that need neither."""

    tested_columns = ("page",)

    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        if self._store.is_of_a_plain_graph:  # It has no redirects of any kind.
            return
        if "target" in scan.columns:
            self._store.require_format_2("the targets of redirects")
        if "page" not in scan.not_null:
            self._store.require_format_2("broken redirects (`where page is not null` asks for the others alone)")
        redirects = self._store.redirects
        wanted_pages = self._pages.find(scan.titles["page"]) if "page" in scan.titles else None
        for batch, pages in enumerate(redirects.numbers("page").pieces()):
            rows = np.arange(len(pages)) if wanted_pages is None else np.flatnonzero(np.isin(pages, wanted_pages))
            columns = {
                "title": redirects.column(batch, "title").take(number_array(rows)),
                "page": self._pages.take(pages[rows]),
            }
            yield [columns[name] for name in scan.columns]
