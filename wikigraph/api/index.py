"""A wiki that has been read once, and answers every question at once."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pyarrow as pa

from minispark.fs import PathLike, Paths, without_file_scheme
from wikigraph.errors import UsageError
from wikigraph.options import (
    AttachOptions,
    CategoryOptions,
    IndexOptions,
    LookupOptions,
    MapOptions,
    MentionOptions,
    PageOptions,
    QueryOptions,
    SuggestOptions,
    TextOptions,
    Texts,
    declared,
    each_of,
)
from wikigraph.progress import ProgressCallback
from wikigraph.query import ordering
from wikigraph.query.categories import category_table, chosen_categories, largest_first
from wikigraph.query.counts import check_counts
from wikigraph.query.explain import Explanation, damping_of, explain
from wikigraph.query.filters.combining import filtered
from wikigraph.query.lazy_rows import LazyRows
from wikigraph.query.overview import Overview, overview
from wikigraph.query.page_columns import column_names
from wikigraph.query.paths import ShortestPaths, shortest_paths
from wikigraph.query.related import related
from wikigraph.query.row_sets import rows_that_list
from wikigraph.query.search import SearchResults, search, search_results
from wikigraph.query.wiki_map import WikiMap
from wikigraph.store import layout
from wikigraph.store.map_files import has_map
from wikigraph.store.mention_files import has_mentions
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from scipy.sparse import csr_array

    from minispark import SparkContext
    from wikigraph.query.compare import Ranked
    from wikigraph.query.database.answering import Parameters
    from wikigraph.query.subgraph import Subgraph
    from wikigraph.read.tables.given import TableInput

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


def _question(method: "Callable[Concatenate[Index, P], T]") -> "Callable[Concatenate[Index, P], T]":
    """Marks a method that reads the index's files. If damage to a file makes it fail, the error says so."""

    @wraps(method)
    def asked(index: "Index", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with index._store.reading():
            return method(index, *args, **kwargs)

    return asked


def _as_paths(indexes: "Index | PathLike | Sequence[Index | PathLike] | None") -> list[PathLike]:
    if indexes is None:
        return []
    several = [indexes] if isinstance(indexes, Index | str | os.PathLike) else indexes
    return [each.directory if isinstance(each, Index) else each for each in several]


class Index:
    """The index in the directory `path`. Its files are mapped, not loaded, and threads may share it.

    A title may be given as a redirect or a URL, or in another case or without its accents. One that names no page
    raises an error that is both a `WikigraphError` and a `KeyError`. A question that follows a redirect or a loose
    spelling logs a warning that says so.

    >>> import tempfile, wikigraph
    >>> with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    ...     wiki = wikigraph.Index.build(wikigraph.sample_dump(), f"{folder}/index")
    ...     wiki.pages["title"][0].as_py(), wiki.path("apollo_11", "Earth")
    ('Sun', ['Apollo 11', 'Earth'])
    """

    def __init__(self, path: PathLike) -> None:
        self._store = Store(path)
        for notice in self._store.hidden_columns():
            log.warning("%s", notice)

    @classmethod
    def build(
        cls,
        sources: "TableInput",
        path: PathLike,
        context: Any = None,
        *,
        text: TextOptions | None = None,
        progress: ProgressCallback | None = None,
        **options: Any,
    ) -> "Index":
        """Read dumps, or any graph that `PageRank` takes; write their index to `path`, whole or not at all; open it.

        `context` is as for `LinkGraph`. The `options` are `namespaces`, `allow_truncated`, `skip_damaged` and
        `as_of`, as there; and `damping`, `weights` and `where`, as for `PageRank`. `disambiguation` names the
        templates that mark disambiguation pages.
        """
        from wikigraph.engine.choice import open_engine
        from wikigraph.index.building import build_index

        if "://" in without_file_scheme(path):
            raise UsageError("an index at a URL cannot be opened; the command `wikigraph index` writes one there")
        settings = IndexOptions(**options)
        with open_engine(context, progress, path) as engine:
            build_index(engine, sources, path, settings, text or TextOptions())
        return cls(path)

    @staticmethod
    def exists(path: PathLike) -> bool:
        """Whether `path` is a directory on this machine with the files of an index, even a damaged one."""
        return layout.is_local_index(path)

    def __repr__(self) -> str:
        totals = self._store.manifest["totals"]
        return f"<Index {self.directory!r}: {totals['pages']:,} pages, {totals['links']:,} links>"

    def __len__(self) -> int:
        return len(self._store.pages)

    @_question
    def __contains__(self, title: str) -> bool:
        return isinstance(title, str) and self._store.has(title)

    def __reduce__(self) -> tuple[type["Index"], tuple[str]]:
        return Index, (self.directory,)

    # What the index is of.

    @property
    def directory(self) -> str:
        """The path at which the index was opened."""
        return self._store.name

    @property
    def manifest(self) -> dict[str, Any]:
        """Which wiki, dump and rules the index is of, and its totals."""
        return deepcopy(self._store.manifest)

    def about(self) -> pa.Table:
        """`fact, value`: what the index is of and what built it, with all that a paper should cite."""
        from wikigraph.query.about import about

        return about(self._store)

    def verify(self) -> None:
        """Raise InputError unless every file has its checksum."""
        self._store.verify()
        self._store.verify_columns()

    @_question
    def overview(self, top: int = 30) -> Overview:
        """The `top` pages, the links among the first 30 of them, and every page's rank and count of links in."""
        check_counts(top=top)
        return overview(self._store, top)

    # Added columns.

    @_question
    def attach(
        self,
        tables: "TableInput" = (),
        *,
        context: Any = None,
        progress: ProgressCallback | None = None,
        **options: Any,
    ) -> pa.Table:
        """Add the columns of `tables`: paths of CSV, TSV or Parquet files, an Arrow table, or a DataFrame.

        Wikimedia's files of page views give the column `views`. They are read on `context`, which is as for `build`.
        The `options` are the flags of `wikigraph attach`, such as `column`, `sum` and `remove`. All changes are made
        or none. Gives `column, type, change, pages`, with a row for each column that was added, replaced or removed.
        """
        from wikigraph.index.added_columns.attaching import attach_columns

        try:
            return attach_columns(self._store, tables, AttachOptions(**options), context, progress)
        finally:
            self._forget_pages()

    @_question
    def measure(
        self, *names: Texts, from_titles: Texts = None, context: Any = None, progress: ProgressCallback | None = None
    ) -> pa.Table:
        """Compute the measures with these names, such as "harmonic" and "hits", and add their columns.

        The names may also be given as one list. "depth" counts clicks from the page `from_titles`, or from the
        nearest of several. `context` is as for `build`, and the result as for `attach`.
        """
        from wikigraph.engine.choice import open_engine
        from wikigraph.index.added_columns.measuring import add_measures, measures_named

        measures = measures_named(name for given in names for name in each_of(given))
        try:
            with open_engine(context, progress, self._store.name) as engine:
                return add_measures(engine, self._store, measures, each_of(from_titles))
        finally:
            self._forget_pages()

    def _forget_pages(self) -> None:
        """`pages` is kept once it has been made, and would lack the new columns."""
        vars(self).pop("pages", None)

    # Topics and the map.

    @_question
    def map(
        self, *, context: "SparkContext | None" = None, progress: ProgressCallback | None = None, resolution: float = 1
    ) -> pa.Table:
        """Find the topics and a place for each page, and add the columns `topic`, `subtopic`, `x` and `y`.

        A higher `resolution` gives more topics. A `context` of minispark sets the threads, the memory and the
        directory for scratch files. The result is as for `attach`.
        """
        from wikigraph.index.mapping.adding import add_map
        from wikigraph.index.mapping.room import local_context

        options = MapOptions(resolution=resolution)
        try:
            with local_context(context, self._store.name) as opened:
                return add_map(self._store, options, opened, progress)
        finally:
            self._forget_pages()

    @property
    def has_map(self) -> bool:
        """Whether the index has all that `map` adds."""
        return has_map(self._store)

    @_question
    def topics(self, topic: int | None = None, *, limit: int | None = None) -> pa.Table:
        """`topic, name, pages, rank, top_pages`, the largest first; or one `topic`'s subtopics, with `subtopic` too."""
        check_counts(limit=limit)
        return self.wiki_map().listed(topic)[:limit]

    @_question
    def draw_map(self, path: PathLike) -> None:
        """Write the map as a labelled poster, whose name ends in .png or .svg."""
        from wikigraph.query.poster_content import poster_content
        from wikigraph.write.output import local_files, write_file
        from wikigraph.write.poster import poster_format
        from wikigraph.write.poster.drawing import draw_poster

        format = poster_format(path)
        write_file(draw_poster(poster_content(self.wiki_map(), self._store.manifest), format), path, local_files)

    @_question
    def wiki_map(self) -> WikiMap:
        """The places of the pages and the labels of the topics, for a program that draws them."""
        return WikiMap(self._store)

    # Suggested links.

    @_question
    def mentions(
        self, dumps: Paths, *, context: Any = None, progress: ProgressCallback | None = None, **options: bool
    ) -> pa.Table:
        """Read the wiki's XML `dumps` again, learn how it links, and store where links are missing.

        `context` is as for `build`, and so are the `options`, `allow_truncated` and `skip_damaged`. Gives one row:
        how many `articles`, `anchors` and `suggestions` there are, and how many of the last are `likely`, with a score
        from 0.5; how many `orphans` there are, and how many of them have a source, as `orphans_named`; and the number
        of articles that were `held_out`, with the `precision` and `recall` there.
        """
        from wikigraph.engine.choice import open_engine
        from wikigraph.index.mentions.adding import add_mentions

        settings = MentionOptions(**options)
        with open_engine(context, progress, self._store.name) as engine:
            return add_mentions(engine, self._store, dumps, settings)

    @property
    def has_mentions(self) -> bool:
        """Whether the index has all that `mentions` stores."""
        return has_mentions(self._store)

    def suggest(self, *, limit: int | None = None, offset: int = 0, **options: Any) -> pa.Table:
        """`source, target, text, score, context`: the links that are missing, the best first.

        The `options` are the flags of `wikigraph suggest`, such as `to`, `incoming` and `min_score`; `--from` is
        `from_`. The filters of `select` are among them.
        """
        table, _total = self.suggest_and_count(limit=limit, offset=offset, **options)
        return table

    @_question
    def suggest_and_count(self, *, limit: int | None = None, offset: int = 0, **options: Any) -> tuple[pa.Table, int]:
        """What `suggest` gives, and how many rows it would give without the limit."""
        from wikigraph.query.suggestions import suggestions

        check_counts(limit=limit, offset=offset)
        own = {name: options.pop(name) for name in declared(SuggestOptions) if name in options}
        return suggestions(self._store, self._passing(options), SuggestOptions(**own), limit, offset)

    # Titles.

    def title(self, typed: str) -> str:
        """The title of the page that is meant."""
        title, _note = self.resolve(typed)
        return title

    @_question
    def resolve(self, typed: str) -> tuple[str, str | None]:
        """The title of the page that is meant, and a sentence on the redirect or loose spelling, if one led there."""
        found = self._store.resolve(typed)
        return self._store.pages.title(found.page), found.note

    @_question
    def resolve_category(self, typed: str) -> tuple[str, str | None]:
        """The name of the category that is meant, and a sentence on the loose spelling, if one led there."""
        found = self._store.resolve_category(typed)
        return self._store.categories.title(found.page), found.note

    @_question
    def search(self, text: str, limit: int = 10) -> pa.Table:
        """`title, redirect, rank, place`: pages by their names, the nearest match first."""
        check_counts(limit=limit)
        return search(self._store, text, limit)

    @_question
    def search_results(self, text: str, limit: int = 10) -> SearchResults:
        """The rows of `search`, and whether there are more, they are guesses, or the text names a missing page."""
        check_counts(limit=limit)
        return search_results(self._store, text, limit)

    # The page table.

    @cached_property
    def pages(self) -> pa.Table:
        """The page table, highest rank first."""
        return self.select()

    @property
    def schema(self) -> pa.Schema:
        """The names and types of the page table's columns."""
        return self._store.pages.schema

    @property
    def added_columns(self) -> list[str]:
        """The names of the columns that the page table has beyond those of every index."""
        return [column.name for column in self._store.added_columns]

    def sorts_upwards(self, column: str) -> bool:
        """Whether a sort by the column starts with its least value, as for titles. Ranks and counts sort downwards."""
        (name,) = column_names(self._store, [column])
        return ordering.sorts_upwards(self._store, name)

    @_question
    def page(self, title: str) -> dict[str, Any]:
        """One row of the page table."""
        page = self._store.find(title)
        (row,) = self._store.pages.take(range(page, page + 1)).to_pylist()
        return dict(row)

    @_question
    def select(
        self,
        *,
        columns: str | Sequence[str] | None = None,
        sort: str = "rank",
        reverse: bool = False,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> pa.Table:
        """The rows of the page table that pass all `filters`.

        The filters are the flags of `wikigraph pages`, such as `category`, `not_links_to` and `where`; `--in` is `in_`.
        A list gives a filter several times. `in_` and `not_in` also take a set of titles, and `missing_in` an Index.
        `sort` names a column, and `sorts_upwards` says which way that goes without `reverse`.
        """
        check_counts(limit=limit, offset=offset)
        names = column_names(self._store, columns)
        stop = None if limit is None else offset + limit
        rows = self._first_rows(filters, sort, stop, reverse=reverse)
        return self._store.pages.take(rows[offset:], names)

    @_question
    def select_lazily(
        self, *, sort: str = "rank", reverse: bool = False, limit: int | None = None, **filters: Any
    ) -> LazyRows:
        """The rows of `select`, for when they are too many to copy: `pieces()` gives them a few thousand at a time."""
        check_counts(limit=limit)
        rows = self._first_rows(filters, sort, limit, reverse=reverse)
        return LazyRows.of(self.pages, rows)

    @_question
    def select_and_count(
        self,
        *,
        columns: str | Sequence[str] | None = None,
        sort: str = "rank",
        reverse: bool = False,
        limit: int | None = None,
        **filters: Any,
    ) -> tuple[pa.Table, int]:
        """What `select` and `count` give, for the work of one. A file that a filter names is read once."""
        check_counts(limit=limit)
        names = column_names(self._store, columns)
        passing = self._passing(filters)
        rows = ordering.ordered(self._store, passing, sort, limit, reverse=reverse)
        return self._store.pages.take(rows, names), len(passing)

    def _first_rows(self, filters: dict[str, Any], sort: str, count: int | None, *, reverse: bool) -> RowNumbers:
        # The table is stored in the order of rank, so in that order a scan can stop once it has enough rows.
        enough = count if sort == "rank" and not reverse else None
        return ordering.ordered(self._store, self._passing(filters, enough), sort, count, reverse=reverse)

    def _passing(self, filters: dict[str, Any], enough: int | None = None) -> RowNumbers:
        if "missing_in" in filters:
            filters = filters | {"missing_in": _as_paths(filters["missing_in"])}
        return filtered(self._store, PageOptions(**filters), enough)

    @_question
    def count(self, **filters: Any) -> int:
        """How many rows `select` has."""
        return len(self._passing(filters))

    def links_from(self, title: str, limit: int | None = None) -> pa.Table:
        """The rows of the pages that this page links to."""
        return self.select(links_from=title, limit=limit)

    def links_to(self, title: str, limit: int | None = None) -> pa.Table:
        """The rows of the pages that link to this page."""
        return self.select(links_to=title, limit=limit)

    # Categories.

    @_question
    def categories(self, *, limit: int | None = None, offset: int = 0, **filters: Any) -> pa.Table:
        """`name, pages, subcategories`: the categories that pass all `filters`, the largest first.

        The filters are `match`, `parent` with `depth`, and `child`, which gives the parents of a category.
        """
        check_counts(limit=limit, offset=offset)
        rows = largest_first(self._store, chosen_categories(self._store, CategoryOptions(**filters)))
        return category_table(self._store, rows[offset:][:limit])

    @_question
    def count_categories(self, **filters: Any) -> int:
        """How many rows `categories` has."""
        return len(chosen_categories(self._store, CategoryOptions(**filters)))

    @_question
    def category(self, name: str) -> dict[str, Any]:
        """One row of `categories`."""
        category = self._store.find_category(name)
        (row,) = category_table(self._store, range(category, category + 1)).to_pylist()
        return dict(row)

    # Links among pages.

    def links(self, *, limit: int | None = None, **filters: Any) -> pa.Table:
        """`source, target`, and `weight` if there is one: the links whose two ends pass the `filters` of `select`."""
        check_counts(limit=limit)
        with self._store.reading():
            return self.subgraph(**filters).links(limit)

    @_question
    def subgraph(self, **filters: Any) -> "Subgraph":
        """The pages that pass the `filters` and the links among them, for when they are too many to copy."""
        from wikigraph.query.subgraph import Subgraph

        return Subgraph(self._store, self._passing(filters))

    # A user's own keys and queries.

    @_question
    def lookup(self, keys: "TableInput | Sequence[str]", **options: Any) -> pa.Table:
        """Each row of a table, in order, with `page, matched, rank, place` after its own columns.

        `keys` is the path of a file, an Arrow table, a DataFrame, or a list of keys. The `options` are the flags of
        `wikigraph lookup`, such as `column`, `columns` and `loose`.
        """
        from wikigraph.query.lookup import lookup

        return lookup(self._store, keys, LookupOptions(**options))

    @_question
    def sql(self, query: str, **options: Any) -> pa.Table:
        """DuckDB's answer to a query over the tables of `to_duckdb`. The `options` are those of `sql_lazily`."""
        return self.sql_lazily(query, **options).read_all()

    @_question
    def sql_lazily(
        self,
        query: str,
        *,
        params: "Parameters" = None,
        limit: int | None = None,
        as_text: bool = False,
        **options: Any,
    ) -> pa.RecordBatchReader:
        """The rows of `sql` in batches, for when they are too many to hold.

        `params` has the values of the last statement's placeholders. With `as_text`, dates and nested values come as
        the text formats print them. The `options` are those of `to_duckdb`.
        """
        from wikigraph.query.database import answer

        check_counts(limit=limit)
        return answer(self._store, query, QueryOptions(**options), params=params, limit=limit, as_text=as_text)

    @_question
    def to_duckdb(self, **options: Any) -> "DuckDBPyConnection":
        """A connection with `pages`, `links`, `red_links`, `redirects`, `categories` and `subcategories`.

        The `options` are `memory`, `workers`, `scratch`, and `with_`, a dict from names to the paths of other indexes.
        """
        from wikigraph.query.database import connect

        return connect(self._store, QueryOptions(**options))

    # Other questions.

    @_question
    def wanted(self, limit: int | None = None, *, offset: int = 0) -> pa.Table:
        """`title, links_in`: the missing pages, the most linked first."""
        check_counts(limit=limit, offset=offset)
        all_rows = range(len(self._store.wanted))
        return self._store.wanted.take(all_rows[offset:][:limit])

    @_question
    def red_links(self, title: str) -> pa.Table:
        """`title, links_in`: the missing pages that this page links to, the most linked first."""
        page = self._store.find(title)
        return self._store.wanted.take(rows_that_list(self._store.red_links_in, page))

    @_question
    def explain(self, title: str, top: int = 10, *, damping: float | None = None) -> Explanation:
        """A page's rank and place, and the `top` pages that give it the most.

        The amounts are worked out with `damping`, by default the one with which the index was built.
        """
        check_counts(top=top)
        if damping is None:
            damping = damping_of(self._store)
        return explain(self._store, self._store.find(title), damping, top)

    @_question
    def related(self, title: str, limit: int | None = 20) -> pa.Table:
        """`title, score`: the pages most like this one."""
        check_counts(limit=limit)
        return related(self._store, self._store.find(title), limit)

    @_question
    def shortest_paths(self, origin: str, goal: str, *, most_links: int | None = None) -> ShortestPaths:
        """One search, whose result can count the shortest chains of links, list them, or say why there is none.

        A search that would follow more than `most_links` links raises UsageError.
        """
        return shortest_paths(self._store, self._store.find(origin), self._store.find(goal), most_links)

    def path(self, origin: str, goal: str) -> list[str] | None:
        """A shortest chain of links: of several, one whose weakest page ranks highest."""
        return next(self.paths(origin, goal), None)

    def paths(self, origin: str, goal: str, *, most_links: int | None = None) -> Iterator[list[str]]:
        """All shortest chains, made as they are taken. `most_links` is as for `shortest_paths`."""
        return self.shortest_paths(origin, goal, most_links=most_links).chains()

    def count_paths(self, origin: str, goal: str) -> int:
        """How many shortest chains there are."""
        return self.shortest_paths(origin, goal).count()

    @_question
    def ranking(self) -> "Ranked":
        """The titles, ranks and ids of all pages, as one side of a comparison with an index or a file of ranks."""
        from wikigraph.query.compare import Ranked  # Arrow's functions take a while to import.

        return Ranked.of(self._store)

    @_question
    def compare(self, new: "Index | PathLike", limit: int | None = None) -> pa.Table:
        """`title, old_place, new_place, old_rank, new_rank, change` from this index to a `new` one."""
        from wikigraph.query.compare import compare

        check_counts(limit=limit)
        if not isinstance(new, Index):
            new = Index(new)
        return compare(self.ranking(), new.ranking()).table(limit)

    @_question
    def to_scipy(self) -> "csr_array":
        """The links as a `scipy.sparse.csr_array` of ones, or of their weights. Row i is row i of `pages`."""
        from scipy.sparse import csr_array

        lists = self._store.links_out
        targets = lists.all().astype(np.int32)
        offsets = lists.offsets().astype(np.int32 if len(targets) < 1 << 31 else np.int64)
        weights = self._store.weights("links_out")
        values = np.ones(len(targets)) if weights is None else weights.copy()
        return csr_array((values, targets, offsets), shape=(len(self), len(self)))
