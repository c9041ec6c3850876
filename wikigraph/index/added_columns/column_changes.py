"""What `attach` and `measure` report: a row for each column that they changed."""

from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array, table_of, text_array
from wikigraph.store.column_files import TYPE_NAMES

Change = Literal["added", "replaced", "removed"]


class ColumnChange(NamedTuple):
    """`pages` counts the pages that have a value in the column after the change."""

    column: str
    type: pa.DataType
    change: Change
    pages: int


def changes_as_table(changes: list[ColumnChange]) -> pa.Table:
    return table_of(
        column=text_array([each.column for each in changes]),
        type=text_array([TYPE_NAMES[each.type] for each in changes]),
        change=text_array([each.change for each in changes]),
        pages=number_array(np.array([each.pages for each in changes], np.int64)),
    )
