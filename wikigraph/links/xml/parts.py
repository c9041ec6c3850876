"""Finds the files of a dump."""

import os
import re

from minispark.fs import Paths
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.io.paths import as_list, find_inputs

_DUMP = re.compile(r"(?![._]).*\.xml(-p\d+p\d+)?(\.(bz2|gz|xz|zst|7z))?", re.IGNORECASE)
_COMPANION = re.compile(r".*(-index\d*\.txt|(md5|sha1|sha256)sums|-rss\.xml|\.(md5|sha1|sha256)$)", re.IGNORECASE)
_COMPRESSION = re.compile(r"\.(bz2|gz|xz|zst|7z)$", re.IGNORECASE)
_PAGE_RANGE = re.compile(r"\d*\.xml-p\d+p\d+")


def find_parts(engine: Engine, paths: Paths) -> list[str]:
    """Files in the order given, and each directory's dump parts in page order."""
    names = as_list(paths)
    if not names:
        raise UsageError("no dump was given")
    # A shell pattern such as *multistream* also matches the indexes.
    names = [name for name in names if not _COMPANION.match(os.path.basename(name))] or names
    return find_inputs(engine, names, _parts_in)


def _parts_in(directory: str, files: list[str]) -> list[str]:
    parts = [name for name in files if _DUMP.fullmatch(name) and not _COMPANION.match(name)]
    if not parts:
        raise InputError(f"{directory} holds no dump: no name in it ends in .xml, .xml.bz2 or the like.")
    for unfinished in files:
        stem, suffix = os.path.splitext(unfinished)
        if suffix in (".part", ".crdownload", ".partial") and _DUMP.fullmatch(stem):
            raise InputError(f"{directory} holds {unfinished}, a download that has not finished. Wait, or remove it.")
    stems = [_COMPRESSION.sub("", name).replace("-multistream", "") for name in parts]
    for name, stem in zip(parts, stems, strict=True):
        whole = _PAGE_RANGE.sub(".xml", stem)
        if stems.count(stem) > 1 or (whole != stem and whole in stems):
            raise InputError(f"{directory} holds the pages of {name} twice. Name the files to read instead.")
    return parts
