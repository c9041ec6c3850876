"""An open index."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from minispark.fs import PathLike, without_file_scheme
from wikigraph.errors import InputError, MissingPageError, OldIndexError, UnknownTitleError, WikigraphError, quoted
from wikigraph.native.arrays import Floats, Ints
from wikigraph.store import layout, manifest
from wikigraph.store.column_files import AddedColumn, ColumnFile, damage_notice, has_its_checksum
from wikigraph.store.lists import Lists
from wikigraph.store.missing import MissingTitles
from wikigraph.store.names import Names
from wikigraph.store.opening import open_column_files, open_index
from wikigraph.store.redirects import redirect_batches
from wikigraph.store.tables import MappedTable, own_table
from wikigraph.titles.folding import Folding
from wikigraph.titles.matching import Chooser, Found, Match, Missing, announce, most_alike, note_on, spellings_of
from wikigraph.titles.scripts import other_scripts
from wikigraph.titles.spelling import loose

# Near matches are sought among so many titles on each side of a typed one,
_NEIGHBOURS = 200
# and among the titles of so many of the highest pages.
_SEARCHED = 1 << 18

NO_CATEGORIES = "this index has no categories. They come from an XML dump, or from the SQL table categorylinks"


class Store:
    """Maps all files at once, so it goes on working if the index is replaced. Threads may share it.

    `pages` is the page table with the added columns after its own, and `own_pages` is the same without them.
    `redirects` has only the redirects that lead to a page.
    """

    def __init__(self, path: PathLike) -> None:
        self.name = without_file_scheme(path)
        opened = open_index(self.name)
        self.manifest = opened.manifest
        self._files = opened.files
        self._tables: dict[str, MappedTable] = {}
        self.wanted = self._table(layout.WANTED)
        self.redirects = self._table(layout.REDIRECTS)
        self.categories = self._table(layout.CATEGORIES)
        self.own_pages = self._table(layout.PAGES)
        self.column_files = opened.column_files
        self.pages = self._pages_with_added_columns()

    @property
    def added_columns(self) -> list[AddedColumn]:
        """The columns of `pages` that are not its own, in their order."""
        return [file.column for file in self._shown_column_files()]

    def hidden_columns(self) -> list[str]:
        """A sentence for each added column that is not shown, since it is unreadable or was made for other pages."""
        notices = list(self.column_files.unreadable.values())
        for file in self.column_files.current():
            if file.fits(self.manifest):
                continue
            if file.column.is_attached:
                advice = "Build the index of its wiki again to carry it over, or take it off with `attach --remove`"
            else:
                advice = f"`{file.column.command_for(self.name)}` computes it again"
            notices.append(f"the column {quoted(file.name)} was made for an earlier build, and is not shown. {advice}")
        return notices

    def reread_columns(self) -> None:
        """Show the added columns that the directory has by now. The pages and their rows stay as they are."""
        self.column_files = open_column_files(self.name)
        self.pages = self._pages_with_added_columns()

    @property
    def is_of_a_plain_graph(self) -> bool:
        return manifest.is_of_a_plain_graph(self.manifest)

    @property
    def is_of_format_1(self) -> bool:
        """Such an index lacks who links to a missing page, the targets of redirects, and `disambiguation`."""
        return bool(self.manifest["format"] == 1)

    def require_format_2(self, what: str) -> None:
        """Raise OldIndexError if the index is of format 1, and so does not keep `what`."""
        if self.is_of_format_1:
            raise OldIndexError(
                f"the index {self.name} was built by an earlier release, which did not keep {what}. "
                "Build it again with `wikigraph index`."
            )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Altered bytes can lead to many errors. After one of those, the checksums tell whether that is its cause."""
        try:
            yield
        except (IndexError, ValueError, OverflowError, AttributeError, OSError, pa.ArrowException) as error:
            if not isinstance(error, WikigraphError) and not getattr(error, "errno", None):
                self.verify()
                self.verify_columns()
            raise

    def verify(self) -> None:
        """Raise InputError unless every file that the manifest lists has its checksum."""
        damaged = [name for name in self.manifest["files"] if not self._has_its_checksum(name)]
        if damaged:
            raise InputError(
                f"the index {self.name} is damaged: the checksum of {', '.join(damaged)} is wrong. {manifest.REBUILD}"
            )

    def verify_columns(self) -> None:
        """Raise InputError unless every file of the added columns has its checksum."""
        for name, content in self.column_files.contents.items():
            if not has_its_checksum(name, content):
                raise InputError(f"in the index {self.name}, {damage_notice(name)}.")

    @cached_property
    def links_in(self) -> Lists:
        return self._lists("links_in", len(self.pages))

    @cached_property
    def links_out(self) -> Lists:
        return self._lists("links_out", len(self.pages))

    @cached_property
    def red_links_in(self) -> Lists:
        """For each row of `wanted`, the pages that link to it."""
        self.require_format_2("who links to a missing page")
        return self._lists("red_links_in", len(self.pages))

    def redirect_batches(self) -> Iterator[pa.RecordBatch]:
        """All redirects, as `title`, their own `target`, and the row of the `page` at which they end or else null."""
        self.require_format_2("the targets of redirects")
        return redirect_batches(self.redirects, self._table(layout.BROKEN_REDIRECTS), len(self.pages))

    @cached_property
    def members(self) -> Lists:
        return self._lists("members", len(self.pages))

    @cached_property
    def subcategories(self) -> Lists:
        return self._lists("subcategories", len(self.categories))

    @cached_property
    def _folding(self) -> Folding:
        if not self._has_its_checksum(layout.LETTERS):
            raise ValueError(f"{layout.LETTERS} has been changed")
        return Folding(json.loads(self._files[layout.LETTERS].to_pybytes()))

    @cached_property
    def page_names(self) -> Names:
        return Names(self.own_pages, self._folding, np.frombuffer(self._files[layout.TITLE_ORDER], np.uint32))

    @cached_property
    def redirect_names(self) -> Names:
        return Names(self.redirects, self._folding)

    @cached_property
    def category_names(self) -> Names:
        return Names(self.categories, self._folding)

    def categories_of(self, page: int, most: int) -> Ints:
        """The rows of a page's first few categories."""
        (titles,) = self.pages.take(range(page, page + 1), ["categories"])["categories"].to_pylist()
        rows = []
        for title in titles[:most]:
            rows += [row for row in self.category_names.equal(title) if self.categories.title(row) == title]
        return np.array(rows, np.int64)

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
            return Missing(error.title, error.links, error.row)
        except UnknownTitleError:
            pass
        return None

    def weights(self, name: str) -> Floats | None:
        """The weights of `links_in` or `links_out`, or the pages' `strengths`; None if links have no weights."""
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
            raise UnknownTitleError(NO_CATEGORIES, typed)
        names = self.category_names
        title = self.categories.title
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
        prefix, colon, rest = spellings_of(typed).bare.partition(":")
        prefixes = "category", loose(self.manifest["category_namespace"] or "")
        return rest.lstrip() if colon and loose(prefix.strip()) in prefixes else typed

    @cached_property
    def _quick_chooser(self) -> Chooser:
        """A Chooser that suggests no near matches, which take the longest."""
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
        by_title = [(page, self.pages.title(page)) for page in self.page_names.equal(text)]
        by_redirect = [(int(leads_to[row]), self.redirects.title(row)) for row in self.redirect_names.equal(text)]
        return by_title + by_redirect

    def _near(self, text: str) -> list[str]:
        """Titles that the text may be a slip for. One slip leaves a title's first or its second half intact."""
        half = len(text) // 2
        titles = self.redirects.titles(self.redirect_names.around(text, _NEIGHBOURS))
        titles += self.pages.titles(self.page_names.around(text, _NEIGHBOURS))
        titles += self.pages.titles(np.sort(self.page_names.starting(text[:half]))[:_NEIGHBOURS])
        for rows in self.page_names.containing(text[half:], _SEARCHED):
            titles += self.pages.titles(rows[:_NEIGHBOURS])
        return most_alike(text, titles, self._folding)

    def _table(self, name: str) -> MappedTable:
        if name not in self._tables:
            self._tables[name] = own_table(name, self._files[name], self.manifest)
        return self._tables[name]

    def _lists(self, name: str, limit: int) -> Lists:
        table, column = layout.LISTS[name]
        items = np.frombuffer(self._files[f"{name}.uint32"], np.uint32)
        starts = np.frombuffer(self._files[f"{name}.int64"], np.int64)
        return Lists(items, starts, self._table(table).numbers(column), limit)

    def _shown_column_files(self) -> list[ColumnFile]:
        return [file for file in self.column_files.current() if file.fits(self.manifest)]

    def _pages_with_added_columns(self) -> MappedTable:
        pages = self.own_pages
        added = [
            MappedTable(file.file_name, file.content, file.schema, len(pages), pages.batch_rows)
            for file in self._shown_column_files()
        ]
        return pages.with_columns_of(added) if added else pages

    def _has_its_checksum(self, name: str) -> bool:
        return bool(hashlib.sha256(self._files[name]).hexdigest() == self.manifest["files"][name]["sha256"])
