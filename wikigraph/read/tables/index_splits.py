"""The ranks of an index, where a table of ranks is wanted."""

from collections.abc import Iterator
from dataclasses import dataclass

from wikigraph.read.tables.arrow_rows import ArrowRows
from wikigraph.store.store import Store

_ROW_BYTES = 50


@dataclass(frozen=True)
class IndexSplit:
    path: str
    rows: range
    size: int

    def read(self, block_bytes: int) -> Iterator[ArrowRows]:
        store = Store(self.path)
        with store.reading():
            batches = store.pages.take(self.rows, ["title", "rank"]).to_batches()
        return (ArrowRows(self.path, batch, self.rows.start) for batch in batches)


def plan_index_splits(path: str, block_bytes: int) -> list[IndexSplit]:
    rows, step = range(len(Store(path).pages)), block_bytes // _ROW_BYTES + 1
    return [IndexSplit(path, rows[start : start + step], step * _ROW_BYTES) for start in rows[::step]]
