"""The two tables of redirects, the working and the broken ones, as one stream of rows."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array
from wikigraph.store.tables import MappedTable

SCHEMA = pa.schema([("title", pa.large_string()), ("target", pa.large_string()), ("page", pa.int32())])


def redirect_batches(working: MappedTable, broken: MappedTable, page_count: int) -> Iterator[pa.RecordBatch]:
    """The batches have the SCHEMA, and their texts stay in the mapped files."""
    for batch, pages in enumerate(working.numbers("page").pieces()):
        if pages.min() < 0 or pages.max() >= page_count:
            raise ValueError("a redirect leads to a row that does not exist")
        yield _with_pages(working, batch, number_array(pages))
    for batch, start in enumerate(range(0, len(broken), broken.batch_rows)):
        rows = min(broken.batch_rows, len(broken) - start)
        nulls = number_array(np.zeros(rows, np.int32), is_valid=np.zeros(rows, np.bool_))
        yield _with_pages(broken, batch, nulls)


def _with_pages(table: MappedTable, batch: int, pages: pa.Array) -> pa.RecordBatch:
    columns = [table.column(batch, "title"), table.column(batch, "target"), pages]
    return pa.RecordBatch.from_arrays(columns, schema=SCHEMA)
