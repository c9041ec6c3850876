"""SQL over an index, by DuckDB. Only `sql` and `to_duckdb` import this package, and with it DuckDB.

answering      runs a query, and gives its rows in batches
connecting     makes a connection that has the tables
tables         which tables there are, and how each is read from the mapped files
scans          what such a table offers
pairs          the tables that are stored as lists of numbers, such as `links`
titles         turns those numbers into titles
sources        hands a table to DuckDB
"""

from wikigraph.query.database.answering import answer
from wikigraph.query.database.connecting import connect

__all__ = ["answer", "connect"]
