"""Sorts the files that a user gives by what they are to a wiki: XML dumps, SQL tables, siteinfo, or none of these."""

import logging
import os
from dataclasses import dataclass, field

from minispark.fs import Paths
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, beside
from wikigraph.read.directories import find_inputs
from wikigraph.read.kinds import (
    COMPANIONS,
    HINT_BYTES,
    FileKind,
    finished_of_kind,
    is_dump_name,
    is_unfinished,
    kind_by_name,
    likely_kind,
)
from wikigraph.read.site_files import site_info_beside, site_info_in_directory
from wikigraph.read.source import Source
from wikigraph.read.wiki_formats import SQL, WIKI_FORMATS, XML, WikiFormat, format_of
from wikigraph.read.xml.parts import check_parts, gaps_between, gaps_by_lists
from wikigraph.store.layout import is_index, is_local_index

log = logging.getLogger(__name__)


@dataclass
class WikiFiles:
    """The files of one wiki."""

    # For each kind in WIKI_FORMATS, the files that its reader gets.
    by_kind: dict[FileKind, list[str]] = field(default_factory=dict)
    # The wiki's siteinfo files. Any one of them will do, and the first is best.
    site_info: list[str] = field(default_factory=list)
    # Reasons to think that files are missing.
    gaps: list[str] = field(default_factory=list)

    @property
    def format(self) -> WikiFormat:
        """The format that the links are taken from. A siteinfo file alone counts as SQL, whose reader asks for more."""
        return next((each for each in WIKI_FORMATS if self.in_format(each)), SQL)

    def in_format(self, wiki_format: WikiFormat) -> list[str]:
        return self.by_kind.get(wiki_format.kind, [])

    @property
    def dumps(self) -> list[str]:
        return self.in_format(XML)

    @property
    def tables(self) -> list[str]:
        return self.in_format(SQL)

    @property
    def names(self) -> list[str]:
        return [name for each in WIKI_FORMATS for name in self.in_format(each)] + self.site_info

    def add(self, name: str, kind: FileKind | None) -> None:
        if kind is FileKind.SITE_INFO:
            self.site_info.append(name)
        else:
            wiki_format = format_of(kind) or XML
            self.by_kind.setdefault(wiki_format.kind, []).append(name)


def find_wiki(engine: Engine, paths: Paths) -> WikiFiles:
    """Files in the order given, and each directory's dump parts in page order.

    A file of no known kind is taken for XML, whose reader says what is wrong with it.
    """
    files, other_directories = _expand(engine, paths)
    if other_directories:
        raise InputError(
            f"{other_directories[0]} holds no dump: no name in it ends in .xml, .xml.bz2, .sql.gz or the like."
        )
    found = WikiFiles()
    for name in files:
        found.add(name, _kind_of(engine, name))
    _look_beside_dumps(engine, found)
    _warn_of_gaps(found)
    return found


def find_wiki_or_graph(engine: Engine, paths: Paths) -> WikiFiles | None:
    """As `find_wiki`, but a file of no known kind is taken for a graph. None if the paths are those of a graph."""
    if any(map(is_local_index, as_list(paths))):
        return None
    found = WikiFiles()
    files, graphs = _expand(engine, paths)
    for name in files:
        kind = _kind_of(engine, name)
        if kind is FileKind.SITE_INFO or format_of(kind):
            found.add(name, kind)
        else:
            graphs.append(name)
    _look_beside_dumps(engine, found)
    _warn_of_gaps(found)
    if graphs and found.names:
        raise InputError(
            f"{found.names[0]} is a dump and {graphs[0]} is not. Give the files of one wiki, or of one graph."
        )
    return None if graphs else found


def _expand(engine: Engine, paths: Paths) -> tuple[list[str], list[str]]:
    """The files that names, patterns and directories stand for; and the directories that hold nothing of a wiki."""
    if not (names := as_list(paths)):
        raise UsageError("no dump was given")
    other_directories = []

    def choose(directory: str, files: list[str]) -> list[str]:
        chosen = _wiki_files_in(directory, files)
        if not chosen:
            other_directories.append(directory)
        return chosen

    files = find_inputs(engine, names, choose)
    without_companions = [name for name in files if kind_by_name(os.path.basename(name)) not in COMPANIONS]
    return without_companions or files, other_directories


def _wiki_files_in(directory: str, files: list[str]) -> list[str]:
    """The names to read among the `files` of a directory that was given whole."""
    if is_index(files):
        raise InputError(f"{directory} is an index, and no dump. Give the files that it was built from.")
    _check_unfinished(directory, files)
    chosen = [name for each in WIKI_FORMATS for name in finished_of_kind(each.kind, files)]
    if parts := finished_of_kind(FileKind.XML_DUMP, files):
        check_parts(directory, parts)
        return chosen + site_info_in_directory(parts[0], files)
    if chosen:
        return chosen + finished_of_kind(FileKind.SITE_INFO, files)
    return []


def _check_unfinished(directory: str, files: list[str]) -> None:
    """Refuse a directory in which a file that is needed is still being downloaded."""
    unfinished = list(filter(is_unfinished, files))
    needed = [name for name in unfinished if kind_by_name(name) in (FileKind.SQL_DUMP, FileKind.SITE_INFO)]
    if any(map(is_dump_name, files)):
        # XML can be read without the tables and the siteinfo file.
        for name in needed:
            log.warning("%s holds %s, a download that has not finished; it is left out", directory, name)
        needed = list(filter(is_dump_name, unfinished))
    if needed:
        raise InputError(f"{directory} holds {needed[0]}, a download that has not finished. Wait, or remove it.")


def _kind_of(engine: Engine, name: str) -> FileKind | None:
    """Wikimedia's names are trusted, so that a damaged file gets the message of the reader that it was meant for."""
    named = kind_by_name(os.path.basename(name))
    is_site_info = named is FileKind.SITE_INFO and not is_unfinished(name)
    if is_site_info or any(named is each.kind for each in WIKI_FORMATS):
        return named
    try:
        return likely_kind(Source.input_of(engine, name).head(HINT_BYTES))
    except InputError:
        return None  # The file's reader meets the same error, and reports it.


def _look_beside_dumps(engine: Engine, found: WikiFiles) -> None:
    """Add what the dumps' directories have, whether or not they were given: a siteinfo file, and lists of parts."""
    first_in_directory: dict[str, str] = {}
    for dump in found.dumps:
        first_in_directory.setdefault(os.path.dirname(dump), dump)
    for dump in first_in_directory.values():
        files = _files_beside(engine, dump)
        found.gaps += [gap for gap in gaps_by_lists(engine, dump, files, found.dumps) if gap not in found.gaps]
        if not found.site_info:
            found.site_info = [beside(dump, name) for name in site_info_beside(os.path.basename(dump), files)]


def _files_beside(engine: Engine, dump: str) -> list[str]:
    """The names in the dump's directory. A pipe has none, and neither has a directory that may not be listed."""
    if not is_dump_name(os.path.basename(dump)):
        return []
    try:
        entries = engine.file_system(dump).entries(os.path.dirname(dump) or os.curdir)
    except PermissionError:
        return []
    return [name for name, is_file in entries.items() if is_file]


def _warn_of_gaps(found: WikiFiles) -> None:
    for gap in found.gaps or gaps_between(found.dumps):
        log.warning("the dump is partial: %s", gap)
