"""Prints Arrow tables as TSV under a header, as CSV, and as JSON Lines."""

import json
import logging
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import string_buffers, text_scalar
from wikigraph.columns.formulas import GUARD, NEEDS_GUARD

log = logging.getLogger(__name__)

# No title of a wiki holds this.
LIST_SEPARATOR = "|"
# Spreadsheets also split at a semicolon or a tab, and would run what follows it. Many readers drop a leading space.
_NEEDS_QUOTES = '[,;"\t\r\n]|^ '
_JSON_ESCAPES = {character: json.dumps(character)[1:-1] for character in ("\\", '"', *map(chr, range(32)))}


class Printer:
    """TSV under a header. The bytes depend on the rows alone, not on their tables."""

    separator, line_end = "\t", "\n"

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def document(self, tables: Iterable[pa.Table]) -> Iterator[Any]:
        """The pieces of one file."""
        yield self.head().encode()
        for table in tables:
            for batch in table.to_batches():
                yield string_buffers(self.lines(batch.columns))[0].data
        yield self.tail().encode()

    def head(self) -> str:
        return self.separator.join(self.names) + self.line_end

    def tail(self) -> str:
        return ""

    def finish(self) -> None:
        """Say what was changed in all documents."""

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        pieces: list[Any] = []
        for name, column in zip(self.names, columns, strict=True):
            if pa.types.is_large_list(column.type):
                column = pc.binary_join(column, text_scalar(LIST_SEPARATOR))
            text = column.cast(pa.large_string()).fill_null(text_scalar(""))
            pieces += [self.field(name, text) if _is_text(column) else text, self.separator]
        return joined(*pieces[:-1], self.line_end)

    def field(self, name: str, texts: pa.Array) -> pa.Array:
        return texts


class CsvPrinter(Printer):
    """RFC 4180."""

    separator, line_end = ",", "\r\n"
    _formulas = 0

    def field(self, name: str, texts: pa.Array) -> pa.Array:
        is_formula = pc.match_substring_regex(texts, NEEDS_GUARD)
        if is_formula.true_count:
            self._formulas += is_formula.true_count
            texts = pc.if_else(is_formula, joined(GUARD, texts), texts)
        # A row that only repeats the header would be taken for one.
        needs_quotes = pc.or_(pc.match_substring_regex(texts, _NEEDS_QUOTES), pc.equal(texts, text_scalar(name)))
        return pc.if_else(needs_quotes, joined('"', pc.replace_substring(texts, '"', '""'), '"'), texts)

    def finish(self) -> None:
        if self._formulas:
            log.warning(
                "a leading ' was put before %s, which a spreadsheet would run as a formula. wikigraph takes it off "
                "when it reads the file; for other programs, the formats tsv and jsonl keep every title exactly",
                f"{self._formulas:,} title{'s' * (self._formulas > 1)}",
            )


class JsonPrinter(Printer):
    """An object a line. JSON has no NaN and no infinity, so those are null."""

    def head(self) -> str:
        return ""

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        pieces: list[Any] = []
        for name, column in zip(self.names, columns, strict=True):
            pieces += ["," if pieces else "{", json.dumps(name) + ":", _json(column).fill_null(text_scalar("null"))]
        return joined(*pieces, "}\n")


def joined(*pieces: Any) -> pa.Array:
    """Row by row; a `str` stands in every row."""
    arrays = (text_scalar(piece) if isinstance(piece, str) else piece for piece in pieces)
    return pc.binary_join_element_wise(*arrays, text_scalar(""))


def escaped(texts: pa.Array, escapes: dict[str, str]) -> pa.Array:
    data = string_buffers(texts)[0].tobytes()
    for character, escape in escapes.items():
        if character.encode() in data:
            texts = pc.replace_substring(texts, character, escape)
    return texts


def _is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _json(column: pa.Array) -> pa.Array:
    if pa.types.is_large_list(column.type):
        lists = pa.concat_arrays([column])  # A slice's values are those of its whole array.
        lists = pa.LargeListArray.from_arrays(lists.offsets, _json(lists.values))
        return joined("[", pc.binary_join(lists, text_scalar(",")), "]")
    text = column.cast(pa.large_string())
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_finite(column), text, text_scalar("null"))
    return joined('"', escaped(text, _JSON_ESCAPES), '"') if _is_text(column) else text


PRINTERS = {"tsv": Printer, "csv": CsvPrinter, "jsonl": JsonPrinter}
