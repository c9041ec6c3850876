"""What a directory already holds: the files of which runs, and `download`'s list of its own."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from minispark.fs import Commit, LocalFileSystem
from wikigraph.download.transfer import UNFINISHED
from wikigraph.read.download_list import LIST_NAME, VIEWS, VIEWS_LIST_NAME, DownloadList
from wikigraph.read.kinds import FileKind, is_dump_name, kind_by_name
from wikigraph.read.run_names import LATEST, RunName, dated_name
from wikigraph.read.source import Source

# The tables that only `--kind sql` fetches, and the one that both kinds do.
_LINK_TABLES = {"page", "redirect", "pagelinks", "linktarget", "categorylinks"}
_TABLES = {*_LINK_TABLES, "page_props"}
_MONTH_OF_VIEWS = re.compile(rf"{VIEWS}-(?P<month>[0-9]{{6}})-user\.bz2({re.escape(UNFINISHED)})?")


@dataclass
class HeldRun:
    """The files of one run that `index` would read from a directory, whoever put them there."""

    name: RunName
    files: list[str]

    @property
    def is_finished(self) -> bool:
        return not any(name.endswith(UNFINISHED) for name in self.files)

    @property
    def has_export(self) -> bool:
        return any(map(_export_of, self.files))

    @property
    def kinds(self) -> set[str]:
        """`views`; or `xml`, `sql` or both, which each come with page_props and the siteinfo file."""
        if self.name.wiki == VIEWS:
            return {"views"}
        kinds = set()
        for name in self.files:
            if is_dump_name(name):
                kinds.add("xml")
            elif _table_of(name) in _LINK_TABLES:
                kinds.add("sql")
        return kinds


def months_in(directory: Path) -> list[HeldRun]:
    """As `runs_in`, for the months of page views."""
    months: dict[str, list[str]] = {}
    for name in _names_in(directory, VIEWS):
        if named := _MONTH_OF_VIEWS.fullmatch(name):
            months.setdefault(named["month"], []).append(name)
    return [HeldRun(RunName(VIEWS, month), files) for month, files in months.items()]


def runs_in(directory: Path, wiki: str) -> list[HeldRun]:
    """Those of any wiki, the oldest first. An update of `wiki` that was interrupted in its swap counts as finished."""
    names = _names_in(directory, wiki)
    runs: dict[RunName, list[str]] = {}
    for name in names:
        if run := _classic_run_of(name):
            runs.setdefault(run, []).append(name)
    for name in names:
        if export := _export_of(name):
            # An export is dated the 1st, and goes with any run of its month.
            of_its_month = (run for run in runs if _is_of_one_month(run, export))
            runs.setdefault(next(of_its_month, export), []).append(name)
    return [HeldRun(name, files) for name, files in sorted(runs.items())]


def _names_in(directory: Path, wiki: str) -> list[str]:
    """The names that the directory has once any update that has been decided is carried out."""
    names = set(os.listdir(directory)) if directory.is_dir() else set()
    listed = read_list(directory, wiki)
    if listed and listed.replaces is not None:
        names -= set(listed.replaces)
        names |= {each.name for each in listed.files}
    return sorted(names)


def _classic_run_of(name: str) -> RunName | None:
    """None unless it is a dump, a table or a siteinfo file that `index` would read, and has the date of a run."""
    dated = dated_name(name)
    if not dated or not dated.is_classic or dated.date == LATEST:
        return None
    is_site_info = kind_by_name(name) is FileKind.SITE_INFO and "-namespaces" in dated.rest  # Not wikiteam's.
    is_read = is_dump_name(name) or _table_of(name) in _TABLES or is_site_info
    return dated.run if is_read else None


def _export_of(name: str) -> RunName | None:
    dated = dated_name(name)
    return dated.run if dated and dated.is_export and is_dump_name(name) else None


def _table_of(name: str) -> str | None:
    """`page` for enwiki-20261001-page.sql.gz."""
    dated = dated_name(name)
    if not dated or kind_by_name(name) is not FileKind.SQL_DUMP:
        return None
    table, _, _ = dated.rest.removeprefix("-").rpartition(".sql")
    return table


def _is_of_one_month(one: RunName, other: RunName) -> bool:
    return one.wiki == other.wiki and one.date[:6] == other.date[:6]


def list_path(directory: Path, wiki: str) -> Path:
    """A directory has one list for the dump of whichever wiki, and one for page views."""
    return directory / (VIEWS_LIST_NAME if wiki == VIEWS else LIST_NAME)


def read_list(directory: Path, wiki: str) -> DownloadList | None:
    """Directories that were filled by other means, or by the first release, have none."""
    path = list_path(directory, wiki)
    return DownloadList.read(Source.at(str(path), LocalFileSystem())) if path.exists() else None


def list_of(directory: Path, run: RunName) -> DownloadList:
    """The directory's list if it is of that run, and else an empty one. A list can outlast the files of its run."""
    listed = read_list(directory, run.wiki)
    return listed if listed and (listed.wiki, listed.date) == run else DownloadList(*run)


def write_list(directory: Path, listed: DownloadList) -> None:
    with Commit() as commit:
        Path(commit.file(list_path(directory, listed.wiki))).write_text(listed.to_json(), encoding="utf-8")
