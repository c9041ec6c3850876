"""Fetches the files of a run that a directory lacks, and overwrites nothing of the user's."""

import logging
import os
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wikigraph.download.client import Client
from wikigraph.download.holdings import list_of, write_list
from wikigraph.download.room import check_room
from wikigraph.download.runs import File, PublishedRun
from wikigraph.download.transfer import UNFINISHED, Transfer, is_as_listed, unpacks
from wikigraph.errors import OutputError
from wikigraph.progress import Progress, ProgressCallback
from wikigraph.read.download_list import DownloadList, ListedFile
from wikigraph.read.kinds import FileKind, kind_by_name
from wikigraph.read.run_names import RunName

log = logging.getLogger(__name__)

_REPORT_SECONDS = 0.2


class Fetched(NamedTuple):
    """How many files were not yet whole, and the bytes received."""

    files: int
    size: int


def fill(client: Client, run: PublishedRun, directory: Path, progress: ProgressCallback) -> Fetched:
    """The caller has claimed the directory. Nothing new is written until all its files have been checked."""
    earlier = list_of(directory, RunName(run.wiki, run.date))
    lacking = _lacking_files(run, directory, earlier, progress)
    inherited = earlier.inherited | _inherited_parts(directory, lacking, earlier)
    _empty_outdated_parts(directory, lacking, earlier)
    transfers = [Transfer(file, directory, inherited.get(file.listed.name, 0)) for file in lacking]
    check_room(directory, sum(each.bytes_to_come for each in transfers))

    files = {each.name: each for each in earlier.files} | {file.listed.name: file.listed for file in run.files}
    listed = replace(earlier, files=list(files.values()), inherited=inherited)
    if listed != earlier:
        write_list(directory, listed)
    _prepare_parts(run, directory, lacking)
    _transfer(client, transfers, progress)

    still_inherited = {name: size for name, size in inherited.items() if (directory / (name + UNFINISHED)).exists()}
    if still_inherited != inherited:
        write_list(directory, replace(listed, inherited=still_inherited))
    return Fetched(len(transfers), sum(each.fetched for each in transfers))


def _lacking_files(run: PublishedRun, directory: Path, earlier: DownloadList, progress: ProgressCallback) -> list[File]:
    lacking = []
    for done, file in enumerate(run.files):
        progress(Progress("checking", done, len(run.files), "file"))
        if not _is_there(directory / file.listed.name, file.listed, earlier):
            lacking.append(file)
    return lacking


def _prepare_parts(run: PublishedRun, directory: Path, lacking: list[File]) -> None:
    """Each lacking file gets its NAME.part at once, so that no job takes the directory for whole before it is."""
    for file in run.files:
        part = directory / (file.listed.name + UNFINISHED)
        if file in lacking:
            part.touch()
        else:
            _remove_if_empty(part)


def _is_there(path: Path, wanted: ListedFile, earlier: DownloadList) -> bool:
    """Whether the file is whole. Raises if something else has its name, other than a spoilt copy of our own."""
    if not os.path.lexists(path):
        return False
    if is_as_listed(path, wanted) and (wanted.checksum or unpacks(path)):
        return True
    # Damage leaves a file's size as it was, and hardly anything that a user would do to a packed file does.
    own = earlier.file_named(wanted.name)
    if own and _is_plain_file(path) and path.stat().st_size == own.size:
        fault = "does not have its checksum" if wanted.checksum else "is damaged, or has been published anew"
        log.warning("%s %s, so it is fetched again", path, fault)
        return False
    raise OutputError(
        f"{path} is not the file that the server lists, and is not overwritten. "
        "Move it away or remove it, or give another directory."
    )


def _inherited_parts(directory: Path, lacking: list[File], earlier: DownloadList) -> dict[str, int]:
    """The sizes of the parts that are there without being listed: an earlier release's, or a browser's."""
    sizes = {}
    for file in lacking:
        name = file.listed.name
        part = directory / (name + UNFINISHED)
        if not os.path.lexists(part):
            if name in earlier.inherited:
                sizes[name] = 0
        elif not _is_plain_file(part):
            raise OutputError(f"{part} is in the way, and is no plain file. Move it away, or give another directory.")
        elif not earlier.file_named(name):
            sizes[name] = part.stat().st_size
    return sizes


def _empty_outdated_parts(directory: Path, lacking: list[File], earlier: DownloadList) -> None:
    """A file without a checksum shows only by its size that it has been made anew since our own part was begun."""
    for file in lacking:
        name = file.listed.name
        part = directory / (name + UNFINISHED)
        begun = earlier.file_named(name)
        is_outdated = begun and not begun.checksum and begun.size != file.listed.size
        if is_outdated and part.exists() and not earlier.inherited.get(name):
            os.truncate(part, 0)


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _remove_if_empty(part: Path) -> None:
    if _is_plain_file(part) and not part.stat().st_size:
        part.unlink()
    elif os.path.lexists(part):
        log.warning("%s is not needed, as its file is whole. Remove it, or the directory counts as unfinished", part)


def _transfer(client: Client, transfers: list[Transfer], progress: ProgressCallback) -> None:
    sizes = [each.listed.size for each in transfers]
    total = None if None in sizes else sum(filter(None, sizes))
    in_order = sorted(transfers, key=_order_of_fetching)
    threads = ThreadPoolExecutor(client.connections)
    try:
        running = {threads.submit(each.run, client) for each in in_order}
        while running:
            progress(Progress("downloading", sum(each.size for each in transfers), total, "B"))
            ended, running = wait(running, _REPORT_SECONDS, FIRST_EXCEPTION)
            for each in ended:
                each.result()
    finally:
        client.stopped.set()
        for transfer in transfers:
            transfer.stop()
        threads.shutdown(wait=False, cancel_futures=True)


def _order_of_fetching(transfer: Transfer) -> tuple[bool, int]:
    """The tiny siteinfo file goes first. Then come the largest files, so that the connections end together."""
    is_site_info = kind_by_name(transfer.listed.name) is FileKind.SITE_INFO
    return not is_site_info, -(transfer.listed.size or 0)
