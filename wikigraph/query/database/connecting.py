"""Makes a connection to DuckDB that has the tables of an index."""

import duckdb

from wikigraph.query.database.sources import TableSource
from wikigraph.query.database.tables import tables_of
from wikigraph.store.store import Store


def connect(store: Store) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False})
    for name, table in tables_of(store).items():
        connection.from_arrow(TableSource(table, store, [])).create_view(name)
    return connection
