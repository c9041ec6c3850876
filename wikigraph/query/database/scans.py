"""What a table must offer for DuckDB to read it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

import pyarrow as pa


class Scan(NamedTuple):
    """One reading of a table. DuckDB does not test the rows again, so the table must give only those that pass.

    Attributes:
        columns: the columns to give, in this order.
        titles: for some of the table's `tested_columns`, the only titles that a row may have there.
        not_null: those of the `tested_columns` in which a row may not have null. All in `titles` are among them.
    """

    columns: list[str]
    titles: Mapping[str, Set[str]]
    not_null: Set[str]


class ScannedTable(ABC):
    """A table that can be scanned any number of times, also at once. Making one reads no rows.

    Attributes:
        rows: how many rows it has. DuckDB builds the hash table of a join from the smaller side.
        tested_columns: the columns that the table itself tests with `=`, `in` and `is not null`.
    """

    schema: pa.Schema
    rows: int
    tested_columns: tuple[str, ...] = ()

    @abstractmethod
    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        """The columns of each batch of rows."""
