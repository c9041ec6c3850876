"""Tells what some paths hold: XML dumps, or no wiki at all."""

import os
import re
from dataclasses import dataclass, field

from minispark.fs import Paths
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, find_inputs
from wikigraph.io.source import Source
from wikigraph.io.text import encoding_of
from wikigraph.links.xml.parts import is_companion, is_dump_name, parts_in
from wikigraph.store.layout import is_local_index

_HEAD_BYTES = 1 << 12
_XML = re.compile(r"\ufeff?\s*<(\?xml|!--|!doctype|html|feed|mediawiki|page[\s>])", re.IGNORECASE)


@dataclass
class WikiFiles:
    """`gaps` are reasons to think that files are missing."""

    dumps: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)


def find_parts(engine: Engine, paths: Paths) -> list[str]:
    found = find_wiki_files(engine, paths)
    assert found
    return found.dumps


def find_wiki_files(engine: Engine, paths: Paths, *, or_graph: bool = False) -> WikiFiles | None:
    """Files in the order given, and each directory's dump parts in page order. None for a graph, if that will do."""
    if not (names := as_list(paths)):
        raise UsageError("no dump was given")
    if or_graph and any(map(is_local_index, names)):
        return None
    found, graphs = WikiFiles(), []

    def choose(directory: str, files: list[str]) -> list[str]:
        if or_graph and not any(map(is_dump_name, files)):
            graphs.append(directory)
            return []
        return parts_in(engine, directory, files, found.gaps)

    files = find_inputs(engine, names, choose)
    # A pattern such as *multistream* also matches the indexes.
    for name in [name for name in files if not is_companion(os.path.basename(name))] or files:
        (graphs if or_graph and not _is_xml(engine, name) else found.dumps).append(name)
    if graphs and found.dumps:
        raise InputError(
            f"{found.dumps[0]} is a dump and {graphs[0]} is not. Give the files of one wiki, or of one graph."
        )
    return None if graphs else found


def _is_xml(engine: Engine, name: str) -> bool:
    if is_dump_name(os.path.basename(name)):
        return True
    head = Source.input_of(engine, name).head(_HEAD_BYTES)
    return bool(_XML.match(head.decode(encoding_of(head), "ignore")))
