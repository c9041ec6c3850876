"""The SQL tables of one wiki, and what reading them has shown."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.read.finding import WikiFiles
from wikigraph.read.siteinfo import read_site
from wikigraph.read.source import Source
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import (
    Ending,
    SqlTable,
    check_endings,
    find_tables,
    refuse_other_runs,
    refuse_two,
    required,
    run_of,
)
from wikigraph.read.sql.tokenizer import NUMBER, TITLE
from wikigraph.read.sql_wiki.blocks import link_targets
from wikigraph.wiki.site import Site

log = logging.getLogger(__name__)

# Fewer ids without a row than this prove nothing about the files.
_FEW_IDS = 20


@dataclass
class TableSet:
    engine: Engine
    # By their names in MediaWiki.
    tables: dict[str, SqlTable]
    site: Site
    allow_truncated: bool
    # These grow as tables are read.
    used: set[str] = field(default_factory=set)
    endings: list[Ending] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    @property
    def date(self) -> str | None:
        """The day on which the first of the tables was dumped, if they tell."""
        return min((ending.completed for ending in self.endings if ending.completed), default=None)

    def required(self, name: str, why: str = "") -> SqlTable:
        return required(self.tables, name, why)

    def read(self, name: str, columns: dict[str, int], convert: Callable[[Iterator[SqlRows]], Iterable[object]]) -> RDD:
        """The records that `convert` makes of a table's rows, and then an Ending. Hand that to `note_endings`."""
        self.used.add(name)
        return self.required(name).read(self.engine, columns, convert)

    def require_link_targets(self, needed_by: str) -> None:
        self.required("linktarget", f", and this {needed_by} names its targets by ids in it")

    def read_link_targets(self, needed_by: str) -> RDD:
        self.require_link_targets(needed_by)
        return self.read("linktarget", {"lt_id": NUMBER, "lt_namespace": NUMBER, "lt_title": TITLE}, link_targets)

    def note_endings(self, endings: Iterable[Ending]) -> None:
        """Check that more tables are whole, and of the same date as those before."""
        # A cut in an earlier table has been reported already.
        earlier = [ending._replace(is_cut=False) for ending in self.endings]
        self.endings = [*earlier, *endings]
        self.gaps += check_endings(self.endings, allow_truncated=self.allow_truncated)

    def refuse_mostly_dangling(self, name: str, dangling: int, rows: int) -> None:
        """A row *dangles* if no other table has its id. Tables are dumped hours apart, so a few rows always do."""
        if dangling > max(_FEW_IDS, rows // 2) and not self.gaps:
            raise InputError(
                f"{dangling:,} of the {rows:,} rows of {self.tables[name].source.name} have ids that the other "
                "tables lack, so the files are of different wikis or dates. Take them all from one run."
            )

    def note_dangling(self, name: str, dangling: int, rows: int) -> None:
        self.refuse_mostly_dangling(name, dangling, rows)
        if dangling:
            log.info("rows of %s that have an id that no other table has, and are left out: %s", name, f"{dangling:,}")


def open_tables(engine: Engine, files: WikiFiles, *, allow_truncated: bool) -> TableSet:
    """Finds the tables in the files, and checks that they are of one wiki and one run."""
    refuse_other_runs(files.tables + files.site_info)
    tables = find_tables(engine, files.tables, allow_truncated=allow_truncated)
    database = _database_of(list(tables.values()))
    site_info = None
    if files.site_info:
        site_info = Source.input_of(engine, files.site_info[0])
        refuse_two("wikis", [(site_info.name, wiki_in_name(site_info)), ("the SQL", database)])
    return TableSet(engine, tables, read_site(site_info, database), allow_truncated)


def wiki_in_name(source: Source) -> str | None:
    wiki, _ = run_of(source.name)
    return wiki


def _database_of(tables: list[SqlTable]) -> str | None:
    """As the files' names have it, or else their headers."""
    candidates = [wiki_in_name(table.source) for table in tables] + [table.database for table in tables]
    return next(filter(None, candidates), None)
