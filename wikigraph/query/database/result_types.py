"""Turns the types of a result into those that Arrow and the printers take. DuckDB itself spells the values."""

from enum import Enum

import pyarrow as pa
from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from wikigraph.write.column_kinds import distinct_names

_INTEGERS = {"tinyint", "smallint", "integer", "bigint", "hugeint", "utinyint", "usmallint", "uinteger", "ubigint"}
_PRINTED_AS_THEY_ARE = {*_INTEGERS, "float", "double", "decimal", "boolean", "varchar"}
# Parquet has no struct without fields.
_EMPTY_STRUCT = "empty struct"
# Arrow would get these as another number, without their zone, or as DuckDB's inner bytes.
_LOST_IN_ARROW = {_EMPTY_STRUCT, "uhugeint", "bignum", "time with time zone", "bit", "geometry", "variant"}
_NESTED = {"list", "array", "struct", "tuple", "map", "union"}
# As JSON, a number of any size stays a number.
_BEST_AS_JSON = {*_NESTED, "variant", "uhugeint", "bignum"}


class _Conversion(Enum):
    """Each value is an expression, to be filled in with a column."""

    NONE = "{}"
    TEXT = "{}::varchar"
    JSON = "to_json({})"
    # DuckDB writes NaN and Infinity, which JSON lacks. They must become null, except inside a string. JSON cannot hold
    # the character chr(1), which is shown here as §. So the three steps turn ["NaN",NaN] into ["NaN"§,§], then into
    # ["NaN",§], and then into ["NaN",null].
    JSON_WITH_FLOATS = r"""
        to_json({})
        .regexp_replace('("(?:[^"\\]|\\.)*")|NaN|-?Infinity', '\1' || chr(1), 'g')
        .replace('"' || chr(1), '"')
        .replace(chr(1), 'null')
    """


class ResultTypes:
    """Converts the columns that Arrow cannot hold, or with `as_text` all but numbers, flags and (lists of) texts."""

    def __init__(self, result: DuckDBPyRelation, *, as_text: bool) -> None:
        self._names = result.columns
        self._conversions = [_conversion(kind, as_text=as_text) for kind in result.types]
        columns = [each.value.format(f"#{number}") for number, each in enumerate(self._conversions, start=1)]
        self.converted = result.project(", ".join(columns))

    def schema(self, converted: pa.Schema) -> pa.Schema:
        """The schema of `converted` in Arrow, with the query's own names again, and with JSON marked as such."""
        kinds = [
            pa.json_(kind) if conversion in (_Conversion.JSON, _Conversion.JSON_WITH_FLOATS) else kind
            for kind, conversion in zip(converted.types, self._conversions, strict=True)
        ]
        return pa.schema(zip(distinct_names(self._names), kinds, strict=True))


def _conversion(kind: DuckDBPyType, *, as_text: bool) -> _Conversion:
    if as_text and str(kind) == "JSON":
        return _Conversion.JSON
    is_fit = _prints_as_it_is(kind) if as_text else not _kinds_in(kind) & _LOST_IN_ARROW
    if is_fit:
        return _Conversion.NONE
    if kind.id not in _BEST_AS_JSON:
        return _Conversion.TEXT
    return _Conversion.JSON_WITH_FLOATS if _kinds_in(kind) & {"float", "double", "variant"} else _Conversion.JSON


def _prints_as_it_is(kind: DuckDBPyType) -> bool:
    return kind.id in _PRINTED_AS_THEY_ARE or str(kind) == "VARCHAR[]"


def _kinds_in(kind: DuckDBPyType) -> set[str]:
    """The names of the types that a type is made of, at any depth."""
    if kind.id not in _NESTED:
        return {kind.id}
    parts = [child for _name, child in kind.children if isinstance(child, DuckDBPyType)]  # An array also has its size.
    return {name for part in parts for name in _kinds_in(part)} or {_EMPTY_STRUCT}
