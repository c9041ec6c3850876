"""Finds MediaWiki's tables in some SQL files, checks that they belong together, and reads them on the engine."""

import logging
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from isal import igzip

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.io.paths import reading
from wikigraph.io.source import Source
from wikigraph.sources.sql.statements import CREATE, Rows, TableReader, columns_of

log = logging.getLogger(__name__)

# Each table's first column, by which it is known under a prefix too.
KNOWN = {
    "page": "page_id",
    "redirect": "rd_from",
    "pagelinks": "pl_from",
    "linktarget": "lt_id",
    "categorylinks": "cl_from",
    "page_props": "pp_page",
}
_HEAD_BYTES, _PIECE_BYTES, _PIECES_AHEAD = 1 << 16, 1 << 20, 4
_FILE_NAME = re.compile(r"(?P<wiki>\w+)-(?P<date>\d{8}|latest)-")
# One run's tables are dumped within a day or two, and runs are more than a week apart.
_DAYS_OF_A_RUN = 7


class Ending(NamedTuple):
    """The last record of a table."""

    table: str
    name: str
    rows: int
    is_cut: bool
    completed: str | None


@dataclass(frozen=True)
class SqlTable:
    """`kind` is its name in MediaWiki, and `name` that in the file."""

    kind: str
    name: str
    columns: list[str]
    source: Source
    database: str | None

    def require(self, *columns: str) -> None:
        if missing := [each for each in columns if each not in self.columns]:
            raise InputError(
                f"{self.source.name}: this schema of the table {self.kind} is not known. It lacks {missing[0]}, "
                f"and has {', '.join(self.columns)}. If the dump is newer than this release of wikigraph, upgrade."
            )

    def read(self, engine: Engine, wanted: dict[str, int], convert: Callable[[Iterator[Rows]], Iterable[Any]]) -> RDD:
        """One partition: the records that `convert` makes of the rows, and then an Ending."""
        self.require(*wanted)
        read = partial(
            _records, self.kind, partial(TableReader, self.source.name, self.name, self.columns, wanted), convert
        )
        if files := self.source.distributed:
            if self.source.compression != ".gz":
                raise InputError(
                    f"{self.source.name}: at a URL, an SQL table must be packed with gzip, as Wikimedia's are."
                )
            return files.text_pieces(self.source.path, "\n", _PIECE_BYTES).mapPartitions(
                partial(read, self.source.name)
            )
        return engine.read([self.source], lambda source: read(source.name, _pieces(source)))


def _records(
    kind: str,
    new_reader: Callable[[], TableReader],
    convert: Callable[[Iterator[Rows]], Iterable[Any]],
    name: str,
    pieces: Iterable[bytes],
) -> Iterator[Any]:
    reader = new_reader()
    yield from convert(reader.read(pieces))
    yield Ending(kind, name, reader.rows, reader.is_cut, reader.completed)


def _pieces(source: Source) -> Iterator[bytes]:
    """A gzip stream cannot be split, so a thread unpacks it a little ahead of its reader."""
    with (
        reading(source.name),
        source.open_raw() as raw,
        igzip.IGzipFile(fileobj=raw, mode="rb") if source.compression == ".gz" else source.decoded(raw) as content,
        ThreadPoolExecutor(1) as thread,
    ):
        ahead = deque(thread.submit(content.read, _PIECE_BYTES) for _ in range(_PIECES_AHEAD))
        while piece := ahead.popleft().result():
            ahead.append(thread.submit(content.read, _PIECE_BYTES))
            yield piece


def find_tables(engine: Engine, names: list[str]) -> dict[str, SqlTable]:
    tables: dict[str, SqlTable] = {}
    for name in names:
        for table in _tables_in(Source.input_of(engine, name)):
            _refuse_strangers([*tables.values(), table])
            if table.kind in KNOWN and (first := tables.get(table.kind)):
                raise InputError(f"{first.source.name} and {name} both hold the table {table.kind}. Give one of them.")
            tables[table.kind] = table
    return tables


def say_unused(tables: dict[str, SqlTable], used: Iterable[str]) -> None:
    if unused := sorted(set(tables) - set(used)):
        more = f" and {len(unused) - 5} more" * (len(unused) > 5)
        log.info("not needed, and not read: the SQL of %s%s", ", ".join(unused[:5]), more)


