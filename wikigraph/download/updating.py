"""Replaces the run in a directory by another.

The new files are fetched into a hidden directory, so the old run stays whole and readable meanwhile. Writing the new
run's list, which names the files to remove, is the step that decides: after it, any download finishes the swap.
"""

import logging
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from minispark.fs import LocalFileSystem
from wikigraph.download.client import Client
from wikigraph.download.filling import Fetched, fill
from wikigraph.download.holdings import HeldRun, list_of, list_path, read_list, write_list
from wikigraph.download.runs import NoSuchRunError, PublishedRun, RunSource
from wikigraph.download.transfer import UNFINISHED, is_as_listed
from wikigraph.errors import OutputError
from wikigraph.progress import Progress, ProgressCallback
from wikigraph.read.download_list import VIEWS, DownloadList
from wikigraph.read.run_names import RunName

log = logging.getLogger(__name__)

_INCOMING = ".wikigraph-update"
_INCOMING_VIEWS = ".wikigraph-update-views"


def update(site: RunSource, old: HeldRun, new: PublishedRun, directory: Path, progress: ProgressCallback) -> Fetched:
    """Replace the `old` run by the `new` one. The caller has claimed the directory."""
    incoming = _incoming(directory, new.wiki)
    checked = _stamps(directory, old.files)
    _refuse_the_users_files(site, old, directory, progress)
    fetched = _fetch_aside(site.client, new, incoming, progress)
    if _stamps(directory, old.files) != checked:
        raise OutputError(f"the files of {old.name} in {directory} have changed meanwhile. Run this again.")
    listed = list_of(incoming, RunName(new.wiki, new.date))
    # Two runs of one month share their export, whose files the new copies then replace.
    replaces = [name for name in old.files if not listed.file_named(name)]
    for each in listed.files:
        if each.name not in old.files and os.path.lexists(directory / each.name):
            raise OutputError(f"{directory / each.name} is in the way, and is not overwritten. Move it away.")
    write_list(directory, replace(listed, replaces=replaces))
    finish_update(directory, new.wiki)
    if others := sorted(path.name for path in directory.glob(f"{old.name}-*")):
        log.warning("%s still holds %s, which `download` did not fetch", directory, ", ".join(others))
    return fetched


def finish_update(directory: Path, wiki: str) -> None:
    """If an update has been decided, move its files in and remove the old run's. Any step may be repeated."""
    listed = read_list(directory, wiki)
    if not listed or listed.replaces is None:
        return
    files = LocalFileSystem()
    incoming = _incoming(directory, wiki)
    for each in listed.files:
        if (incoming / each.name).exists():
            files.replace(str(incoming / each.name), str(directory / each.name))
    files.sync(str(directory))
    for name in listed.replaces:
        (directory / name).unlink(missing_ok=True)
    list_path(incoming, wiki).unlink(missing_ok=True)
    with suppress(OSError):  # It is gone already, or someone has put a file in it.
        incoming.rmdir()
    write_list(directory, replace(listed, replaces=None))


def _incoming(directory: Path, wiki: str) -> Path:
    return directory / (_INCOMING_VIEWS if wiki == VIEWS else _INCOMING)


def _fetch_aside(client: Client, run: PublishedRun, incoming: Path, progress: ProgressCallback) -> Fetched:
    """What an abandoned update left there is removed first, unless this one needs it."""
    incoming.mkdir(exist_ok=True)
    if left := read_list(incoming, run.wiki):
        needed = {file.listed.name for file in run.files}
        for each in left.files:
            if each.name not in needed:
                (incoming / each.name).unlink(missing_ok=True)
                (incoming / (each.name + UNFINISHED)).unlink(missing_ok=True)
        kept = [each for each in left.files if each.name in needed]
        write_list(incoming, DownloadList(run.wiki, run.date, kept))
    return fill(client, run, incoming, progress)


def _refuse_the_users_files(site: RunSource, old: HeldRun, directory: Path, progress: ProgressCallback) -> None:
    """Raise unless each of the old run's files is as it was published, or is a part of our own."""
    listed = list_of(directory, old.name)
    known = {each.name: each for each in listed.files}
    # Page views have no published checksum, so only the list can show that such a file is not the user's.
    if old.name.wiki != VIEWS and any(name.removesuffix(UNFINISHED) not in known for name in old.files):
        with suppress(NoSuchRunError):
            published = site.run_of(old.name.date, old.kinds or {"xml"}, wants_export=old.has_export)
            known = {file.listed.name: file.listed for file in published.files} | known
    for done, name in enumerate(old.files):
        progress(Progress("checking the old run", done, len(old.files), "file"))
        whole_name = name.removesuffix(UNFINISHED)
        if name == whole_name:
            is_own = name in known and is_as_listed(directory / name, known[name])
        else:
            is_own = bool(listed.file_named(whole_name)) and not listed.inherited.get(whole_name)
        if not is_own:
            raise OutputError(
                f"{directory / name} cannot be shown to be as `download` fetched it, so it is not removed. "
                "Move it away or remove it, or give another directory."
            )


def _stamps(directory: Path, names: list[str]) -> list[tuple[int, int]]:
    """The size and time of each file, by which a change shows."""
    statuses = [(directory / name).lstat() for name in names]
    return [(status.st_size, status.st_mtime_ns) for status in statuses]
