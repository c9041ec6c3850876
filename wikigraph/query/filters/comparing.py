"""Applies conditions to the page table. As in SQL, a null meets no condition but `=null`."""

import logging
import math
import operator
import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, text_scalar
from wikigraph.errors import AS_A_NOTE, UsageError, quoted
from wikigraph.native.arrays import Array, Flags
from wikigraph.query.filters.conditions import Condition, conditions_in
from wikigraph.query.page_columns import column_names, comparable, require_values
from wikigraph.query.row_sets import ValueTest, in_any, passing
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers

log = logging.getLogger(__name__)

Value = bool | int | float | str

_NUMPY_COMPARISONS: dict[str, Callable[[Array, Value], Flags]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_ARROW_COMPARISONS = {
    "=": "equal", "!=": "not_equal", "<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal",
}  # fmt: skip
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,30}")
_ITEM = re.compile(r"[Qq]?([0-9]{1,30})")


def meeting(store: Store, rows: RowNumbers, text: str) -> Array:
    """The rows that meet any of the conditions in one value of `where`."""
    return in_any([_meeting_one(store, rows, condition) for condition in conditions_in(text)])


def _meeting_one(store: Store, rows: RowNumbers, condition: Condition) -> Array:
    (column,) = column_names(store, [condition.column])
    require_values(store, column)
    if None in condition.values and condition.operator not in ("=", "!="):
        raise UsageError(f"null is neither less nor more than a value. Write {column}=null or {column}!=null")
    values = [None if text is None else _value_for(store, column, text) for text in condition.values]
    test: ValueTest = partial(_meet, column, condition.operator, values)
    if condition.operator == "!=" and None not in values:
        _say_nulls(store, rows, column)
    return passing(store.pages, column, rows, test)


def _say_nulls(store: Store, rows: RowNumbers, column: str) -> None:
    """One may well expect `quality!=FA` to keep the pages that have no quality."""
    nulls = len(passing(store.pages, column, rows, _are_null))
    if nulls:
        message = "pages that have no %s pass neither = nor !=: %s. `not_where=` with = keeps them"
        log.warning(message, quoted(column), f"{nulls:,}", extra=AS_A_NOTE)


def _value_for(store: Store, column: str, text: str) -> Value:
    """A typed value as the type that the column is compared by."""
    kind = store.pages.schema.field(column).type
    if column == "wikidata":
        if item := _ITEM.fullmatch(text):
            return int(item[1])
        raise UsageError(f"wikidata holds items, such as Q42, and {quoted(text)} is none")
    if pa.types.is_large_string(kind):
        return text
    if pa.types.is_boolean(kind):
        if text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
        raise UsageError(f"{quoted(column)} is true or false, and never {quoted(text)}")
    number = _number(text)
    if number is not None:
        return number
    if pa.types.is_large_list(kind):
        advice = " `category=` selects the pages of a category." if column == "categories" else ""
        raise UsageError(f"{quoted(column)} is compared by its length, and {quoted(text)} is no number.{advice}")
    raise UsageError(f"{quoted(column)} holds numbers, such as 2000 or 0.5, and {quoted(text)} is none")


def _number(text: str) -> int | float | None:
    if _WHOLE_NUMBER.fullmatch(text):
        return int(text)  # A float would round a large id.
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else number


def _meet(column: str, comparison: str, values: list[Value | None], cells: pa.Array) -> Flags:
    cells = comparable(column, cells)
    outcomes = [_compared(cells, comparison, value) for value in values]
    combine = np.logical_and if comparison == "!=" else np.logical_or
    meets: Flags = combine.reduce(outcomes)
    return meets


def _compared(cells: pa.Array, comparison: str, value: Value | None) -> Flags:
    is_null = _are_null(cells)
    if value is None:
        return is_null if comparison == "=" else ~is_null
    if isinstance(value, str):
        outcomes = as_numpy(pc.call_function(_ARROW_COMPARISONS[comparison], [cells, text_scalar(value)]), np.bool_)
    else:
        # NumPy compares numbers of any two types and sizes, where Arrow would first have to cast one to the other.
        outcomes = _NUMPY_COMPARISONS[comparison](as_numpy(cells, _numpy_type(cells.type)), value)
    return outcomes & ~is_null


def _are_null(cells: pa.Array) -> Flags:
    return as_numpy(cells.is_null(), np.bool_)


def _numpy_type(kind: pa.DataType) -> type:
    return {pa.bool_(): np.bool_, pa.int32(): np.int32, pa.int64(): np.int64, pa.float64(): np.float64}[kind]
