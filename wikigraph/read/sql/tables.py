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
from typing import Any, BinaryIO, NamedTuple

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.io.inflate import gzip_inflater
from wikigraph.io.paths import reading
from wikigraph.read.source import Source
from wikigraph.read.sql.charsets import checked_titles
from wikigraph.read.sql.statements import SqlRows, TableReader
from wikigraph.read.sql.syntax import CREATE, Definition, definition_of
from wikigraph.read.sql.tokenizer import TITLE
from wikigraph.read.tables.other_databases import refuse_other_databases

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
_HEAD_BYTES, _PIECE_BYTES, _PIECES_AHEAD = 1 << 16, 2 << 20, 8
_STARTS = re.compile(
    rb"\n(?:-- Host: .*Database: (?P<database>\S+)(?=\s)|(?:\xef\xbb\xbf)?[ \t]*+(?=(?i:create table)))"
)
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
    """`kind` is its name in MediaWiki, and `name` that in the file. `charsets` are as in a `Definition`."""

    kind: str
    name: str
    columns: list[str]
    charsets: dict[str, str]
    source: Source
    database: str | None

    def require(self, *columns: str) -> None:
        if missing := [each for each in columns if each not in self.columns]:
            raise InputError(
                f"{self.source.name}: this schema of the table {self.kind} is not known. It lacks {missing[0]}, "
                f"and has {', '.join(self.columns)}. If the dump is newer than this release of wikigraph, upgrade."
            )

    def refuse_repeats(self, repeats: int) -> None:
        """`repeats` counts the rows whose id, which is the table's key, an earlier row has."""
        if repeats:
            raise InputError(
                f"{self.source.name} has two rows of {self.kind} with one id ({KNOWN[self.kind]}), which no database "
                "allows. It is damaged, or two dumps were joined; fetch it again."
            )

    def read(
        self, engine: Engine, wanted: dict[str, int], convert: Callable[[Iterator[SqlRows]], Iterable[Any]]
    ) -> RDD:
        """One partition: the records that `convert` makes of the rows, and then an Ending."""
        self.require(*wanted)
        new_reader = partial(TableReader, self.source.name, self.name, self.columns, wanted)
        charsets = {column: charset for column, charset in self.charsets.items() if wanted.get(column) == TITLE}
        read = partial(_records, self.kind, new_reader, charsets, convert)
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
    charsets: dict[str, str],
    convert: Callable[[Iterator[SqlRows]], Iterable[Any]],
    name: str,
    pieces: Iterable[bytes],
) -> Iterator[Any]:
    reader = new_reader()
    blocks = reader.read(pieces)
    for column, charset in charsets.items():
        blocks = checked_titles(name, column, charset, blocks)
    yield from convert(blocks)
    yield Ending(kind, name, reader.rows, reader.is_cut, reader.completed)


def _pieces(source: Source) -> Iterator[bytes]:
    """A gzip stream cannot be split, so a thread unpacks it a little ahead of its reader."""
    with (
        reading(source.name),
        source.open_raw() as raw,
        source.decoded(raw) as content,
        ThreadPoolExecutor(1) as thread,
    ):
        pieces = _inflated(raw) if source.compression == ".gz" else iter(partial(content.read, _PIECE_BYTES), b"")
        ahead = deque(thread.submit(next, pieces, None) for _ in range(_PIECES_AHEAD))
        while (piece := ahead.popleft().result()) is not None:
            ahead.append(thread.submit(next, pieces, None))
            yield piece


