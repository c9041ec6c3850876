"""The rows of each list that can be downloaded. They are those that the list's command writes."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from wikigraph.query.answer_tables import CHAIN_SCHEMA, chain_tables, givers_table
from wikigraph.query.lazy_rows import LazyRows
from wikigraph.web.answers import RELATED_PAGES, Answers, kind_of_change, most_chains_of, suggest_options
from wikigraph.web.notes import note
from wikigraph.web.parameters import Asked, only_one, required
from wikigraph.web.table_columns import PageColumns

# This is about what a spreadsheet holds.
MOST_IN_A_DOWNLOAD = 1_000_000
# A search finds its pages one by one.
MOST_FOUND_IN_A_DOWNLOAD = 10_000
# Suggestions come with their sentences, which are all unpacked at once.
MOST_SUGGESTIONS_IN_A_DOWNLOAD = 20_000
_GIVERS = 10


@dataclass(frozen=True)
class ListFile:
    """The `rows` to download, with all their columns or only some. A list that `is_cut` has more rows than these."""

    rows: LazyRows
    is_cut: bool = False
    columns: list[str] | None = None

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([self.rows.schema.field(name) for name in self.columns or self.rows.schema.names])

    def pieces(self) -> Iterator[pa.Table]:
        names = self.schema.names
        return (piece.select(names) for piece in self.rows.pieces())


class Exports:
    """Each method takes a request's parameters. Threads may share this."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._wiki = answers.wiki
        self._columns = PageColumns(answers.wiki)

    def pages(self, asked: Asked) -> ListFile:
        columns = self._columns.names_in(asked["columns"]) if "columns" in asked else None
        filters = self._answers.filters.for_index(asked)
        rows = self._wiki.select_lazily(
            sort=asked.get("sort", "rank"), reverse="reverse" in asked, limit=MOST_IN_A_DOWNLOAD, **filters
        )
        total = self._wiki.count(**filters) if len(rows) == MOST_IN_A_DOWNLOAD else len(rows)
        return _file_of(rows, total, "pages", columns)

    def categories(self, asked: Asked) -> ListFile:
        filters = self._answers.category_filters(asked)
        table = self._wiki.categories(limit=MOST_IN_A_DOWNLOAD, **filters)
        return _first_of(table, self._wiki.count_categories(**filters), "categories")

    def topics(self, asked: Asked) -> ListFile:
        table = self._wiki.topics(asked.get("topic"))
        return _first_of(table[:MOST_IN_A_DOWNLOAD], len(table), "topics")

    def wanted(self, asked: Asked) -> ListFile:
        if "links_from" in asked:
            return ListFile(LazyRows.of(self._wiki.red_links(only_one(asked, "links_from"))))
        return _first_of(self._wiki.wanted(MOST_IN_A_DOWNLOAD), self._answers.manifest["totals"]["wanted"], "wanted")

    def suggestions(self, asked: Asked) -> ListFile:
        table, total = self._wiki.suggest_and_count(limit=MOST_SUGGESTIONS_IN_A_DOWNLOAD, **suggest_options(asked))
        return _first_of(table, total, "suggest")

    def changes(self, asked: Asked) -> ListFile:
        only = kind_of_change(asked)
        background = self._answers.required_comparison()
        table = background.first_changes(MOST_IN_A_DOWNLOAD, only)
        if "old_titles" not in asked:
            table = table.drop_columns("old_title")
        return _first_of(table, background.result().comparison.count(only), "compare")

    def search(self, asked: Asked) -> ListFile:
        found = self._wiki.search_results(required(asked, "q"), MOST_FOUND_IN_A_DOWNLOAD)
        if found.has_more:
            note(f"Only the first {len(found.rows):,} pages are here. `wikigraph pages --match` has no such bound.")
        return ListFile(LazyRows.of(found.rows), found.has_more)

    def related(self, asked: Asked) -> ListFile:
        return ListFile(LazyRows.of(self._wiki.related(required(asked, "title"), asked.get("limit", RELATED_PAGES))))

    def explain(self, asked: Asked) -> ListFile:
        explanation = self._wiki.explain(required(asked, "title"), asked.get("limit", _GIVERS))
        return ListFile(LazyRows.of(givers_table(explanation)))

    def paths(self, asked: Asked) -> ListFile:
        paths = self._answers.shortest_paths(asked)
        most_chains = most_chains_of(paths.links or 0)
        table = pa.concat_tables([CHAIN_SCHEMA.empty_table(), *chain_tables(paths.chains(most_chains))])
        is_cut = paths.count() > most_chains
        if is_cut:
            note(f"Only the first {most_chains:,} chains are here. `wikigraph path --all --limit N` gives more.")
        return ListFile(LazyRows.of(table), is_cut)


def _first_of(table: pa.Table, total: int, command: str) -> ListFile:
    return _file_of(LazyRows.of(table), total, command)


def _file_of(rows: LazyRows, total: int, command: str, columns: list[str] | None = None) -> ListFile:
    """If the `rows` are fewer than the list's `total`, the client gets a note."""
    is_cut = len(rows) < total
    if is_cut:
        note(f"Only the first {len(rows):,} of {total:,} rows are here. `wikigraph {command}` gives them all.")
    return ListFile(rows, is_cut, columns)
