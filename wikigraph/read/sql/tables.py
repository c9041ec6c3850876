"""Finds MediaWiki's tables in some SQL files, checks that they belong together, and reads them on the engine."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import NamedTuple, TypeVar

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.read.run_names import LATEST, dated_name
from wikigraph.read.source import Source
from wikigraph.read.sql.charsets import checked_titles
from wikigraph.read.sql.definitions import CreatedTable, ends_early, tables_created
from wikigraph.read.sql.pieces import PIECE_BYTES, pieces_of
from wikigraph.read.sql.statements import SqlRows, TableReader
from wikigraph.read.sql.tokenizer import TITLE

log = logging.getLogger(__name__)

T = TypeVar("T")

# The tables that are read, each with its first column. By that column a table is known even if its name has a prefix.
KNOWN = {
    "page": "page_id",
    "redirect": "rd_from",
    "pagelinks": "pl_from",
    "linktarget": "lt_id",
    "categorylinks": "cl_from",
    "page_props": "pp_page",
    "templatelinks": "tl_from",
}
_MOST_NAMES_SHOWN = 5
# One run's tables are dumped within a day or two, and runs are more than a week apart.
_DAYS_OF_A_RUN = 7


class Ending(NamedTuple):
    """The last record that reading a table gives. `name` is the file's, and `completed` the day of its dumping."""

    table: str
    name: str
    rows: int
    is_cut: bool
    completed: str | None


class RunOfFile(NamedTuple):
    """What a file's name says of its run. Either part may be unknown."""

    wiki: str | None
    date: str | None


@dataclass(frozen=True)
class SqlTable:
    """A table in a file. `kind` is its name in MediaWiki, and `name` is its name in the file, with any prefix.

    `charsets` has the character set of each column that holds text and not bytes.
    """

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

    def read(self, engine: Engine, wanted: dict[str, int], convert: Callable[[Iterator[SqlRows]], Iterable[T]]) -> RDD:
        """One partition: the records that `convert` makes of the rows, and then an Ending.

        `wanted` has the columns to read, each with the tokenizer's NUMBER, TEXT or TITLE.
        """
        self.require(*wanted)
        new_reader = partial(TableReader, self.source.name, self.name, self.columns, wanted)
        charsets = {column: charset for column, charset in self.charsets.items() if wanted.get(column) == TITLE}
        read = partial(_records, self.kind, new_reader, charsets, convert)
        if files := self.source.distributed:
            if self.source.compression != ".gz":
                raise InputError(
                    f"{self.source.name}: at a URL, an SQL table must be packed with gzip, as Wikimedia's are."
                )
            pieces = files.text_pieces(self.source.path, "\n", PIECE_BYTES)
            return pieces.mapPartitions(partial(read, self.source.name))
        return engine.read([self.source], lambda source: read(source.name, pieces_of(source)))


def _records(
    kind: str,
    new_reader: Callable[[], TableReader],
    charsets: dict[str, str],
    convert: Callable[[Iterator[SqlRows]], Iterable[T]],
    name: str,
    pieces: Iterable[bytes],
) -> Iterator[T | Ending]:
    reader = new_reader()
    blocks = reader.read(pieces)
    for column, charset in charsets.items():
        blocks = checked_titles(name, column, charset, blocks)
    yield from convert(blocks)
    yield Ending(kind, name, reader.rows, reader.is_cut, reader.completed)


def find_tables(engine: Engine, names: list[str], *, allow_truncated: bool) -> dict[str, SqlTable]:
    """The tables in some files, by their kinds. Refuses tables of different runs, and a table that is there twice."""
    tables: dict[str, SqlTable] = {}
    for name in names:
        source = Source.input_of(engine, name)
        # One file alone must have all the tables, unless it is page_props.
        has_all_tables = len(names) == 1 and "page_props" not in name
        for created in tables_created(source, has_all_tables=has_all_tables, allow_truncated=allow_truncated):
            table = _table_of(created, source)
            _refuse_tables_of_two_runs([*tables.values(), table])
            if table.kind in KNOWN and table.kind in tables:
                raise _given_twice(tables[table.kind], name)
            tables[table.kind] = table
    return tables