def _inflated(raw: BinaryIO) -> Iterator[bytes]:
    """A file class would lose the last piece before a cut."""
    member = gzip_inflater()
    while data := raw.read(_PIECE_BYTES // 4):
        while True:
            if member.eof:
                if not (data := data.lstrip(b"\0")):
                    break
                member = gzip_inflater()
            yield (piece := member.decompress(data, _PIECE_BYTES))
            data = member.unused_data if member.eof else member.unconsumed_tail
            if not data and len(piece) < _PIECE_BYTES:
                break
    if not member.eof:
        raise EOFError


def find_tables(engine: Engine, names: list[str], *, allow_truncated: bool) -> dict[str, SqlTable]:
    tables: dict[str, SqlTable] = {}
    for name in names:
        # One file alone must have all the tables, unless it is page_props.
        is_all = len(names) == 1 and "page_props" not in name
        for table in _tables_in(Source.input_of(engine, name), is_all=is_all, allow_truncated=allow_truncated):
            _refuse_strangers([*tables.values(), table])
            if table.kind in KNOWN and (first := tables.get(table.kind)):
                where = f"{name} holds" if first.source.name == name else f"{first.source.name} and {name} both hold"
                raise InputError(
                    f"{where} the table {table.kind}{' twice' * (first.source.name == name)}. Give it once."
                )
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
            raise _ends_early(name)
        log.warning("%s ends early; the rows before the cut are kept", name)
        gaps.append(f"{os.path.basename(name)} ends early")
    # Where the names have the run's date, that has been compared, and a table may have been dumped again later.
    dated = sorted(
        (each.completed, f"{each.table} in {each.name}")
        for each in endings
        if each.completed and not run_of(each.name)[1]
    )
    if dated and (date.fromisoformat(dated[-1][0]) - date.fromisoformat(dated[0][0])).days > _DAYS_OF_A_RUN:
        raise _not_one_run("dates", *((name, day) for day, name in (dated[0], dated[-1])))
    return gaps


def _tables_in(source: Source, *, is_all: bool, allow_truncated: bool) -> Iterator[SqlTable]:
    """A file that is named after its first table is taken to have no other. Any other is searched to its end."""
    head = source.head(_HEAD_BYTES)
    refuse_other_databases(source.name, head)
    if source.ends_in_zeros() and not source.compression:
        raise TruncatedInputError(f"{source.name} ends in zeros, as a download does that is not yet whole.")
    if b"\0" in head[:4] or (b"\r" in head and b"\n" not in head):
        raise InputError(
            f"{source.name} has been saved again as UTF-16 or with CR line ends, which spoils the binary strings "
            "of an SQL dump. Give the file as it was dumped."
        )
    created = list(_created([head]))
    is_alone = created and re.search(rf"(\A|[-/\\]){re.escape(created[0][0].name)}\.sql[.\w]*\Z", source.name)
    if (is_all or not is_alone) and not source.pipe and not source.distributed:
        created = []
        try:
            for each in _created(_pieces(source)):  # Those before a cut are kept.
                created.append(each)
        except EOFError:
            if not allow_truncated:
                raise _ends_early(source.name) from None
    if not created:
        if b"<html" in head[:999].lower():
            raise InputError(f"{source.name} is an HTML page: probably what a failed download saved. Fetch it again.")
        raise InputError(f"{source.name} has no CREATE TABLE: it is cut, or not a dump that mysqldump wrote.")
    for (name, columns, charsets), database in created:
        kinds = (kind for kind, first in KNOWN.items() if name.endswith(kind) and first in columns)
        yield SqlTable(next(kinds, name), name, columns, charsets, source, database)


def _created(pieces: Iterable[bytes]) -> Iterator[tuple[Definition, str | None]]:
    """Each table's definition, and the database that the last header before it names."""
    text, database = b"\n", None
    for piece in pieces:
        text, done = text + piece, 0
        for start in _STARTS.finditer(text):
            if start["database"]:
                database, done = start["database"].decode("latin-1"), start.end()
            elif found := CREATE.match(text, start.end(), start.end() + _HEAD_BYTES):
                yield definition_of(found), database
                done = found.end()
        text = text[max(done, len(text) - _HEAD_BYTES) :]


def _ends_early(name: str) -> TruncatedInputError:
    return TruncatedInputError(
        f"{name} ends early. If it is still downloading, wait; otherwise fetch it again. "
        "`allow_truncated=True` keeps the rows before the cut."
    )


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
    refuse_two("wikis", [(f"{each.kind} in {each.source.name}", each.database) for each in tables])


def refuse_two(what: str, said: list[tuple[str, str | None]]) -> None:
    if len(different := {value: name for name, value in said if value}) > 1:
        raise _not_one_run(what, *((name, value) for value, name in list(different.items())[:2]))


def _not_one_run(what: str, *both: tuple[str, str]) -> InputError:
    which = " and ".join(f"{name} is of {value}" for name, value in both)
    return InputError(f"the files are of different {what}: {which}. Ids agree only within one run of one wiki.")
