"""Runs a query, and gives its rows in batches."""

import pyarrow as pa

from wikigraph.query.database.connecting import connect
from wikigraph.store.store import Store


def answer(store: Store, query: str) -> pa.RecordBatchReader:
    return connect(store).sql(query).to_arrow_reader()
