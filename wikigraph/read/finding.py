"""Tells what some paths hold: XML dumps, SQL tables, or no wiki at all."""

import logging
import os
import re
from dataclasses import dataclass, field

from minispark.fs import Paths
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, beside
from wikigraph.io.text import encoding_of
from wikigraph.read.directories import find_inputs
from wikigraph.read.site_files import is_site_info, site_info_beside, site_info_in_directory
from wikigraph.read.source import Source
from wikigraph.read.xml.parts import gaps_between, gaps_by_lists, is_companion, is_dump_name, parts_in
from wikigraph.store.layout import is_index, is_local_index

log = logging.getLogger(__name__)

_HEAD_BYTES = 1 << 12
_XML = re.compile(r"\ufeff?\s*<(\?xml|!--|!doctype|html|feed|mediawiki|page[\s>])", re.IGNORECASE)
_SQL = re.compile(
    r"\ufeff?\s*(--[^\n]*(SQL|MariaDB|\n--)|--\r?\n|/\*M?!\d|(CREATE|DROP) TABLE|INSERT INTO|SET \w+[ =]"
    # SQLite's and PostgreSQL's files, which the reader of tables refuses by name.
    r"|PRAGMA \w+ ?=|BEGIN TRANSACTION;|SQLite format 3\x00|PGDMP\x01)",
    re.IGNORECASE,
)
_SQL_NAME = re.compile(r"(?![._]).*\.sql(\.(gz|bz2|xz|zst|7z))?(\.(part|crdownload|partial))?", re.IGNORECASE)
_UNFINISHED = (".part", ".crdownload", ".partial")


@dataclass
class WikiFiles:
    """With `dumps`, those have the links. `gaps` are reasons to think that files are missing.

    `site_info` has the wiki's siteinfo files, for dumps as for tables. Any one of them will do, and the first is best.
    """

    dumps: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    site_info: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return self.dumps + self.tables + self.site_info


def find_wiki(engine: Engine, paths: Paths) -> WikiFiles:
    """Files in the order given, and each directory's dump parts in page order."""
    return _find(engine, paths, None)


def find_wiki_or_graph(engine: Engine, paths: Paths) -> WikiFiles | None:
    """None for a graph."""
    if any(map(is_local_index, as_list(paths))):
        return None
    graphs: list[str] = []
    found = _find(engine, paths, graphs)
    if graphs and found.names:
        raise InputError(
            f"{found.names[0]} is a dump and {graphs[0]} is not. Give the files of one wiki, or of one graph."
        )
    return None if graphs else found


def _find(engine: Engine, paths: Paths, others: list[str] | None) -> WikiFiles:
    """What is of no wiki goes to `others`. Without those it is taken for XML, whose reader says what is wrong."""
    if not (names := as_list(paths)):
        raise UsageError("no dump was given")
    found = WikiFiles()

    def choose(directory: str, files: list[str]) -> list[str]:
        if is_index(files):
            raise InputError(f"{directory} is an index, and no dump. Give the files that it was built from.")
        tables = [name for name in files if _SQL_NAME.fullmatch(name) and not _is_unfinished(name)]
        unfinished = list(filter(_is_unfinished, files))
        if any(map(is_dump_name, files)):
            for name in unfinished:
                log.warning("%s holds %s, a download that has not finished; it is left out", directory, name)
            parts = parts_in(directory, files)
            return parts + tables + site_info_in_directory(parts[0], files)
        if unfinished:
            raise InputError(
                f"{directory} holds {unfinished[0]}, a download that has not finished. Wait, or remove it."
            )
        if tables:
            return tables + list(filter(is_site_info, files))
        if others is None:
            raise InputError(f"{directory} holds no dump: no name in it ends in .xml, .xml.bz2, .sql.gz or the like.")
        others.append(directory)
        return []

    files = find_inputs(engine, names, choose)
    # A pattern such as *multistream* also matches the indexes.
    for name in [name for name in files if not is_companion(os.path.basename(name))] or files:
        _list_for(engine, name, found, found.dumps if others is None else others).append(name)
    _look_beside_dumps(engine, found)
    for gap in found.gaps or gaps_between(found.dumps):
        log.warning("the dump is partial: %s", gap)
    return found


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


def _is_unfinished(name: str) -> bool:
    """Whether it is the unfinished download of a table or of a siteinfo file."""
    stem, suffix = os.path.splitext(name)
    return suffix.lower() in _UNFINISHED and (bool(_SQL_NAME.fullmatch(stem)) or is_site_info(stem))


def _list_for(engine: Engine, name: str, found: WikiFiles, others: list[str]) -> list[str]:
    """Wikimedia's names are trusted, so that a damaged file gets the message of its own reader."""
    base = os.path.basename(name)
    if is_site_info(base):
        return found.site_info
    if is_dump_name(base):
        return found.dumps
    try:
        head = Source.input_of(engine, name).head(_HEAD_BYTES)
    except InputError:
        head = b""
    text = head.decode(encoding_of(head), "ignore")
    return (
        found.tables if _SQL.match(text) or _SQL_NAME.fullmatch(base) else found.dumps if _XML.match(text) else others
    )
