"""Makes a connection to DuckDB that has the tables of an index, and bounds its memory."""

import logging
from dataclasses import dataclass, field
from typing import Any

import duckdb

from minispark import Scratch, ScratchError, parse_size, usable_cores
from wikigraph.options import QueryOptions
from wikigraph.query.database.sources import relation_of
from wikigraph.query.database.tables import tables_of
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

# DuckDB's own name for the schema of a table that is named without one.
_MAIN_SCHEMA = "main"
# The rest is for what DuckDB does not count: its allocator's slack, the batches on their way, and Python.
_DUCKDBS_SHARE_OF_MEMORY = 0.6
# With less, a join that spills has no room for each thread's buffers.
_MEMORY_PER_WORKER = 128 << 20


@dataclass
class Database:
    """An open connection, and what is known of its tables.

    Attributes:
        stores: each index, by the prefix of its tables' names: "" for the first, and such as "de." for another.
        columns: the names of each table's columns, by the table's name with that prefix.
        failures: the errors that scans of the tables have raised.
    """

    connection: duckdb.DuckDBPyConnection
    stores: dict[str, Store] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)
    failures: list[Exception] = field(default_factory=list)

    def add_index(self, store: Store, schema: str) -> None:
        """Make a view of each table. Unlike a registered object, a view is also seen by `connection.cursor()`."""
        prefix = "" if schema == _MAIN_SCHEMA else f"{schema}."
        self.stores[prefix] = store
        self.connection.execute(f'create schema if not exists "{schema}"; use "{schema}"')
        for name, table in tables_of(store).items():
            relation_of(self.connection, table, store, self.failures).create_view(name)
            self.columns[prefix + name] = table.schema.names
        self.connection.execute(f"use {_MAIN_SCHEMA}")


def connect(store: Store, options: QueryOptions) -> duckdb.DuckDBPyConnection:
    return open_database(store, options).connection


def open_database(store: Store, options: QueryOptions) -> Database:
    """The connection holds the mapped files, so it goes on working without the `store`'s owner."""
    database = Database(duckdb.connect(config=_settings(options)))
    database.add_index(store, _MAIN_SCHEMA)
    for name, path in (options.with_ or {}).items():
        other = Store(path)
        for notice in other.hidden_columns():
            log.warning("%s: %s", name, notice)
        database.add_index(other, name)
    return database


def _settings(options: QueryOptions) -> dict[str, Any]:
    memory = parse_size(options.memory)
    workers = options.workers or max(1, min(usable_cores(), memory // _MEMORY_PER_WORKER))
    return {
        "memory_limit": f"{int(memory * _DUCKDBS_SHARE_OF_MEMORY)} bytes",
        "threads": workers,
        "temp_directory": _spill_directory(options),
        # DuckDB would fetch an extension from its own site as soon as a query names one of its functions.
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        # Texts and lists then have the same types as in the answers to other questions.
        "arrow_large_buffer_size": True,
    }


def _spill_directory(options: QueryOptions) -> str:
    """DuckDB makes this directory when it first spills, and removes it when it closes. It makes no parents."""
    directory = Scratch(options.scratch).directory
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ScratchError(error.errno, error.strerror, str(directory.parent)) from error
    return str(directory)
