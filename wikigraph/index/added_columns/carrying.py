"""Carries the attached columns of an earlier index over to the same pages of a new one.

It reads only the files of the added columns, which include the earlier pages' titles and ids. So it also works if the
earlier index is damaged, or was replaced by a release that knew nothing of added columns.
"""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from minispark.fs import FileSystem, LocalFileSystem
from wikigraph.columns.arrays import starts_of_runs
from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.errors import quoted
from wikigraph.index.added_columns.column_changes import columns_in_words
from wikigraph.index.added_columns.placing import PlacedValues
from wikigraph.index.keys.found_pages import NO_PAGE
from wikigraph.index.keys.key_rows import rows_of
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.native.arrays import Int32s
from wikigraph.store import layout
from wikigraph.store.column_files import ColumnFile, ColumnFiles, FileRole, damage_notice, is_column_file, name_key
from wikigraph.store.column_writing import ColumnWriter
from wikigraph.store.manifest import Manifest
from wikigraph.store.mention_files import mentions_command
from wikigraph.store.tables import MappedTable, mapped, open_arrow, own_table
from wikigraph.wiki.origin import Origin

log = logging.getLogger(__name__)

_EXAMPLES = 3
_SAMPLED_PAGES = 1000


@dataclass
class CarriedColumns:
    """The names of the earlier files that the new index replaces; and what to tell the user once it has done so."""

    replaced_files: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def report(self) -> None:
        for notice in self.notices:
            log.info("%s", notice)
        for warning in self.warnings:
            log.warning("%s", warning)


def carry_columns(files: FileSystem, index: str, staged: str, manifest: Manifest) -> CarriedColumns:
    """Write the attached columns of the directory `index` into `staged`, which has a new index with this manifest.

    A column that cannot be carried over keeps its files.
    """
    names = filter(is_column_file, files.entries(index))
    earlier = ColumnFiles({name: _content(files, f"{index}/{name}") for name in names})
    new = _NewIndex.staged_in(files, staged, manifest, earlier)
    result = CarriedColumns(warnings=list(earlier.unreadable.values()))
    staying = []
    dropped_by_command = defaultdict(list)
    for file in earlier.current():
        if file.role is FileRole.COMPUTED:
            dropped_by_command[file.column.command_for(index)].append(file.name)
        elif not file.is_whole():
            result.warnings.append(damage_notice(file.file_name))
            staying.append(file)
        elif file.fits(manifest):
            result.notices.append(f"kept the column {quoted(file.name)}, as the pages are the same")
            staying.append(file)
        elif obstacle := new.take_column(file, result):
            result.warnings.append(
                f"the column {quoted(file.name)} is not carried over, as {obstacle}. It is hidden, and keeps its "
                "file for a later build; `attach --remove` deletes it"
            )
            staying.append(file)
    result.warnings += [_notice_of_dropping(dropped, command) for command, dropped in dropped_by_command.items()]
    if earlier.newest_tables():
        result.warnings.append(
            f"the suggested links were found for the earlier index, and are dropped. `{mentions_command(index)}` finds "
            "them again"
        )
    result.replaced_files = set(earlier.unneeded_beside(staying))
    return result


def _notice_of_dropping(names: list[str], command: str) -> str:
    columns = columns_in_words(names)
    if len(names) == 1:
        return f"the {columns} was computed for the earlier index, and is dropped. `{command}` computes it again"
    return f"the {columns} were computed for the earlier index, and are dropped. `{command}` computes them again"


class _EarlierPages(NamedTuple):
    """The title of each row of an earlier page table, and the row of the same page in the new one, or NO_PAGE."""

    titles: pa.ChunkedArray
    new_rows: Int32s


