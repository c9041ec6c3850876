"""What a directory already holds: the files of which runs, and `download`'s list of its own."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from minispark.fs import Commit, LocalFileSystem
from wikigraph.download.transfer import UNFINISHED
from wikigraph.read.download_list import LIST_NAME, DownloadList
from wikigraph.read.source import Source
from wikigraph.read.xml.parts import is_dump_name

_DATED = re.compile(r"(?P<wiki>\w+)-(?P<date>[0-9]{8})-(?P<rest>.+)")
_EXPORT = re.compile(r"(?P<wiki>\w+)-(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-01-p[0-9].*")
_TABLE_OR_SITE_INFO = re.compile(
    r"((page|redirect|pagelinks|linktarget|categorylinks|page_props)\.sql|siteinfo2?-namespaces(v2)?\.json)"
    r"(\.(gz|bz2|xz|zst|7z))?(\.part)?"
)


class RunName(NamedTuple):
    wiki: str
    date: str

    def __str__(self) -> str:
        return f"{self.wiki}-{self.date}"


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
        return any(map(_EXPORT.fullmatch, self.files))

    @property
    def kinds(self) -> set[str]:
        """Both kinds have page_props and the siteinfo file, so those tell nothing."""
        kinds = set()
        for name in self.files:
            if is_dump_name(name):
                kinds.add("xml")
            elif ".sql" in name and "-page_props." not in name:
                kinds.add("sql")
        return kinds


def runs_in(directory: Path) -> list[HeldRun]:
    """The oldest first. An update that was interrupted in its swap counts as finished."""
    names = set(os.listdir(directory)) if directory.is_dir() else set()
    listed = read_list(directory)
    if listed and listed.replaces is not None:
        names -= set(listed.replaces)
        names |= {each.name for each in listed.files}
    runs: dict[RunName, list[str]] = {}
    for name in sorted(names):
        if (dated := _DATED.fullmatch(name)) and (is_dump_name(name) or _TABLE_OR_SITE_INFO.fullmatch(dated["rest"])):
            runs.setdefault(RunName(dated["wiki"], dated["date"]), []).append(name)
    for name in sorted(names):
        if (export := _EXPORT.fullmatch(name)) and is_dump_name(name):
            # An export is dated the 1st, and goes with any run of its month.
            first = RunName(export["wiki"], f"{export['year']}{export['month']}01")
            of_the_month = (run for run in runs if run.wiki == first.wiki and run.date[:6] == first.date[:6])
            runs.setdefault(next(of_the_month, first), []).append(name)
    return [HeldRun(name, files) for name, files in sorted(runs.items())]


def read_list(directory: Path) -> DownloadList | None:
    """Directories that were filled by other means, or by the first release, have none."""
    path = directory / LIST_NAME
    return DownloadList.read(Source.at(str(path), LocalFileSystem())) if path.exists() else None


def list_of(directory: Path, run: RunName) -> DownloadList:
    """An empty one, unless the directory's is of that run. It is of another if that one's files have been removed."""
    listed = read_list(directory)
    return listed if listed and (listed.wiki, listed.date) == run else DownloadList(*run)


def write_list(directory: Path, listed: DownloadList) -> None:
    with Commit() as commit:
        Path(commit.file(directory / LIST_NAME)).write_text(listed.to_json(), encoding="utf-8")
