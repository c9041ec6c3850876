"""An open index."""

import hashlib
import json
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np
import pyarrow as pa

from minispark.fs import PathLike, open_committed, without_file_scheme
from wikigraph.errors import InputError, UnknownTitleError, WikigraphError
from wikigraph.native.arrays import Floats, Ints
from wikigraph.store import layout, manifest
from wikigraph.store.folding import Folding
from wikigraph.store.lists import Lists
from wikigraph.store.matching import Match, choose, most_alike
from wikigraph.store.names import Names
from wikigraph.store.tables import MappedTable

_OPENINGS = 5
_MISSING_SEARCHED = 1 << 16
# For near matches: so many titles on each side of a typed one, and of the highest pages that end as it does.
_NEIGHBOURS, _SEARCHED = 200, 1 << 18


class Store:
    """Maps all files at once, so it goes on working if the index is replaced. Threads may share it."""

    def __init__(self, path: PathLike) -> None:
        self.name = without_file_scheme(path)
        self.manifest, self._files = _open(self.name)
        self.pages, self.wanted, self.redirects, self.categories = (
            MappedTable(name, self._files[name], self.manifest["rows"][name], self.manifest["batch_rows"])
            for name in layout.COLUMNS
        )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Altered bytes can lead to many errors. After one of those, the checksums tell whether that is its cause."""
        try:
            yield
        except (IndexError, ValueError, OverflowError, AttributeError, OSError, pa.ArrowException) as error:
            if not isinstance(error, WikigraphError) and not getattr(error, "errno", None):
                self.verify()
            raise

    def verify(self) -> None:
        files = self.manifest["files"].items()
        if bad := [name for name, about in files if hashlib.sha256(self._files[name]).hexdigest() != about["sha256"]]:
            raise InputError(
                f"the index {self.name} is damaged: the checksum of {', '.join(bad)} is wrong. {manifest.REBUILD}"
            )

    @cached_property
    def links_in(self) -> Lists:
        return self._lists("links_in", self.pages, len(self.pages))

    @cached_property
    def links_out(self) -> Lists:
        return self._lists("links_out", self.pages, len(self.pages))

    @cached_property
    def members(self) -> Lists:
        return self._lists("members", self.categories, len(self.pages))

    @cached_property
    def subcategories(self) -> Lists:
        return self._lists("subcategories", self.categories, len(self.categories))

    @cached_property
    def fold(self) -> Folding:
        letters = self._files[layout.LETTERS].to_pybytes()
        if hashlib.sha256(letters).hexdigest() != self.manifest["files"][layout.LETTERS]["sha256"]:
            raise ValueError(f"{layout.LETTERS} has been changed")
        return Folding(json.loads(letters))

    @cached_property
    def page_names(self) -> Names:
        return Names(self.pages, self.fold, np.frombuffer(self._files[layout.TITLE_ORDER], np.uint32))

    @cached_property
    def redirect_names(self) -> Names:
        return Names(self.redirects, self.fold)

    @cached_property
    def category_names(self) -> Names:
        return Names(self.categories, self.fold)

    def categories_of(self, page: int, most: int) -> Ints:
        titles = self.pages.take(range(page, page + 1), ["categories"])[0][0].as_py()[:most]
        rows = (
            row for title in titles for row in self.category_names.equal(title) if self.categories.title(row) == title
        )
        return np.fromiter(rows, np.int64)

    def find(self, typed: str) -> int:
        """The page that a title, a redirect or a URL names."""
        try:
            return choose(typed, self._matches, self._near)[0]
        except UnknownTitleError as error:
            if not (links := self._links_to_missing(typed)):
                raise
            missing = f". It is a missing page: the dump lacks it, and has {links:,} link{'s' * (links > 1)} to it."
            message = str(error).replace(f"{typed!r}.", f"{typed!r}{missing}", 1).removesuffix(" Check its spelling.")
            raise UnknownTitleError(message, typed, error.near) from None

    def weights(self, name: str) -> Floats | None:
        """Those beside `links_in` or `links_out`, or the pages' `strengths`; None if links have no weights."""
        file = self._files.get(f"{name}.float64")
        return None if file is None else np.frombuffer(file, np.float64)

    def has(self, typed: str) -> bool:
        try:
            return bool(choose(typed, self._matches, lambda _: []))
        except UnknownTitleError:
            return False

    def find_category(self, typed: str) -> int:
        names, title = self.category_names, self.categories.title
        prefixes = {"category", self.fold(self.manifest["category_namespace"] or "")}

        def bare(text: str) -> str:
            prefix, colon, rest = text.partition(":")
            return rest.lstrip() if colon and self.fold(prefix.strip()) in prefixes else text

        try:
            return choose(
                typed,
                lambda text: [(row, title(row)) for row in names.equal(text) or names.equal(bare(text))],
                lambda text: most_alike(bare(text), map(title, names.around(bare(text), _NEIGHBOURS)), self.fold),
            )[0]
        except UnknownTitleError as error:
            message = (
                str(error).replace("no page", "no category", 1)
                if len(self.categories)
                else "this index has no categories"
            )
            raise UnknownTitleError(message, typed, error.near) from None

    def _matches(self, text: str) -> list[Match]:
        leads_to = self.redirects.numbers("page")
        return [(page, self.pages.title(page)) for page in self.page_names.equal(text)] + [
            (int(leads_to[row]), self.redirects.title(row)) for row in self.redirect_names.equal(text)
        ]

    def _links_to_missing(self, typed: str) -> int:
        """Missing pages are in the order of their links, so only the most linked are searched."""
        key = self.fold(typed)
        rows = (
            row for run in self._wanted_names.containing(typed, _MISSING_SEARCHED) for row in run[:_NEIGHBOURS].tolist()
        )
        return next(
            (int(self.wanted.numbers("links_in")[row]) for row in rows if self.fold(self.wanted.title(row)) == key), 0
        )

    @cached_property
    def _wanted_names(self) -> Names:
        return Names(self.wanted, self.fold)

    def _near(self, text: str) -> list[str]:
        """One slip leaves a title's start or its end intact."""
        half, titles = len(text) // 2, self.redirects.titles(self.redirect_names.around(text, _NEIGHBOURS))
        for rows in (
            self.page_names.around(text, _NEIGHBOURS),
            np.sort(self.page_names.starting(text[:half]))[:_NEIGHBOURS],
            *(rows[:_NEIGHBOURS] for rows in self.page_names.containing(text[half:], _SEARCHED)),
        ):
            titles += self.pages.titles(rows)
        return most_alike(text, titles, self.fold)

    def _lists(self, name: str, table: MappedTable, limit: int) -> Lists:
        items, starts = (np.frombuffer(self._files[f"{name}.{kind}"], kind) for kind in ("uint32", "int64"))
        return Lists(items, starts, table.numbers(name), limit)


