"""Finds the files of page views among those that a user gives, and refuses a set that would count views twice."""

import hashlib
import logging
import os
from itertools import pairwise

from minispark.fs import LocalFileSystem, find_files, is_data_file
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import reading
from wikigraph.read.download_list import VIEWS_LIST_NAME, DownloadList
from wikigraph.read.kinds import HINT_BYTES, FileKind, is_unfinished, kind_by_name, likely_kind
from wikigraph.read.page_views.periods import PEOPLE, period_of
from wikigraph.read.source import Source

log = logging.getLogger(__name__)

# Two files that agree in so many of their first bytes, once unpacked, are taken for copies.
_COMPARED_BYTES = 1 << 19


def find_view_files(paths: list[str], *, are_views: bool = False) -> list[str]:
    """The files of page views that some files, directories and globs name. Empty if the paths name only tables.

    With `are_views`, every file is taken for one. A pipe needs that, since it cannot be looked into here and then be
    left to the reader of tables.
    """
    views: list[str] = []
    tables: list[str] = []
    for path in paths:
        with reading(path):
            names = [path] if path == "-" else find_files([path], choose=_choose_in_directory)
        for name in names:
            is_pipe = name == "-" or not os.path.isfile(name)
            if are_views or _is_named_as_views(name) or (not is_pipe and _starts_as_views(name)):
                views.append(name)
            else:
                tables.append(name)
    if views and tables:
        raise InputError(f"{views[0]} has page views, and {tables[0]} has not. Attach them one after the other.")
    if unfinished := list(filter(is_unfinished, views)):
        raise InputError(f"{unfinished[0]} is a download that has not finished. Wait, or remove it.")
    return views


def _choose_in_directory(directory: str, names: list[str]) -> list[str]:
    """Beside files that have Wikimedia's names, there may be a dump or a README."""
    paths = {name: os.path.join(directory, name) for name in names if is_data_file(name)}
    if not any(map(_is_named_as_views, paths)):
        return list(paths)
    if VIEWS_LIST_NAME in names:
        _refuse_if_half_updated(directory)
    chosen = [name for name, path in paths.items() if _is_named_as_views(name) or _starts_as_views(path)]
    if others := [name for name in paths if name not in chosen]:
        log.warning(
            "%s: files that have no page views, and are left out: %d, such as %s", directory, len(others), others[0]
        )
    return chosen


def _refuse_if_half_updated(directory: str) -> None:
    listed = DownloadList.read(Source.at(os.path.join(directory, VIEWS_LIST_NAME), LocalFileSystem()))
    if listed.replaces is not None:
        raise InputError(f"{directory} is in the middle of an update, and may hold two months. Run `download` again.")


def _is_named_as_views(path: str) -> bool:
    return kind_by_name(os.path.basename(path)) is FileKind.PAGE_VIEWS


def _starts_as_views(path: str) -> bool:
    try:
        return likely_kind(Source.at(path, LocalFileSystem()).head(HINT_BYTES)) is FileKind.PAGE_VIEWS
    except InputError:  # If the name hints at views, their reader reports the error, and else that of tables does.
        return period_of(path) is not None


def check_views_count_once(sources: list[Source]) -> None:
    """Raise if some views are in two of the files. Warn of what their names leave open, and of views by programs."""
    _refuse_repeated_paths(sources)
    periods = [(period, source.name) for source in sources if (period := period_of(source.name))]
    periods.sort(key=lambda named: (named[0].agent, named[0].start))
    for (one, one_name), (other, other_name) in pairwise(periods):
        if one.overlaps(other):
            raise UsageError(
                f"{one_name} and {other_name} both have the views of {other.start:%Y-%m-%d at %H:00}, "
                "which would count twice. Leave one out"
            )
    if of_programs := [name for period, name in periods if period.agent != PEOPLE]:
        log.warning("files with the views of programs, not of people: %d, such as %s", len(of_programs), of_programs[0])
    undated = [source.name for source in sources if not period_of(source.name)]
    if undated and len(sources) > 1:
        _refuse_copies(sources, undated)
        log.warning("the name %s does not say which time the file covers, so an overlap would go unnoticed", undated[0])


def _refuse_repeated_paths(sources: list[Source]) -> None:
    seen = set()
    for source in sources:
        if (path := os.path.realpath(source.path)) in seen:
            raise UsageError(f"{source.name} is given twice")
        seen.add(path)


def _refuse_copies(sources: list[Source], undated: list[str]) -> None:
    """Two files whose names give different periods are no copies, although excerpts of them may be alike."""
    name_by_head: dict[bytes, str] = {}
    for source in sources:
        head = source.head(_COMPARED_BYTES)
        earlier = name_by_head.setdefault(hashlib.sha256(head).digest(), source.name)
        if head and earlier != source.name and (earlier in undated or source.name in undated):
            raise UsageError(f"{source.name} is a copy of {earlier}, so its views would count twice. Leave one out")