@dataclass
class _NewIndex:
    manifest: Manifest
    pages: MappedTable
    finder: PageFinder
    writer: ColumnWriter
    earlier_files: ColumnFiles
    # By the checksum of each earlier page table that has been matched to this one.
    matched: dict[str, _EarlierPages] = field(default_factory=dict)

    @staticmethod
    def staged_in(files: FileSystem, staged: str, manifest: Manifest, earlier: ColumnFiles) -> "_NewIndex":
        pages = own_table(layout.PAGES, _content(files, f"{staged}/{layout.PAGES}"), manifest)
        redirects = own_table(layout.REDIRECTS, _content(files, f"{staged}/{layout.REDIRECTS}"), manifest)
        writer = ColumnWriter(files, staged, manifest, pages, first_serial=earlier.next_serial, has_keys=False)
        return _NewIndex(manifest, pages, PageFinder(manifest, pages, redirects), writer, earlier)

    def take_column(self, file: ColumnFile, result: CarriedColumns) -> str | None:
        """Write the column for the new pages, and note that in `result`. If that cannot be done, returns why."""
        keys = self.earlier_files.keys_of(file.page_table)
        if keys is None:
            return "the file with its pages' titles is damaged or missing"
        earlier_wiki = Origin.of(keys.wiki)
        new_wiki = Origin.of(self.manifest)
        if earlier_wiki.is_other_wiki(new_wiki):
            return f"it is for another wiki, {earlier_wiki.identity}"
        if file.page_table not in self.matched:
            table = open_arrow(keys.content).read_all()
            self.matched[file.page_table] = _EarlierPages(table["title"], self._same_pages(table))
        titles, new_rows = self.matched[file.page_table]

        values = open_arrow(file.content).read_all().column(0).combine_chunks()
        count = len(values) - values.null_count
        lost = np.flatnonzero(as_numpy(values.is_valid(), np.bool_) & (new_rows == NO_PAGE))
        if count and len(lost) == count:
            return "none of its pages is in the new index"
        # A plain graph does not say which wiki it is of, and any two wikis share some titles.
        if bool(earlier_wiki.identity) != bool(new_wiki.identity) and 2 * len(lost) > count:
            return "most of its pages are not in the new index, which may be of another wiki"
        name = self._free_name(file.name)
        self.writer.attach(name, PlacedValues(new_rows, values).by_page(len(self.pages)))
        if name != file.name:
            result.warnings.append(
                f"the column {quoted(file.name)} is now named {quoted(name)}, as the index has its own of that name"
            )
        carried = f"carried the column {quoted(file.name)} over, with {count - len(lost):,} of its {count:,} values"
        if len(lost):
            examples = ", ".join(quoted(titles[int(row)].as_py()) for row in lost[:_EXAMPLES])
            result.warnings.append(f"{carried}. Values whose pages are gone: {len(lost):,}, such as {examples}")
        else:
            result.notices.append(carried)
        return None

    def _free_name(self, name: str) -> str:
        """The name for a column in the new index. An index of an earlier format had fewer columns of its own."""
        if name_key(name) not in self.pages.schema.names:
            return name
        candidate = f"{name}_attached"
        while self.earlier_files.find(candidate):
            candidate += "_"
        return candidate

    def _same_pages(self, earlier: pa.Table) -> Int32s:
        """The new row of each earlier page. No two get the same."""
        by_id = self._same_pages_by_id(earlier)
        return self._same_pages_by_title(earlier["title"]) if by_id is None else by_id

    def _same_pages_by_id(self, earlier: pa.Table) -> Int32s | None:
        """A page keeps its id when it is moved, and one that is merged into another has none left.

        Gives None if the ids cannot be trusted: some are missing or repeated, or an import has numbered the pages anew.
        """
        old_ids, new_ids = earlier["page_id"], self.pages.whole("page_id")
        if not _are_distinct(old_ids) or not _are_distinct(new_ids):
            return None
        new_rows = rows_of(old_ids.combine_chunks(), new_ids)
        shared = np.flatnonzero(new_rows != NO_PAGE)
        sample = shared[:: len(shared) // _SAMPLED_PAGES + 1]
        by_title = self.finder.find_as("title", earlier["title"].take(number_array(sample)))
        agreeing = int((by_title.pages == new_rows[sample]).sum())
        return new_rows if agreeing and 2 * agreeing >= len(sample) else None

    def _same_pages_by_title(self, titles: pa.ChunkedArray) -> Int32s:
        """A title that has become a redirect was moved, unless another earlier page leads to the same page.

        In that case pages were merged, and only the one that has kept its very title is the same page.
        """
        new_rows = self.finder.find_as("title", titles).pages
        found = np.flatnonzero(new_rows != NO_PAGE)
        sharing = found[np.bincount(new_rows[found])[new_rows[found]] > 1]
        old_titles = titles.take(number_array(sharing))
        new_titles = self.pages.take(new_rows[sharing], ["title"])["title"]
        is_renamed = as_numpy(pc.not_equal(old_titles, new_titles).combine_chunks(), np.bool_)
        new_rows[sharing[is_renamed]] = NO_PAGE
        return new_rows


def _are_distinct(ids: pa.ChunkedArray) -> bool:
    if ids.null_count:
        return False
    ascending = as_numpy(ids.combine_chunks(), np.int64)
    ascending.sort()
    return bool(starts_of_runs(ascending).all())


def _content(files: FileSystem, path: str) -> pa.Buffer:
    """A local file is mapped. One on a cluster's file system has to be read."""
    with files.open(path) as file:
        return mapped(file) if isinstance(files, LocalFileSystem) else pa.py_buffer(file.read())
