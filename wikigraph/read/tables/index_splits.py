"""The ranks of an index, where a table of ranks is wanted."""

from collections.abc import Iterator
from dataclasses import dataclass

from wikigraph.read.tables.arrow_rows import ROW_BYTES, ArrowRows, rows_in
from wikigraph.store.store import Store


@dataclass(frozen=True)
class IndexSplit:
    """Some rows of an index's table of pages. `size` is about the bytes that they would have as text."""

    path: str
    rows: range
    size: int

    def read(self, block_bytes: int) -> Iterator[ArrowRows]:
        store = Store(self.path)
        with store.reading():
            batches = store.pages.take(self.rows, ["title", "rank"]).to_batches()
        return (ArrowRows(self.path, batch, self.rows.start) for batch in batches)


def plan_index_splits(path: str, block_bytes: int) -> list[IndexSplit]:
    page_count = len(Store(path).pages)
    step = rows_in(block_bytes)
    return [
        IndexSplit(path, range(start, min(start + step, page_count)), step * ROW_BYTES)
        for start in range(0, page_count, step)
    ]
