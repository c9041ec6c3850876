"""What a table must offer for DuckDB to read it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

import pyarrow as pa


class Scan(NamedTuple):
    """One reading of a table.

    Attributes:
        columns: the columns to give, in this order.
        keys: for some of the table's `key_columns`, the only titles that a row may have there. None allows any but null.
    """

    columns: list[str]
    keys: Mapping[str, Set[str] | None]


class SqlTable(ABC):
    """A table that can be scanned any number of times, also at once. Making one reads nothing.

    Attributes:
        rows: about how many rows it has. DuckDB builds the hash table of a join from the smaller side.
        key_columns: the columns that the table tests for given titles itself, as it can do so without reading all rows.
    """

    schema: pa.Schema
    rows: int
    key_columns: tuple[str, ...] = ()

    @abstractmethod
    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        """The columns of each batch of rows."""
