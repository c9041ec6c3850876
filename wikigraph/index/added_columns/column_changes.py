"""What `attach`, `measure` and `map` report, which is a row for each column; and the change that they may not make."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array, table_of, text_array
from wikigraph.errors import UsageError, quoted
from wikigraph.store.column_files import TYPE_NAMES
from wikigraph.store.store import Store

Change = Literal["added", "replaced", "removed"]


class ColumnChange(NamedTuple):
    """`pages` counts the pages that have a value in the column after the change."""

    column: str
    type: pa.DataType
    change: Change
    pages: int


def computed_change(store: Store, name: str, values: pa.Array) -> ColumnChange:
    """What it means to write this column to an index that does not show it yet."""
    change: Change = "replaced" if store.column_files.find(name) else "added"
    return ColumnChange(name, values.type, change, len(values) - values.null_count)


def changes_as_table(changes: list[ColumnChange]) -> pa.Table:
    return table_of(
        column=text_array([each.column for each in changes]),
        type=text_array([TYPE_NAMES[each.type] for each in changes]),
        change=text_array([each.change for each in changes]),
        pages=number_array(np.array([each.pages for each in changes], np.int64)),
    )


def refuse_to_replace_attached_columns(store: Store, job: str, names: Iterable[str]) -> None:
    """A computed column can be made again, but a user's own would be lost."""
    earlier = filter(None, map(store.column_files.find, names))
    attached = [file.name for file in earlier if file.column.is_attached]
    if attached:
        raise UsageError(
            f"{job} would replace your attached {columns_in_words(attached)}. Take each off with "
            "`attach --remove NAME`, and attach it again with `--rename NAME=OTHER`"
        )


def columns_in_words(names: list[str]) -> str:
    """As in "column 'x'", or "columns 'x', 'y'"."""
    noun = "column" if len(names) == 1 else "columns"
    return f"{noun} {', '.join(map(quoted, names))}"