def _open(name: str) -> tuple[manifest.Manifest, dict[str, pa.Buffer]]:
    """If the index is replaced while this runs, its files could be of two builds; so it starts again."""
    if "://" in name:
        raise InputError(f"{name} is a URL, and an index is read only from this machine's files. Copy it here.")
    for _ in range(_OPENINGS):
        before = _identity(name)
        try:
            opened = _map_files(name)
        except InputError:
            if _identity(name) == before:
                raise
        else:
            if _identity(name) == before:
                return opened
    return _map_files(name)


def _identity(directory: str) -> tuple[int, int] | None:
    """That of the manifest, which every build writes anew."""
    try:
        with open_committed(directory, layout.MANIFEST) as file:
            status = os.fstat(file.fileno())
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _map_files(name: str) -> tuple[manifest.Manifest, dict[str, pa.Buffer]]:
    try:
        if not os.path.exists(name):
            raise InputError(f"{name} does not exist. Check the path, or make an index with `wikigraph index`.")
        if not os.path.isdir(name) or not layout.is_index(os.listdir(name)):
            raise InputError(f"{name} is not an index. Make one of a dump or a graph with `wikigraph index`.")
        with open_committed(name, layout.MANIFEST) as manifest_file:
            described = manifest.parsed(name, manifest_file.read())
        files = {file: _mapped(name, file) for file in described["files"]}
    except OSError as error:
        problem = f"is damaged: it lacks {os.path.basename(error.filename or '')}. {manifest.REBUILD}"
        problem = problem if isinstance(error, FileNotFoundError) else f"cannot be read: {error.strerror}."
        raise InputError(f"the index {name} {problem}") from error
    for file, about in described["files"].items():
        if files[file].size != about["bytes"]:
            raise InputError(
                f"the index {name} is damaged: {file} has {files[file].size:,} bytes, and should have "
                f"{about['bytes']:,}. {manifest.REBUILD}"
            )
    return described, files


def _mapped(directory: str, name: str) -> pa.Buffer:
    with open_committed(directory, name) as file:
        is_empty = not os.fstat(file.fileno()).st_size  # Such a file cannot be mapped.
        return pa.py_buffer(b"" if is_empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
