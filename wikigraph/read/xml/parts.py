"""Checks by their names that some files are the parts of one dump: no page is there twice, and no part is absent."""

import os
import re
from itertools import pairwise
from typing import NamedTuple

from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.io.compression import PACKED_SUFFIX
from wikigraph.io.paths import beside
from wikigraph.read.download_list import LIST_NAME, DownloadList
from wikigraph.read.kinds import FileKind, finished_of_kind
from wikigraph.read.published_sums import MOST_SUMS_BYTES
from wikigraph.read.run_names import dated_name, run_named
from wikigraph.read.source import Source
from wikigraph.read.xml.ranges import Part, absent_from, part_named

_MOST_NAMES_SHOWN = 3
_DAY = re.compile(r"(20\d\d)([01]\d)([0-3]\d)")
# A part's number and pages, as in pages-articles1.xml-p1p9; and an export's pages or revisions, as in -p1p9.xml.
_CLASSIC_RANGE = r"\d*\.xml-p\d+p\d+"
_EXPORT_RANGE = r"-p\d+(p\d+|r\d+r\d+)\.xml"
# What follows the date, as in -pages-articles-multistream1.xml-p1p9.bz2, or in an export's -p1p9.xml.bz2.
_AFTER_THE_DATE = re.compile(
    r"(?P<contents>(-[a-z]{2,})*?)(-multistream)?\d*(-p(?P<first>\d+)(p(?P<last>\d+)|r\d+r\d+))?\.xml.*"
)


class _DumpFile(NamedTuple):
    """What a file's name says. `dump` is as in `enwiki-20261001-pages-articles`. Only an export's has page ids."""

    name: str
    wiki: str
    dump: str
    first_id: int | None
    last_id: int | None


def date_of(names: list[str]) -> str | None:
    """The date of a dump, as YYYY-MM-DD, if its files' names have one."""
    for run in filter(None, map(run_named, names)):
        if day := _DAY.fullmatch(run.date):
            return "-".join(day.groups())
    return None


def check_parts(directory: str, parts: list[str]) -> None:
    """Refuse a directory whose XML files have the same pages twice."""
    _refuse_copies(directory, parts)
    _refuse_two_dumps(directory, parts)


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
    lists = finished_of_kind(FileKind.CHECKSUM_LIST, files)
    if LIST_NAME in files:
        lists.append(LIST_NAME)
    for name in sorted(lists):
        path = beside(dump, name)
        listed = _listed_in(Source.at(path, engine.file_system(path)))
        if missing := _missing(given, listed):
            shown = ", ".join(missing[:_MOST_NAMES_SHOWN])
            if len(missing) > _MOST_NAMES_SHOWN:
                shown += f" and {len(missing) - _MOST_NAMES_SHOWN} more"
            return [f"it lacks {shown}, which {name} lists"]
    return []


def _listed_in(source: Source) -> list[str]:
    if os.path.basename(source.name) == LIST_NAME:
        return [each.name for each in DownloadList.read(source).files]
    # Each line of a list of sums ends in a file's name.
    lines = source.head(MOST_SUMS_BYTES).decode("latin-1")
    return re.findall(r"[^\s*/]+(?=\r?$)", lines, re.MULTILINE)


def _missing(parts: list[str], listed: list[str]) -> list[str]:
    """The listed files that belong with the parts. A list of sums may also have a run's other dumps, in other forms."""
    our_series = set(map(_series_of, parts))
    present = set(map(_unpacked_name, parts))
    return [name for name in listed if _series_of(name) in our_series and _unpacked_name(name) not in present]


def _series_of(name: str) -> str:
    """What the names of all parts of one dump have in common."""
    return re.sub(f"{_CLASSIC_RANGE}|{_EXPORT_RANGE}", " part ", _unpacked_name(name))


def _unpacked_name(name: str) -> str:
    return re.sub(f"{PACKED_SUFFIX}$", "", name, flags=re.IGNORECASE)


def _refuse_copies(directory: str, parts: list[str]) -> None:
    """A file may be there packed in two ways, or both as a part and within the whole dump."""
    stems = [_unpacked_name(name).replace("-multistream", "") for name in parts]
    for name, stem in zip(parts, stems, strict=True):
        whole = re.sub(_CLASSIC_RANGE, ".xml", stem)
        if stems.count(stem) > 1 or (whole != stem and whole in stems):
            raise InputError(f"{directory} holds the pages of {name} twice. Name the files to read instead.")


def _refuse_two_dumps(directory: str, parts: list[str]) -> None:
    """Two dates or kinds of one wiki's dump, or two exports whose ranges overlap, have the same pages."""
    for one, other in pairwise(filter(None, map(_dump_file, parts))):
        if one.wiki != other.wiki:
            continue
        if one.dump != other.dump:
            pattern = os.path.join(directory, f"{other.dump}*")
            raise InputError(
                f"{directory} holds two dumps of one wiki: {one.name} and {other.name}. "
                f"Name the files of one, as in {pattern}"
            )
        if one.last_id is not None and other.first_id is not None and other.first_id < one.last_id:
            raise InputError(
                f"{directory} holds pages twice, in {one.name} and {other.name}. Name the files of one export."
            )


def _dump_file(name: str) -> _DumpFile | None:
    """None unless the file is named as Wikimedia names them."""
    dated = dated_name(name)
    if not dated or not (rest := _AFTER_THE_DATE.fullmatch(dated.rest)):
        return None
    first_id = int(rest["first"]) if rest["first"] else None
    last_id = int(rest["last"]) if rest["last"] else None
    return _DumpFile(name, dated.wiki, f"{dated.wiki}-{dated.date}{rest['contents']}", first_id, last_id)
