"""Hands a table to DuckDB. This is the one module that builds on DuckDB's private classes.

Of the objects that DuckDB takes in public, only a table in memory tells how many rows it has. DuckDB takes any other
for one row, and may then build the hash table of a join from all links. The classes behind those objects can tell it.
"""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from duckdb._sources import ArrowScanSource
from duckdb._sources.nodes import Binary, Col, In, Lit, Node, Postfix

from wikigraph.query.database.scans import Scan, ScannedTable
from wikigraph.store.store import Store


class _TitleTest(NamedTuple):
    """The column is not null, and has one of the `titles` if any are given."""

    column: str
    titles: Set[str] | None


def relation_of(
    connection: DuckDBPyConnection, table: ScannedTable, store: Store, failures: list[Exception]
) -> DuckDBPyRelation:
    """The table of this `store` as DuckDB's. DuckDB keeps only the text of a scan's error, so `failures` gets it too.

    DuckDB expects fewer rows after a test that it applies itself, but not after one that it leaves to a source. In
    `links a join links b ... where a.source = 'X'` it could not tell the small side. So the size is told by a second
    source, which takes no tests and gives no rows.
    """
    rows = connection.from_arrow(_RowSource(table, store, failures))
    return rows.union(connection.from_arrow(_SizeSource(table)))


class _TableSource(ArrowScanSource):
    """What the two sources of a table share, which is its columns."""

    schema_is_stable = True

    def __init__(self, table: ScannedTable) -> None:
        super().__init__(table)
        self._table = table

    def __arrow_c_schema__(self) -> object:
        return self._table.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """DuckDB takes only an object that has this method, although it then calls `stream`."""
        stream, _has_only_those_columns = self.stream(None, [])
        return stream


class _SizeSource(_TableSource):
    """Claims the table's count of rows, and gives none."""

    def rows(self) -> int:
        return self._table.rows

    def stream(self, columns: Sequence[int] | None, filters: Sequence[Node]) -> tuple[object, bool]:
        return pa.RecordBatchReader.from_batches(self._table.schema, []).__arrow_c_stream__(), False


class _RowSource(_TableSource):
    """Gives DuckDB a new stream for each scan."""

    def __init__(self, table: ScannedTable, store: Store, failures: list[Exception]) -> None:
        super().__init__(table)
        self._store = store
        self._failures = failures

    def accepts(self, predicate: Node) -> bool:
        """Whether `stream` will apply this test. DuckDB applies all the others."""
        test = _as_title_test(predicate)
        return test is not None and test.column in self._table.tested_columns

    def stream(self, columns: Sequence[int] | None, filters: Sequence[Node]) -> tuple[object, bool]:
        """The rows that pass the accepted `filters`, and True to say that they have only these `columns`."""
        schema = self._table.schema
        if columns is not None:
            schema = pa.schema(map(schema.field, columns))
        tests = list(filter(None, map(_as_title_test, filters)))
        titles: dict[str, Set[str]] = {}
        for test in tests:
            if test.titles is not None:
                titles[test.column] = titles.get(test.column, test.titles) & test.titles
        scan = Scan(schema.names, titles, not_null={test.column for test in tests})
        return pa.RecordBatchReader.from_batches(schema, self._batches(scan, schema)).__arrow_c_stream__(), True

    def _batches(self, scan: Scan, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        try:
            with self._store.reading():
                for columns in self._table.batches(scan):
                    yield pa.RecordBatch.from_arrays(columns, schema=schema)
        except Exception as error:
            self._failures.append(error)
            raise


def _as_title_test(predicate: Node) -> _TitleTest | None:
    """None for a predicate of any other kind."""
    match predicate:
        case Postfix(op="IS NOT NULL", operand=Col(parts=(column,))):
            return _TitleTest(column, None)
        case Binary(op="=", left=Col(parts=(column,)), right=Lit(value=str(title))):
            return _TitleTest(column, {title})
        case In(operand=Col(parts=(column,)), values=values):
            titles = [each.value for each in values if isinstance(each, Lit) and isinstance(each.value, str)]
            return _TitleTest(column, set(titles)) if len(titles) == len(values) else None
    return None
