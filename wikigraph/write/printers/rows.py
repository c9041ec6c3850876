"""Prints Arrow tables as TSV under a header, as CSV, and as JSON Lines."""

import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import is_text, string_buffers, text_scalar
from wikigraph.columns.formulas import GUARD, NEEDS_GUARD

log = logging.getLogger(__name__)

# It stands between the items of a list in one field. No title of a wiki holds it.
LIST_SEPARATOR = "|"
# Spreadsheets also split at a semicolon or a tab, and would run what follows it. Many readers drop a leading space.
_NEEDS_QUOTES = '[,;"\t\r\n]|^ '
_JSON_ESCAPES = {character: json.dumps(character)[1:-1] for character in ("\\", '"', *map(chr, range(32)))}


class Printer(ABC):
    """Prints rows whose columns have these `names`. The bytes depend on the rows alone, not on their tables."""

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def document(self, tables: Iterable[pa.Table]) -> Iterator[bytes | memoryview]:
        """The text of one file, in pieces."""
        yield self.head().encode()
        for table in tables:
            for batch in table.to_batches():
                yield _end_to_end(self.lines(batch.columns))
        yield self.tail().encode()

    def head(self) -> str:
        """The text before a file's first row."""
        return ""

    @abstractmethod
    def lines(self, columns: list[pa.Array]) -> pa.Array:
        """The text of each row, with its line end."""

    def tail(self) -> str:
        """The text after a file's last row."""
        return ""

    def finish(self) -> None:  # noqa: B027 (most formats change nothing)
        """Warns of any values that the format has changed. It is called once, after the last file."""


class TsvPrinter(Printer):
    """Tab-separated rows under a header. A null is an empty field."""

    separator = "\t"
    line_end = "\n"

    def head(self) -> str:
        return self.separator.join(self.names) + self.line_end

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        pieces: list[pa.Array | str] = []
        for name, column in zip(self.names, columns, strict=True):
            if pieces:
                pieces.append(self.separator)
            pieces.append(self._fields(name, column))
        return joined(*pieces, self.line_end)

    def quoted(self, name: str, texts: pa.Array) -> pa.Array:
        """A column of text, as the format must write it. TSV has no quoting."""
        return texts

    def _fields(self, name: str, column: pa.Array) -> pa.Array:
        if pa.types.is_large_list(column.type):
            column = pc.binary_join(column, text_scalar(LIST_SEPARATOR))
        texts = column.cast(pa.large_string()).fill_null(text_scalar(""))
        return self.quoted(name, texts) if is_text(column.type) else texts


class CsvPrinter(TsvPrinter):
    """RFC 4180. A text that a spreadsheet would run as a formula gets an apostrophe before it."""

    separator = ","
    line_end = "\r\n"

    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self._formulas = 0

    def quoted(self, name: str, texts: pa.Array) -> pa.Array:
        is_formula = pc.match_substring_regex(texts, NEEDS_GUARD)
        if is_formula.true_count:
            self._formulas += is_formula.true_count
            texts = pc.if_else(is_formula, joined(GUARD, texts), texts)
        # A row that only repeats the header would be taken for one.
        needs_quotes = pc.or_(pc.match_substring_regex(texts, _NEEDS_QUOTES), pc.equal(texts, text_scalar(name)))
        in_quotes = joined('"', pc.replace_substring(texts, '"', '""'), '"')
        return pc.if_else(needs_quotes, in_quotes, texts)

    def finish(self) -> None:
        if self._formulas:
            log.warning(
                "a leading ' was put before %s, which a spreadsheet would run as a formula. wikigraph takes it off "
                "when it reads the file; for other programs, the formats tsv and jsonl keep every title exactly",
                "1 title" if self._formulas == 1 else f"{self._formulas:,} titles",
            )


class JsonPrinter(Printer):
    """An object a line. JSON has no NaN and no infinity, so those are null."""

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        pieces: list[pa.Array | str] = []
        for name, column in zip(self.names, columns, strict=True):
            pieces.append("," if pieces else "{")
            pieces.append(json.dumps(name) + ":")
            pieces.append(_json(column).fill_null(text_scalar("null")))
        return joined(*pieces, "}\n")


def joined(*pieces: pa.Array | str) -> pa.Array:
    """Joins arrays of text row by row. A `str` stands in every row."""
    arrays = (text_scalar(piece) if isinstance(piece, str) else piece for piece in pieces)
    return pc.binary_join_element_wise(*arrays, text_scalar(""))


def escaped(texts: pa.Array, escapes: dict[str, str]) -> pa.Array:
    """The texts with each of these characters replaced. Most never occur, and a search for one costs little."""
    data = bytes(_end_to_end(texts))
    for character, escape in escapes.items():
        if character.encode() in data:
            texts = pc.replace_substring(texts, character, escape)
    return texts


def _end_to_end(texts: pa.Array) -> memoryview:
    data, _ = string_buffers(texts)
    return data.data


def _json(column: pa.Array) -> pa.Array:
    """Each value as JSON. A null stays null."""
    if pa.types.is_large_list(column.type):
        lists = pa.concat_arrays([column])  # A slice's values are those of its whole array.
        lists = pa.LargeListArray.from_arrays(lists.offsets, _json(lists.values))
        return joined("[", pc.binary_join(lists, text_scalar(",")), "]")
    text = column.cast(pa.large_string())
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_finite(column), text, text_scalar("null"))
    if is_text(column.type):
        return joined('"', escaped(text, _JSON_ESCAPES), '"')
    return text


PRINTERS: dict[str, type[Printer]] = {"tsv": TsvPrinter, "csv": CsvPrinter, "jsonl": JsonPrinter}