def required(tables: dict[str, SqlTable], kind: str, why: str = "") -> SqlTable:
    if kind not in tables:
        named = next(
            filter(None, (_FILE_NAME.match(os.path.basename(each.source.name)) for each in tables.values())), None
        )
        file = f"{named[0] if named else 'WIKI-DATE-'}{kind}.sql.gz"
        raise InputError(f"the table {kind} is missing{why}. Add {file}, of the same run as the others.")
    return tables[kind]


def check_endings(endings: Iterable[Ending], *, allow_truncated: bool) -> list[str]:
    """Returns what is missing, where that is allowed."""
    endings, gaps = list(endings), []
    for name in dict.fromkeys(each.name for each in endings if each.is_cut):
        if not allow_truncated:
            raise TruncatedInputError(
                f"{name} ends early. If it is still downloading, wait; otherwise fetch it again. "
                "`allow_truncated=True` keeps the rows before the cut."
            )
        log.warning("%s ends early; the rows before the cut are kept", name)
        gaps.append(f"{os.path.basename(name)} ends early")
    # Where the names have the run's date, that has been compared, and a table may have been dumped again later.
    dated = sorted((each.completed, each.name) for each in endings if each.completed and not run_of(each.name)[1])
    if dated and (date.fromisoformat(dated[-1][0]) - date.fromisoformat(dated[0][0])).days > _DAYS_OF_A_RUN:
        raise _not_one_run("dates", *((name, day) for day, name in (dated[0], dated[-1])))
    return gaps


def _tables_in(source: Source) -> Iterator[SqlTable]:
    """A file that is named after its first table has no other. Any other file is searched to its end."""
    head = source.head(_HEAD_BYTES)
    if source.ends_in_zeros() and not source.compression:
        raise TruncatedInputError(f"{source.name} ends in zeros, as a download does that is not yet whole.")
    database = re.search(rb"\n-- Host: .*Database: (\S+)", head)
    created = list(CREATE.finditer(head))
    is_alone = created and re.search(rf"(\A|[-/\\]){re.escape(created[0][1].decode())}\.sql[.\w]*\Z", source.name)
    if not is_alone and not source.pipe and not source.distributed:
        created = list(_all_created(source))
    if not created:
        if b"<html" in head[:999].lower():
            raise InputError(f"{source.name} is an HTML page: probably what a failed download saved. Fetch it again.")
        raise InputError(f"{source.name} has no CREATE TABLE: it is cut, or not a dump that mysqldump wrote.")
    for found in created:
        name, columns = found[1].decode(), columns_of(found[2])
        kinds = (kind for kind, first in KNOWN.items() if name.endswith(kind) and first in columns)
        yield SqlTable(next(kinds, name), name, columns, source, database[1].decode("latin-1") if database else None)


def _all_created(source: Source) -> Iterator[re.Match[bytes]]:
    text = b"\n"
    try:
        for piece in _pieces(source):
            text += piece
            done = 0
            while (start := text.find(b"CREATE TABLE", done)) >= 0:
                found = CREATE.match(text, start, start + _HEAD_BYTES) if text[start - 1] in b"\n\xbf" else None
                done = found.end() if found else start + 1
                if found:
                    yield found
                    text, done = b" " + text[done:], 0
            text = b" " + text[-_HEAD_BYTES:]
    except EOFError:
        raise TruncatedInputError(f"{source.name} ends early. Wait for it, or fetch it again.") from None


def run_of(name: str) -> tuple[str | None, str | None]:
    named = _FILE_NAME.match(os.path.basename(name))
    return (named["wiki"], None if named["date"] == "latest" else named["date"]) if named else (None, None)


def refuse_other_runs(names: Iterable[str]) -> None:
    """By the files' names."""
    runs = [(name, run_of(name)) for name in names]
    for k, what in enumerate(("wikis", "dates")):
        refuse_two(what, [(name, run[k]) for name, run in runs])


def _refuse_strangers(tables: list[SqlTable]) -> None:
    refuse_other_runs(each.source.name for each in tables)
    refuse_two("wikis", [(each.source.name, each.database) for each in tables])


def refuse_two(what: str, said: list[tuple[str, str | None]]) -> None:
    if len(different := {value: name for name, value in said if value}) > 1:
        raise _not_one_run(what, *((name, value) for value, name in list(different.items())[:2]))


def _not_one_run(what: str, *both: tuple[str, str]) -> InputError:
    which = " and ".join(f"{name} is of {value}" for name, value in both)
    return InputError(f"the files are of different {what}: {which}. Ids agree only within one run of one wiki.")
