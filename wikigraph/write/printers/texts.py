"""Turns a column of any Arrow type into text or into JSON, and works on whole arrays of text."""

import json
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.arrow import as_numpy, list_array, string_buffers, text_array, text_scalar
from wikigraph.write.column_kinds import is_list, is_number

# It stands between the items of a list in one field. No title of a wiki holds it.
LIST_SEPARATOR = "|"
_JSON_ESCAPES = {character: json.dumps(character)[1:-1] for character in ("\\", '"', *map(chr, range(32)))}
_PRINTABLE_ASCII = range(32, 127)


def as_text(column: pa.Array) -> pa.Array:
    """Each value as text. A null stays null.

    A flat list is its items with LIST_SEPARATOR between them. Any other nested value is JSON.
    """
    column = decoded(column)
    kind = column.type
    if is_list(kind) and not pa.types.is_nested(kind.value_type):
        return _join_items(column, as_text(column.flatten()).fill_null(text_scalar("")), LIST_SEPARATOR)
    if is_list(kind) or pa.types.is_struct(kind) or pa.types.is_map(kind):
        return as_json(column)
    if pa.types.is_union(kind) or pa.types.is_interval(kind) or pa.types.is_duration(kind) or _is_binary(kind):
        return text_array([_value_as_text(value) for value in column.to_pylist()])
    return column.cast(pa.large_string())


def as_json(column: pa.Array) -> pa.Array:
    """Each value as JSON. A null stays null. JSON has no NaN and no infinity, so those become null."""
    if isinstance(column.type, pa.JsonType):  # In JSON, a line break can only stand between values.
        return escaped(as_text(column), {"\n": " ", "\r": " "})
    column = decoded(column)
    kind = column.type
    if pa.types.is_map(kind):
        return as_json(column.cast(pa.list_(pa.struct([kind.key_field, kind.item_field]))))
    if is_list(kind):
        return joined("[", _join_items(column, _json_or_null(column.flatten()), ","), "]")
    if pa.types.is_struct(kind):
        objects = json_objects([field.name for field in kind], column.flatten())
        return _null_unless(column.is_valid(), objects)
    texts = as_text(column)
    if pa.types.is_floating(kind):
        return _null_unless(pc.is_finite(column), texts)
    if is_number(kind) or pa.types.is_boolean(kind):
        return texts
    return joined('"', escaped(texts, _JSON_ESCAPES), '"')


def json_objects(names: Sequence[str], columns: Sequence[pa.Array]) -> pa.Array:
    """A JSON object for each row."""
    pieces: list[pa.Array | str] = []
    for name, column in zip(names, columns, strict=True):
        pieces.append("," if pieces else "{")
        pieces.append(json.dumps(name) + ":")
        pieces.append(_json_or_null(column))
    return joined(*pieces, "}")


def decoded(column: pa.Array) -> pa.Array:
    """The values themselves, if the column holds them in a dictionary or under an extension type."""
    if pa.types.is_dictionary(column.type):
        return column.dictionary_decode()
    if isinstance(column.type, pa.UuidType):
        return text_array([None if value is None else str(value) for value in column.to_pylist()])
    if isinstance(column.type, pa.BaseExtensionType):
        return column.storage
    return column


def joined(*pieces: pa.Array | str) -> pa.Array:
    """Joins arrays of text row by row. A `str` stands in every row, and a null makes its row null."""
    arrays = (text_scalar(piece) if isinstance(piece, str) else piece for piece in pieces)
    return pc.binary_join_element_wise(*arrays, text_scalar(""))


def escaped(texts: pa.Array, escapes: dict[str, str]) -> pa.Array:
    """The texts with each of these characters replaced. Most never occur, and a search for one costs little."""
    data = bytes(end_to_end(texts))
    for character, escape in escapes.items():
        if character.encode() in data:
            texts = pc.replace_substring(texts, character, escape)
    return texts


def count_changed(before: pa.Array, after: pa.Array) -> int:
    """How many texts `escaped` has changed. It gives back the same array if it has changed none."""
    return 0 if after is before else int(pc.not_equal(before, after).true_count)


def end_to_end(texts: pa.Array) -> memoryview:
    data, _ = string_buffers(texts)
    return data.data


def _json_or_null(column: pa.Array) -> pa.Array:
    return as_json(column).fill_null(text_scalar("null"))


def _null_unless(is_kept: pa.Array, texts: pa.Array) -> pa.Array:
    return pc.if_else(is_kept, texts, pa.nulls(len(texts), texts.type))


def _join_items(lists: pa.Array, items: pa.Array, separator: str) -> pa.Array:
    """One text for each of the `lists`. `items` has the texts of all their items, end to end."""
    lengths = pc.list_value_length(lists).cast(pa.int64())
    offsets = offsets_of(as_numpy(lengths, np.int64) * as_numpy(lists.is_valid(), np.bool_))
    texts = pc.binary_join(list_array(items, offsets), text_scalar(separator))
    return _null_unless(lists.is_valid(), texts)


def _is_binary(kind: pa.DataType) -> bool:
    tests = pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary, pa.types.is_binary_view
    return any(test(kind) for test in tests)


def _value_as_text(value: object) -> str | None:
    """For the types that Arrow cannot cast to text. Bytes and intervals are written as DuckDB reads them."""
    if value is None:
        return None
    if isinstance(value, bytes):
        return "".join(map(_byte_as_text, value))
    if isinstance(value, pa.MonthDayNano):
        seconds = Decimal(value.nanoseconds) / 10**9
        parts = {"months": value.months, "days": value.days, "seconds": seconds}
        return " ".join(f"{Decimal(amount):f} {unit}" for unit, amount in parts.items() if amount) or "0 seconds"
    return str(value)


def _byte_as_text(byte: int) -> str:
    return chr(byte) if byte in _PRINTABLE_ASCII and byte != ord("\\") else f"\\x{byte:02X}"
