"""Says what there is, to a query that names what there is not."""

import logging
import re

import duckdb

from wikigraph.errors import InputError, UsageError, WikigraphError
from wikigraph.query.categories import warn_if_no_categories, warn_if_no_subcategories
from wikigraph.query.database.connecting import Database
from wikigraph.query.database.tokens import words_of
from wikigraph.query.page_columns import require_values, way_to_get
from wikigraph.store.mention_files import has_mentions, way_to_get_mentions
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

# DuckDB seeks a near match among its own tables too, and offers such as pg_enum.
_GUESS_AT_A_SYSTEM_TABLE = re.compile(r'\nDid you mean "(pg_|sqlite_|duckdb_|pragma_|information_schema).*')
# An error that arises once rows are flowing reaches Python through Arrow, which keeps its text and not its class.
_OUT_OF_MEMORY = "Out of Memory Error"


def warn_of_empty_columns(database: Database, query: str) -> None:
    """A test of a column that is all null keeps no row, and DuckDB would not say why."""
    words = set(words_of(query))
    if "pages" not in words:
        return
    for store in database.stores.values():
        for column in store.pages.schema.names:
            if column.lower() in words and column != "title":  # Every page has a title, and all would be read.
                try:
                    require_values(store, column)
                except UsageError as error:
                    log.warning("%s", error)


def warn_of_empty_tables(store: Store, query: str) -> None:
    words = set(words_of(query))
    if "categories" in words and "pages" not in words:  # With `pages`, the warning on that column says the same.
        warn_if_no_categories(store)
    if "subcategories" in words:
        warn_if_no_subcategories(store)


def explained(error: Exception, database: Database, query: str) -> WikigraphError:
    """DuckDB's error as one of ours: a UsageError for wrong syntax, names or types, and else an InputError."""
    message = _GUESS_AT_A_SYSTEM_TABLE.sub("", str(error)).rstrip()
    if isinstance(error, duckdb.ParserException):
        return UsageError(message)
    if isinstance(error, duckdb.CatalogException):
        tables = _described(database, list(database.columns))
        return UsageError("\n".join([message, "The tables are:", *tables, *_on_mentions(database, query)]))
    if isinstance(error, duckdb.BinderException):
        return UsageError("\n".join([message, *_on_columns(message, database, query)]))
    if message.startswith(_OUT_OF_MEMORY):
        cause, _, _duckdbs_advice = message.partition("\n")
        return InputError(
            f"{cause}\nRaise `memory=`, or lower `workers=`. If the disk is full, give another `scratch=`."
        )
    return InputError(message)


def _on_mentions(database: Database, query: str) -> list[str]:
    if not {"suggestions", "anchors"} & set(words_of(query)):
        return []
    lacking = [store for store in database.stores.values() if not has_mentions(store)]
    return [f"{store.name} has no suggestions or anchors. {way_to_get_mentions(store)}" for store in lacking]


def _on_columns(message: str, database: Database, query: str) -> list[str]:
    """Lines on the columns of the query's tables, and on how to get one that they lack."""
    words = words_of(query)
    cause, _, _place = message.partition("\n")
    lines = []
    if tables := [table for table in database.columns if set(table.lower().split(".")) <= set(words)]:
        lines += ["The columns are:", *_described(database, tables)]
    for name in re.findall(r'"([^"]+)"', cause):
        lacking = [store for store in database.stores.values() if name.lower() not in store.pages.schema.names]
        for store in lacking:
            if name.lower() == "disambiguation":
                store.require_format_2("which pages are disambiguation pages")
            if way := way_to_get(name.lower()):
                lines.append(f"{store.name} has no column {name}{way}.")
        if f'"{name}"' in query and name.lower() in words:
            lines.append(f'If "{name}" is meant as text, put it in single quotes. Double quotes name a column.')
    return lines


def _described(database: Database, tables: list[str]) -> list[str]:
    return [f"  {table}({', '.join(database.columns[table])})" for table in tables]
