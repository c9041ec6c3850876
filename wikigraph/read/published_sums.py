"""The checksums that were published for a job's input files, from the lists that lie beside those files.

They are for citing, and are only copied. No file is read to check one.
"""

import logging
import os
import re
from contextlib import suppress
from typing import NamedTuple

from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.io.paths import beside
from wikigraph.io.text import encoding_of
from wikigraph.read.download_list import LIST_NAME, DownloadList
from wikigraph.read.kinds import FileKind, finished_of_kind
from wikigraph.read.source import Source

log = logging.getLogger(__name__)

MOST_SUMS_BYTES = 1 << 22
# The algorithm whose sums have so many hexadecimal digits.
_ALGORITHMS = {32: "md5", 40: "sha1", 64: "sha256"}
# As `sha1sum` prints it, where a star before the name means that the file was read as binary.
_LINE = re.compile(r"(?P<checksum>[0-9a-fA-F]+)[ \t]+\*?(?:\./)?(?P<name>\S.*)")


class PublishedSum(NamedTuple):
    algorithm: str
    checksum: str
    # The size of the file that the sum is of, if the list tells.
    size: int | None = None


def published_sums(engine: Engine) -> dict[str, PublishedSum]:
    """For each of the engine's inputs that a list in its directory has under its very name."""
    sums_by_directory: dict[str, dict[str, PublishedSum]] = {}
    sums = {}
    for path, status in engine.inputs.items():
        directory, name = os.path.split(path)
        if directory not in sums_by_directory:
            sums_by_directory[directory] = _sums_beside(engine, path)
        published = sums_by_directory[directory].get(name)
        if published and published.size not in (None, status.size):
            log.warning("%s has not the size that `download` listed, so its published checksum is not kept", path)
        elif published:
            sums[path] = published
    return sums


def _sums_beside(engine: Engine, path: str) -> dict[str, PublishedSum]:
    """By the files' names. The sums that `download` has checked count first, and then the longest."""
    files = []
    with suppress(PermissionError):
        entries = engine.file_system(path).entries(os.path.dirname(path) or os.curdir)
        files = sorted(name for name, is_file in entries.items() if is_file)
    listed: list[tuple[str, PublishedSum]] = []
    for name in finished_of_kind(FileKind.CHECKSUM_LIST, files):
        listed += _sums_in(engine, beside(path, name)).items()
    sums = dict(sorted(listed, key=lambda named: len(named[1].checksum)))
    if LIST_NAME in files:
        sums |= _sums_in(engine, beside(path, LIST_NAME))
    return sums


def _sums_in(engine: Engine, path: str) -> dict[str, PublishedSum]:
    """A list that cannot be read should not cost the index."""
    try:
        source = Source.at(path, engine.file_system(path))
        if os.path.basename(path) == LIST_NAME:
            files = DownloadList.read(source).files
            return {
                each.name: PublishedSum(each.algorithm, each.checksum, each.size) for each in files if each.checksum
            }
        content = source.head(MOST_SUMS_BYTES)
    except InputError as error:
        log.warning("the published checksums are not kept: %s", error)
        return {}
    text = content.decode(encoding_of(content), "replace").removeprefix("\ufeff")
    lines = (_LINE.fullmatch(line.strip()) for line in text.splitlines())
    # Wikimedia appends a second line for a file that it has dumped again, and that one counts.
    return {
        line["name"]: PublishedSum(_ALGORITHMS[len(line["checksum"])], line["checksum"].lower())
        for line in lines
        if line and len(line["checksum"]) in _ALGORITHMS
    }
