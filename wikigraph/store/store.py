"""An open index."""

import hashlib
import json
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from minispark.fs import PathLike, open_committed, without_file_scheme
from wikigraph.errors import InputError, MissingPageError, UnknownTitleError, WikigraphError
from wikigraph.native.arrays import Floats, Ints
from wikigraph.store import layout, manifest
from wikigraph.store.lists import Lists
from wikigraph.store.missing import MissingTitles
from wikigraph.store.names import Names
from wikigraph.store.tables import MappedTable
from wikigraph.titles.folding import Folding
from wikigraph.titles.matching import Chooser, Found, Match, Missing, announce, most_alike, note_on, spellings_of
from wikigraph.titles.scripts import other_scripts
from wikigraph.titles.spelling import loose

_OPENINGS = 5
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

    @property
    def is_of_a_plain_graph(self) -> bool:
        """A graph's temporary index names no rules."""
        return bool(self.manifest["rules"].get("links", "graph") == "graph")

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
    def _folding(self) -> Folding:
        letters = self._files[layout.LETTERS].to_pybytes()
        if hashlib.sha256(letters).hexdigest() != self.manifest["files"][layout.LETTERS]["sha256"]:
            raise ValueError(f"{layout.LETTERS} has been changed")
        return Folding(json.loads(letters))

    @cached_property
    def page_names(self) -> Names:
        return Names(self.pages, self._folding, np.frombuffer(self._files[layout.TITLE_ORDER], np.uint32))

    @cached_property
    def redirect_names(self) -> Names:
        return Names(self.redirects, self._folding)

    @cached_property
    def category_names(self) -> Names:
        return Names(self.categories, self._folding)

    def categories_of(self, page: int, most: int) -> Ints:
        titles = self.pages.take(range(page, page + 1), ["categories"])[0][0].as_py()[:most]
        rows = (
            row for title in titles for row in self.category_names.equal(title) if self.categories.title(row) == title
        )
        return np.fromiter(rows, np.int64)

    def resolve(self, typed: str) -> Found:
        """The page that a title, a redirect or a URL names. The caller owes the user its note."""
        page, name = self._chooser.choose(typed)
        return Found(page, note_on(typed, name, self.pages.title(page)))

    def find(self, typed: str) -> int:
        """The page that `resolve` gives, with the note logged."""
        return announce(self.resolve(typed))

    def missing(self, typed: str) -> Missing | None:
        """The missing page that a text names, with the count of pages that link to it; None if it names none."""
        try:
            self._quick_chooser.choose(typed)
        except MissingPageError as error:
            return Missing(error.title, error.links)
        except UnknownTitleError:
            pass
        return None

    def weights(self, name: str) -> Floats | None:
        """Those beside `links_in` or `links_out`, or the pages' `strengths`; None if links have no weights."""
        file = self._files.get(f"{name}.float64")
        return None if file is None else np.frombuffer(file, np.float64)

    def has(self, typed: str) -> bool:
        try:
            self._quick_chooser.choose(typed)
        except UnknownTitleError:
            return False
        return True

    def resolve_category(self, typed: str) -> Found:
        """As `resolve`, for a category's row. Its name may have the prefix of its namespace."""
        if not len(self.categories):
            raise UnknownTitleError("this index has no categories", typed)
        names, title = self.category_names, self.categories.title
        name = typed if names.equal(typed) else self._without_category_prefix(typed)

        def names_like(text: str) -> list[Match]:
            return [(row, title(row)) for row in names.equal(text)]

        def near(text: str) -> list[str]:
            return most_alike(text, map(title, names.around(text, _NEIGHBOURS)), self._folding)

        language = self.manifest["language"]
        chooser = Chooser(names_like, near, other_scripts=self.in_other_scripts, language=language, noun="category")
        row, found = chooser.choose(name)
        return Found(row, note_on(name, found, found))

    def find_category(self, typed: str) -> int:
        return announce(self.resolve_category(typed))

    def _without_category_prefix(self, typed: str) -> str:
        prefix, colon, rest = spellings_of(typed)[-1].partition(":")
        prefixes = "category", loose(self.manifest["category_namespace"] or "")
        return rest.lstrip() if colon and loose(prefix.strip()) in prefixes else typed

    @cached_property
    def _quick_chooser(self) -> Chooser:
        """Without near matches, which take the longest."""
        return Chooser(
            self._matches,
            missing_of=MissingTitles(self.wanted).equal,
            other_scripts=self.in_other_scripts,
            language=self.manifest["language"],
            may_be_encoded=self.is_of_a_plain_graph,
        )

    @cached_property
    def _chooser(self) -> Chooser:
        return replace(self._quick_chooser, near=self._near)

    def in_other_scripts(self, text: str) -> list[str]:
        """The text as the other scripts of the wiki's language write it."""
        return other_scripts(self.manifest["language"] or "", text)

    def in_all_scripts(self, text: str) -> list[str]:
        """The text itself, and then each different way in which another script writes it."""
        return list(dict.fromkeys([text, *self.in_other_scripts(text)]))

    def _matches(self, text: str) -> list[Match]:
        leads_to = self.redirects.numbers("page")
        return [(page, self.pages.title(page)) for page in self.page_names.equal(text)] + [
            (int(leads_to[row]), self.redirects.title(row)) for row in self.redirect_names.equal(text)
        ]

    def _near(self, text: str) -> list[str]:
        """One slip leaves a title's start or its end intact."""
        half, titles = len(text) // 2, self.redirects.titles(self.redirect_names.around(text, _NEIGHBOURS))
        for rows in (
            self.page_names.around(text, _NEIGHBOURS),
            np.sort(self.page_names.starting(text[:half]))[:_NEIGHBOURS],
            *(rows[:_NEIGHBOURS] for rows in self.page_names.containing(text[half:], _SEARCHED)),
        ):
            titles += self.pages.titles(rows)
        return most_alike(text, titles, self._folding)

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
            if earlier := layout.set_aside(name):
                raise InputError(f"a build was killed while it replaced {name}. Rename {earlier} to {name}.")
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
