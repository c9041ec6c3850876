"""A wiki that has been read once, and answers every question at once."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pyarrow as pa

from minispark.fs import PathLike, without_file_scheme
from wikigraph.columns.arrow import number_array, table_of, text_array
from wikigraph.errors import UsageError
from wikigraph.options import IndexOptions, PageOptions, TextOptions
from wikigraph.progress import ProgressCallback
from wikigraph.query import selection
from wikigraph.query.explain import Explanation, explain
from wikigraph.query.paths import Chains, shortest_chains
from wikigraph.query.related import related
from wikigraph.query.search import search
from wikigraph.store.store import Store

if TYPE_CHECKING:
    from wikigraph.query.compare import Comparison

P = ParamSpec("P")
T = TypeVar("T")


def _question(method: "Callable[Concatenate[Index, P], T]") -> "Callable[Concatenate[Index, P], T]":
    @wraps(method)
    def asked(index: "Index", /, *args: P.args, **kwargs: P.kwargs) -> T:
        for name in ("limit", "offset", "top"):
            _check_count(name, kwargs.get(name))
        with index._store.reading():
            return method(index, *args, **kwargs)

    return asked


def _check_count(name: str, value: Any) -> None:
    if value is not None and not (isinstance(value, int | np.integer) and value >= 0):
        raise UsageError(f"`{name}=` must be a whole number from 0, not {value!r}")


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

    @classmethod
    def build(
        cls,
        sources: Any,
        path: PathLike,
        context: Any = None,
        *,
        text: TextOptions | None = None,
        progress: ProgressCallback | None = None,
        **options: Any,
    ) -> "Index":
        """Read dumps, or any graph that `PageRank` takes; write their index to `path`, whole or not at all; open it.

        `context` is as for `LinkGraph`. The `options` are `namespaces`, `allow_truncated`, `skip_damaged` and
        `as_of`, as there; and `damping`, `weights` and `where`, as for `PageRank`.
        """
        from wikigraph.engine.choice import open_engine
        from wikigraph.index.building import build_index

        if "://" in without_file_scheme(path):
            raise UsageError("an index at a URL cannot be opened; the command `wikigraph index` writes one there")
        settings = IndexOptions(**options)
        with open_engine(context, progress, path) as engine:
            build_index(engine, sources, path, settings, text or TextOptions())
        return cls(path)

    def __repr__(self) -> str:
        totals = self._store.manifest["totals"]
        return f"<Index {self._store.name!r}: {totals['pages']:,} pages, {totals['links']:,} links>"

    def __len__(self) -> int:
        return len(self._store.pages)

    @_question
    def __contains__(self, title: str) -> bool:
        return isinstance(title, str) and self._store.has(title)

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self._store.name,)

    @property
    def manifest(self) -> dict[str, Any]:
        """Which wiki, dump and rules it is of, and its totals."""
        return deepcopy(self._store.manifest)

    @cached_property
    def pages(self) -> pa.Table:
        """The page table, highest rank first."""
        return self.select()

    def verify(self) -> None:
        """Raise InputError unless every file has its checksum."""
        self._store.verify()

    @_question
    def title(self, typed: str) -> str:
        """That of the page that is meant."""
        return self.resolve(typed)[0]

    @_question
    def resolve(self, typed: str) -> tuple[str, str | None]:
        """The title of the page that is meant, and a sentence on the redirect or loose spelling, if one led there."""
        found = self._store.resolve(typed)
        return self._store.pages.title(found.page), found.note

    @_question
    def page(self, title: str) -> dict[str, Any]:
        """One row of the page table."""
        row = self._store.find(title)
        return dict(self._store.pages.take(range(row, row + 1)).to_pylist()[0])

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
        """The rows of the page table that pass all `filters`: `match`, `category` with `depth`, `links_to`,
        `links_from`, `orphans` and `dead_ends`. Ranks and counts `sort` downwards, and other columns upwards."""
        store, stop = self._store, None if limit is None else offset + limit
        names = selection.column_names(store, columns)
        rows = selection.filtered(store, PageOptions(**filters), stop if sort == "rank" and not reverse else None)
        return store.pages.take(selection.ordered(store, rows, sort, stop, reverse=reverse)[offset:], names)

    @_question
    def count(self, **filters: Any) -> int:
        """How many rows `select` has."""
        return len(selection.filtered(self._store, PageOptions(**filters)))

    def links_from(self, title: str, limit: int | None = None) -> pa.Table:
        """The rows of the pages that it links to."""
        return self.select(links_from=title, limit=limit)

    def links_to(self, title: str, limit: int | None = None) -> pa.Table:
        """The rows of the pages that link to it."""
        return self.select(links_to=title, limit=limit)

    @_question
    def wanted(self, limit: int | None = None, *, offset: int = 0) -> pa.Table:
        """`title, links_in`: the missing pages, the most linked first."""
        _check_count("limit", limit)
        return self._store.wanted.take(range(len(self._store.wanted))[offset:][:limit])

    @_question
    def search(self, text: str, limit: int = 10) -> pa.Table:
        """`title, redirect, rank, place`: pages by their names, the nearest match first."""
        _check_count("limit", limit)
        hits = search(self._store, text, limit)
        table = self._store.pages.take(np.array([hit.page for hit in hits], np.int64), ["title", "rank", "place"])
        return table.add_column(1, "redirect", text_array([hit.redirect for hit in hits]))

    @_question
    def explain(self, title: str, top: int = 10) -> Explanation:
        """A page's rank and place, and the `top` pages that give it the most."""
        _check_count("top", top)
        return explain(self._store, self._store.find(title), self._store.manifest["rules"]["damping"], top)

    @_question
    def related(self, title: str, limit: int | None = 20) -> pa.Table:
        """`title, score`: the pages most like this one."""
        _check_count("limit", limit)
        pages, scores = related(self._store, self._store.find(title), limit)
        return table_of(title=text_array(self._store.pages.titles(pages)), score=number_array(scores))

    def path(self, origin: str, goal: str) -> list[str] | None:
        """A shortest chain of links: of several, one whose weakest page ranks highest."""
        return next(self.paths(origin, goal), None)

    def paths(self, origin: str, goal: str, *, most_links: int | None = None) -> Iterator[list[str]]:
        """All shortest chains, made as they are taken. A search that would follow over `most_links` raises."""
        chains = self._chains(origin, goal, most_links)

        def titled() -> Iterator[list[str]]:
            with self._store.reading():
                yield from (list(map(self._store.pages.title, chain)) for chain in chains or ())

        return titled()

    @_question
    def count_paths(self, origin: str, goal: str) -> int:
        return chains.count() if (chains := self._chains(origin, goal)) else 0

    @_question
    def compare(self, new: "Index | PathLike", limit: int | None = None) -> pa.Table:
        """`title, old_place, new_place, old_rank, new_rank, change` from this index to a `new` one."""
        _check_count("limit", limit)
        return self._comparison(new if isinstance(new, Index) else Index(new)).table(limit)

    @_question
    def to_scipy(self) -> Any:
        """The links as a `scipy.sparse.csr_array` of ones, or of their weights. Row i is row i of `pages`."""
        from scipy.sparse import csr_array

        lists = self._store.links_out
        targets = lists.checked(lists.items).astype(np.int32)
        offsets = lists.offsets().astype(np.int32 if len(targets) < 1 << 31 else np.int64)
        weights = self._store.weights("links_out")
        return csr_array(
            (np.ones(len(targets)) if weights is None else weights.copy(), targets, offsets),
            shape=(len(self), len(self)),
        )

    @_question
    def _chains(self, origin: str, goal: str, most_links: int | None = None) -> Chains | None:
        store = self._store
        return shortest_chains(store.links_out, store.links_in, store.find(origin), store.find(goal), most_links)

    @_question
    def _comparison(self, new: "Index") -> "Comparison":
        from wikigraph.query.compare import Comparison, Ranked  # Arrow's functions take a while to import.

        with new._store.reading():
            ranked = Ranked.of(new._store)
        return Comparison(Ranked.of(self._store), ranked)