def _table_of(created: CreatedTable, source: Source) -> SqlTable:
    name, columns, charsets = created.definition
    kinds = (kind for kind, first_column in KNOWN.items() if name.endswith(kind) and first_column in columns)
    return SqlTable(next(kinds, name), name, columns, charsets, source, created.database)


def _given_twice(first: SqlTable, second_file: str) -> InputError:
    if first.source.name == second_file:
        return InputError(f"{second_file} holds the table {first.kind} twice. Give it once.")
    return InputError(f"{first.source.name} and {second_file} both hold the table {first.kind}. Give it once.")


def say_unused(tables: dict[str, SqlTable], used: Iterable[str]) -> None:
    unused = sorted(set(tables) - set(used))
    if not unused:
        return
    shown = ", ".join(unused[:_MOST_NAMES_SHOWN])
    if len(unused) > _MOST_NAMES_SHOWN:
        shown += f" and {len(unused) - _MOST_NAMES_SHOWN} more"
    log.info("not needed, and not read: the SQL of %s", shown)


def required(tables: dict[str, SqlTable], kind: str, why: str = "") -> SqlTable:
    """The table of that kind. If it is missing, the error has `why` after the word "missing"."""
    if kind not in tables:
        file = f"{_start_of_file_names(tables.values())}-{kind}.sql.gz"
        raise InputError(f"the table {kind} is missing{why}. Add {file}, of the same run as the others.")
    return tables[kind]


def _start_of_file_names(tables: Iterable[SqlTable]) -> str:
    for table in tables:
        name = dated_name(table.source.name)
        if name and name.is_classic:
            return str(name.run)
    return "WIKI-DATE"


def check_endings(endings: Iterable[Ending], *, allow_truncated: bool) -> list[str]:
    """Refuse tables that are cut, or were dumped far apart. With `allow_truncated`, return a sentence for each cut."""
    endings = list(endings)
    gaps = []
    cut_files = dict.fromkeys(each.name for each in endings if each.is_cut)
    for name in cut_files:
        if not allow_truncated:
            raise ends_early(name)
        log.warning("%s ends early; the rows before the cut are kept", name)
        gaps.append(f"{os.path.basename(name)} ends early")
    _refuse_distant_days(endings)
    return gaps


def _refuse_distant_days(endings: list[Ending]) -> None:
    """A file with its run's date in its name is left out: that date is checked, and a table may be dumped again."""
    days = [
        (each.completed, f"{each.table} in {each.name}")
        for each in endings
        if each.completed and not run_of(each.name).date
    ]
    if not days:
        return
    first_day, first_table = min(days)
    last_day, last_table = max(days)
    if (date.fromisoformat(last_day) - date.fromisoformat(first_day)).days > _DAYS_OF_A_RUN:
        refuse_two("dates", [(first_table, first_day), (last_table, last_day)])


def run_of(path: str) -> RunOfFile:
    """Only a name in Wikimedia's form is believed, since the wiki in it is taken for the name of the database."""
    name = dated_name(path)
    if not name or not name.is_classic:
        return RunOfFile(None, None)
    return RunOfFile(name.wiki, None if name.date == LATEST else name.date)


def refuse_other_runs(names: Iterable[str]) -> None:
    """Refuse files whose names have different wikis or dates."""
    runs = [(name, run_of(name)) for name in names]
    refuse_two("wikis", [(name, run.wiki) for name, run in runs])
    refuse_two("dates", [(name, run.date) for name, run in runs])


def _refuse_tables_of_two_runs(tables: list[SqlTable]) -> None:
    refuse_other_runs(each.source.name for each in tables)
    refuse_two("wikis", [(f"{each.kind} in {each.source.name}", each.database) for each in tables])


def refuse_two(what: str, said: list[tuple[str, str | None]]) -> None:
    """Refuse files that disagree. `what` is "wikis" or "dates", and `said` pairs each file with its value, if known."""
    name_by_value = {value: name for name, value in said if value}
    if len(name_by_value) > 1:
        first_two = list(name_by_value.items())[:2]
        which = " and ".join(f"{name} is of {value}" for value, name in first_two)
        raise InputError(f"the files are of different {what}: {which}. Ids agree only within one run of one wiki.")
