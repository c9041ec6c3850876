"""Finds the files of a dump."""

import os
import re
from itertools import pairwise

from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.io.paths import beside
from wikigraph.read.download_list import LIST_NAME, DownloadList
from wikigraph.read.source import Source
from wikigraph.read.xml.ranges import Part, absent_from, part_named

_MOST_SUMS_BYTES = 1 << 22
_DUMP = re.compile(r"(?![._]).*\.xml(-p\d+p\d+)?(\.(bz2|gz|xz|zst|7z))?", re.IGNORECASE)
_SUMS = re.compile(r".*(md5|sha1|sha256)sums(\.txt)?", re.IGNORECASE)
_COMPANION = re.compile(r".*(-index\d*\.txt|(md5|sha1|sha256)sums|-rss\.xml|\.(md5|sha1|sha256)$)", re.IGNORECASE)
_COMPRESSION = re.compile(r"\.(bz2|gz|xz|zst|7z)$", re.IGNORECASE)
_PAGE_RANGE = re.compile(r"\d*\.xml-p\d+p\d+")
# As in enwiki-20261001-pages-articles-multistream1.xml-p1p9.bz2, or a newer export's enwiki-2026-10-01-p1p9.xml.bz2.
_DATED = re.compile(
    r"(?P<wiki>.+?)-(?P<date>\d{8}|\d{4}-\d\d-\d\d|latest)(?P<kind>(-[a-z]{2,})*?)(-multistream)?\d*"
    r"(-p(?P<first>\d+)(p(?P<last>\d+)|r\d+r\d+))?\.xml.*"
)


def is_companion(name: str) -> bool:
    """Whether a file is an index of a dump, or a list of sums."""
    return bool(_COMPANION.match(name))


def is_dump_name(name: str) -> bool:
    """Whether it is named as a dump is, or the unfinished download of one."""
    return bool(_DUMP.fullmatch(re.sub(r"\.(part|crdownload|partial)\Z", "", name))) and not is_companion(name)


def date_of(names: list[str]) -> str | None:
    """That of the dump, as YYYY-MM-DD, if its files' names have one."""
    dates = (re.search(r"-(20\d\d)-?([01]\d)-?([0-3]\d)-", os.path.basename(name)) for name in names)
    return next(("-".join(date.groups()) for date in dates if date), None)


def parts_in(directory: str, files: list[str]) -> list[str]:
    """The dump parts among a directory's files, of which at least one has a dump's name."""
    parts = [name for name in files if _DUMP.fullmatch(name) and not _COMPANION.match(name)]
    for unfinished in files:
        stem, suffix = os.path.splitext(unfinished)
        if suffix in (".part", ".crdownload", ".partial") and _DUMP.fullmatch(stem):
            raise InputError(f"{directory} holds {unfinished}, a download that has not finished. Wait, or remove it.")
    _refuse_pages_twice(directory, parts)
    _refuse_two_dumps(directory, parts)
    return parts


def gaps_between(parts: list[str]) -> list[str]:
    """What the names of a dump's parts show to be missing."""
    dumps: dict[str, list[Part]] = {}
    for name in parts:
        if part := part_named(os.path.basename(name)):
            dumps.setdefault(part.series, []).append(part)
    return list(filter(None, map(absent_from, dumps.values())))


def gaps_by_lists(engine: Engine, dump: str, files: list[str], parts: list[str]) -> list[str]:
    """What the `parts` lack, according to `download`'s list or a list of sums among the `files` beside a `dump`."""
    given = [os.path.basename(part) for part in parts]
    for name in sorted(files):
        if name != LIST_NAME and not _SUMS.fullmatch(name):
            continue
        path = beside(dump, name)
        if missing := _missing(given, _listed_in(Source.at(path, engine.file_system(path)))):
            more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
            return [f"it lacks {', '.join(missing[:3])}{more}, which {name} lists"]
    return []


def _listed_in(source: Source) -> list[str]:
    if os.path.basename(source.name) == LIST_NAME:
        return [each.name for each in DownloadList.read(source).files]
    return re.findall(r"[^\s*/]+(?=\r?$)", source.head(_MOST_SUMS_BYTES).decode("latin-1"), re.MULTILINE)


def _refuse_pages_twice(directory: str, parts: list[str]) -> None:
    stems = [_COMPRESSION.sub("", name).replace("-multistream", "") for name in parts]
    for name, stem in zip(parts, stems, strict=True):
        whole = _PAGE_RANGE.sub(".xml", stem)
        if stems.count(stem) > 1 or (whole != stem and whole in stems):
            raise InputError(f"{directory} holds the pages of {name} twice. Name the files to read instead.")


def _refuse_two_dumps(directory: str, parts: list[str]) -> None:
    """Two dates or kinds of one wiki's dump, or two exports whose ranges overlap, have the same pages."""
    for one, other in pairwise(filter(None, map(_DATED.fullmatch, parts))):
        if one["wiki"] != other["wiki"]:
            continue
        if one.group("date", "kind") != other.group("date", "kind"):
            pattern = os.path.join(directory, f"{other['wiki']}-{other['date']}{other['kind']}*")
            raise InputError(
                f"{directory} holds two dumps of one wiki: {one[0]} and {other[0]}. "
                f"Name the files of one, as in {pattern}"
            )
        if one["last"] and other["first"] and int(other["first"]) < int(one["last"]):
            raise InputError(
                f"{directory} holds pages twice, in {one[0]} and {other[0]}. Name the files of one export."
            )


def _missing(parts: list[str], listed: list[str]) -> list[str]:
    """The listed files that belong with the parts. A list of sums may also have a run's other dumps, in other forms."""

    def series(name: str) -> str:
        return re.sub(r"\d*\.xml-p\d+p\d+|-p\d+(p\d+|r\d+r\d+)\.xml", " part ", _COMPRESSION.sub("", name))

    ours, present = set(map(series, parts)), {_COMPRESSION.sub("", name) for name in parts}
    return [name for name in listed if series(name) in ours and _COMPRESSION.sub("", name) not in present]
