"""Hands a table to DuckDB. This is the one module that builds on DuckDB's private classes.

Of the objects that DuckDB takes in public, only a table in memory tells how many rows it has. DuckDB takes any other
for one row, and may then build the hash table of a join from all links. The classes behind those objects can tell it.
"""

from collections.abc import Iterator, Sequence, Set

import pyarrow as pa
from duckdb._sources import ArrowScanSource
from duckdb._sources.nodes import Binary, Col, In, Lit, Node

from wikigraph.query.database.scans import Scan, SqlTable
from wikigraph.store.store import Store


class TableSource(ArrowScanSource):
    """Gives DuckDB a new stream for each scan. DuckDB keeps only the text of an error, so `failures` gets the error."""

    schema_is_stable = True

    def __init__(self, table: SqlTable, store: Store, failures: list[Exception]) -> None:
        super().__init__(table)
        self._table = table
        self._store = store
        self._failures = failures

    def __arrow_c_schema__(self) -> object:
        return self._table.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """DuckDB takes only an object that has this method, although it then calls `stream`."""
        stream, _has_only_those_columns = self.stream(None, [])
        return stream

    def rows(self) -> int:
        return self._table.rows

    def accepts(self, predicate: Node) -> bool:
        """Whether `stream` will apply this test. DuckDB applies all the others."""
        test = _test_for_titles(predicate)
        return test is not None and test[0] in self._table.key_columns

    def stream(self, columns: Sequence[int] | None, filters: Sequence[Node]) -> tuple[object, bool]:
        schema = self._table.schema
        if columns is not None:
            schema = pa.schema(map(schema.field, columns))
        keys: dict[str, Set[str]] = {}
        for predicate in filters:
            test = _test_for_titles(predicate)
            assert test
            column, titles = test
            keys[column] = keys.get(column, titles) & titles
        batches = self._batches(Scan(schema.names, keys), schema)
        return pa.RecordBatchReader.from_batches(schema, batches).__arrow_c_stream__(), True

    def _batches(self, scan: Scan, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        try:
            with self._store.reading():
                for columns in self._table.batches(scan):
                    yield pa.RecordBatch.from_arrays(columns, schema=schema)
        except Exception as error:
            self._failures.append(error)
            raise


def _test_for_titles(predicate: Node) -> tuple[str, Set[str]] | None:
    """The column and the titles, if the predicate says no more than that the column has one of some titles."""
    match predicate:
        case Binary(op="=", left=Col(parts=(column,)), right=Lit(value=str(title))):
            return column, {title}
        case In(operand=Col(parts=(column,)), values=values):
            return column, {each.value for each in values if isinstance(each, Lit) and isinstance(each.value, str)}
    return None
