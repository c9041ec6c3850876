"""Tells what some paths hold: XML dumps, SQL tables, or no wiki at all."""

import logging
import os
import re
from dataclasses import dataclass, field
from itertools import filterfalse

from minispark.fs import Paths
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, find_inputs
from wikigraph.io.source import Source
from wikigraph.io.text import encoding_of
from wikigraph.links.xml.parts import is_companion, is_dump_name, parts_in
from wikigraph.store.layout import is_index, is_local_index

log = logging.getLogger(__name__)

_HEAD_BYTES = 1 << 12
_XML = re.compile(r"\ufeff?\s*<(\?xml|!--|!doctype|html|feed|mediawiki|page[\s>])", re.IGNORECASE)
_SQL = re.compile(
    r"\ufeff?\s*(--[^\n]*(SQL|MariaDB|\n--)|--\r?\n|/\*M?!\d|(CREATE|DROP) TABLE|INSERT INTO|SET \w+[ =])", re.I
)
_SQL_NAME = re.compile(
    r"(?![._]).*\.sql(\.(gz|bz2|xz|zst|7z))?(?P<unfinished>\.(part|crdownload|partial))?", re.IGNORECASE
)
_SITE_INFO = re.compile(r"(?![._]).*siteinfo2?-namespaces(v2)?\.json(\.gz)?")


@dataclass
class WikiFiles:
    """With `dumps`, those have the links. `gaps` are reasons to think that files are missing."""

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
        tables = [name for name in files if _SQL_NAME.fullmatch(name) or _SITE_INFO.fullmatch(name)]
        if any(map(is_dump_name, files)) or (not tables and others is None):
            for name in filter(_is_unfinished, tables):
                log.warning("%s holds %s, a download that has not finished; it is left out", directory, name)
            return parts_in(engine, directory, files, found.gaps) + list(filterfalse(_is_unfinished, tables))
        for name in filter(_is_unfinished, tables):
            raise InputError(f"{directory} holds {name}, a download that has not finished. Wait, or remove it.")
        if not tables and others is not None:
            others.append(directory)
        return tables

    files = find_inputs(engine, names, choose)
    # A pattern such as *multistream* also matches the indexes.
    for name in [name for name in files if not is_companion(os.path.basename(name))] or files:
        _list_for(engine, name, found, found.dumps if others is None else others).append(name)
    return found


def _is_unfinished(name: str) -> bool:
    return bool((named := _SQL_NAME.fullmatch(name)) and named["unfinished"])


def _list_for(engine: Engine, name: str, found: WikiFiles, others: list[str]) -> list[str]:
    """Wikimedia's names are trusted, so that a damaged file gets the message of its own reader."""
    base = os.path.basename(name)
    if _SITE_INFO.fullmatch(base):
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
