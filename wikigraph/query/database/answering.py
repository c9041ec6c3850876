"""Runs a query, and gives its rows in batches."""

import logging
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import TypeAlias, TypeVar

import duckdb
import pyarrow as pa

from wikigraph.errors import UsageError
from wikigraph.options import QueryOptions
from wikigraph.query.database.advice import explained, warn_of_empty_columns, warn_of_empty_tables
from wikigraph.query.database.connecting import Database, open_database
from wikigraph.query.database.result_types import ResultTypes
from wikigraph.query.database.tokens import without_ending, words_of
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

T = TypeVar("T")
# The values of `?` in their order, or of `$name` by their names.
Parameters: TypeAlias = Sequence[object] | Mapping[str, object] | None

_ROWS_IN_A_BATCH = 1 << 16
_SECONDS_BETWEEN_LOOKS = 0.1
_FETCHING_EXTENSIONS = ["install"], ["force", "install"], ["update", "extensions"]


def answer(
    store: Store, query: str, options: QueryOptions, *, params: Parameters, limit: int | None, as_text: bool
) -> pa.RecordBatchReader:
    """Run each statement of the `query`, and give at most `limit` rows of the last, which takes the `params`.

    `as_text` is as for `ResultTypes`. DuckDB is closed once the reader has been read to its end, or is dropped.
    """
    query = _checked(query)
    if isinstance(params, str):
        raise UsageError(f"`params=` must be a list or a dict, not {params!r}")
    database = open_database(store, options)
    running = _RunningQuery(database, query)
    with ExitStack() as on_failure:
        on_failure.callback(database.connection.close)
        warn_of_empty_columns(database, query)
        warn_of_empty_tables(store, query)
        result = running.step(lambda: _last_result(database.connection, query, params))
        types = running.step(lambda: ResultTypes(_limited(result, limit), as_text=as_text))
        reader = running.step(lambda: types.converted.to_arrow_reader(_ROWS_IN_A_BATCH))
        on_failure.pop_all()
    schema = types.schema(reader.schema)
    return pa.RecordBatchReader.from_batches(schema, running.batches(reader, schema))


def _checked(query: str) -> str:
    if not isinstance(query, str):
        raise UsageError(f"the query must be text, not {query!r}")
    try:
        query.encode()
    except UnicodeEncodeError as error:
        raise UsageError(f"the query is not UTF-8, at its character {error.start + 1}") from error
    if "\0" in query:
        raise UsageError("the query holds a NUL character; write it as chr(0)")
    return query.removeprefix("\N{BYTE ORDER MARK}")


def _last_result(connection: duckdb.DuckDBPyConnection, query: str, params: Parameters) -> duckdb.DuckDBPyRelation:
    # DuckDB would draw on standard output, and take the name of a variable in this module for a table's.
    connection.execute("set enable_progress_bar = false; set python_enable_replacements = false")
    statements = connection.extract_statements(query)
    if not statements:
        raise UsageError("the query is empty. Try `select * from pages`, or `show tables`")
    for statement in statements:
        words = words_of(statement.query)
        if any(words[: len(start)] == start for start in _FETCHING_EXTENSIONS):
            raise UsageError("a query fetches no extension. Install it with DuckDB itself; `load NAME` then loads it")
    *earlier, last = statements
    for number, statement in enumerate(earlier, start=1):
        if statement.type == duckdb.StatementType.SELECT:
            log.warning("only the last statement gives rows, so those of statement %d are not shown", number)
        connection.execute(statement).complete()
    result = connection.sql(without_ending(last.query), params=params)
    if result.columns == ["explain_key", "explain_value"]:  # A plan is a drawing, which needs a row for each line.
        return result.project("unnest(string_split(rtrim(explain_value, chr(10)), chr(10))) as plan")
    return result


def _limited(result: duckdb.DuckDBPyRelation, limit: int | None) -> duckdb.DuckDBPyRelation:
    """Given the limit, DuckDB need not sort all rows to find the first."""
    return result if limit is None else result.limit(min(limit, sys.maxsize))


class _RunningQuery:
    """Makes the calls to DuckDB for one query, so that Ctrl-C ends them and their errors are explained."""

    def __init__(self, database: Database, query: str) -> None:
        self._database = database
        self._query = query

    def batches(self, reader: pa.RecordBatchReader, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        with self._database.connection, reader:
            while (batch := self.step(lambda: next(reader, None))) is not None:
                yield pa.RecordBatch.from_arrays(batch.columns, schema=schema)

    def step(self, call: Callable[[], T]) -> T:
        """Make a call to DuckDB that may take long or fail."""
        try:
            return self._interruptibly(call)
        except (duckdb.Error, OSError, pa.ArrowException) as error:
            if self._database.failures:
                raise self._database.failures[0] from None
            raise explained(error, self._database, self._query) from error

    def _interruptibly(self, call: Callable[[], T]) -> T:
        """Python handles Ctrl-C only in its main thread, and not while that is inside DuckDB. So another one calls."""
        with ThreadPoolExecutor(1) as caller:
            outcome = caller.submit(call)
            try:
                while not outcome.done():
                    wait([outcome], _SECONDS_BETWEEN_LOOKS)  # On Windows, no signal ends a wait without a limit.
            finally:
                while not outcome.done():
                    self._database.connection.interrupt()
                    wait([outcome], _SECONDS_BETWEEN_LOOKS)
            return outcome.result()
