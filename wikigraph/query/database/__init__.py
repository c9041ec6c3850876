"""SQL over an index, by DuckDB. Only `sql` and `to_duckdb` import this package, and with it DuckDB.

    answering      runs a query, and gives its rows in batches
    result_types   turns the types of a result into those that Arrow and the printers take
    advice         says what there is, to a query that names what there is not
    tokens         looks at the text of a query
    connecting     makes a connection that has the tables, and bounds its memory
    sources        hands a table to DuckDB
    scans          what such a table must offer
    tables         which tables there are, and how each is read from the mapped files
    pairs          the tables that are stored as lists of numbers, such as `links`
    titles         turns those numbers into titles

To add a table, write a `ScannedTable` and list it in `tables.py`.
"""

from wikigraph.query.database.answering import answer
from wikigraph.query.database.connecting import connect

__all__ = ["answer", "connect"]
