"""Prints Arrow tables as TSV under a header, as CSV, and as JSON Lines."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import text_array, text_scalar
from wikigraph.columns.formulas import GUARD, NEEDS_GUARD
from wikigraph.errors import counted
from wikigraph.write.column_kinds import distinct_names, is_number
from wikigraph.write.printers.texts import as_text, count_changed, end_to_end, escaped, joined, json_objects

log = logging.getLogger(__name__)

# Spreadsheets also split at a semicolon or a tab, and would run what follows it. Many readers drop a leading space.
_NEEDS_QUOTES = '[,;"\t\r\n]|^ '
_SIGNED_NUMBER = "^[+-][.,]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?$"
# A carriage return alone stays, since a plain graph's title can hold one, and TSV keeps every title exactly.
_TSV_ESCAPES = {"\t": r"\t", "\r\n": r"\r\n", "\n": r"\n"}


class Printer(ABC):
    """Prints rows whose columns have these `names`. The bytes depend on the rows alone, not on their tables."""

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def document(self, tables: Iterable[pa.Table]) -> Iterator[bytes | memoryview]:
        """The text of one file, in pieces."""
        yield self.head().encode()
        for table in tables:
            for batch in table.to_batches():
                yield end_to_end(self.lines(batch.columns))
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


class DelimitedPrinter(Printer):
    """A header, and then a line of fields for each row. A null is an empty field."""

    separator: str
    line_end: str

    def head(self) -> str:
        names = self.protected(text_array(self.names), None)
        return self.separator.join(names.to_pylist()) + self.line_end

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        pieces: list[pa.Array | str] = []
        for name, column in zip(self.names, columns, strict=True):
            if pieces:
                pieces.append(self.separator)
            texts = as_text(column).fill_null(text_scalar(""))
            pieces.append(texts if is_number(column.type) else self.protected(texts, name))
        return joined(*pieces, self.line_end)

    @abstractmethod
    def protected(self, texts: pa.Array, name: str | None) -> pa.Array:
        """The texts, such that each stays one field. They are of the column `name`, or else of the header."""


class TsvPrinter(DelimitedPrinter):
    """TSV has no quoting, so a tab or a line break in a text is replaced. No title holds either."""

    separator = "\t"
    line_end = "\n"

    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self._changed = 0

    def protected(self, texts: pa.Array, name: str | None) -> pa.Array:
        on_one_line = escaped(texts, _TSV_ESCAPES)
        self._changed += count_changed(texts, on_one_line)
        return on_one_line

    def finish(self) -> None:
        if self._changed:
            log.warning(
                r"in %s, tabs and line breaks were written as \t and \n; the formats csv and jsonl keep them",
                counted(self._changed, "field"),
            )


class CsvPrinter(DelimitedPrinter):
    """RFC 4180. A text that a spreadsheet would run as a formula gets an apostrophe before it.

    In the columns `without_titles`, a text such as -5 is taken to be a number, and stays as it is.
    """

    separator = ","
    line_end = "\r\n"

    def __init__(self, names: list[str], without_titles: Collection[str] = ()) -> None:
        super().__init__(names)
        self._without_titles = without_titles
        self._formulas = 0

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        lines = super().lines(columns)
        if len(columns) > 1:
            return lines
        is_empty = pc.equal(lines, text_scalar(self.line_end))  # Readers would skip such a line.
        return pc.if_else(is_empty, text_scalar('""' + self.line_end), lines)

    def protected(self, texts: pa.Array, name: str | None) -> pa.Array:
        is_formula = pc.match_substring_regex(texts, NEEDS_GUARD)
        if is_formula.true_count and name in self._without_titles:
            is_formula = pc.and_not(is_formula, pc.match_substring_regex(texts, _SIGNED_NUMBER))
        if is_formula.true_count:
            self._formulas += is_formula.true_count
            texts = pc.if_else(is_formula, joined(GUARD, texts), texts)
        needs_quotes = pc.match_substring_regex(texts, _NEEDS_QUOTES)
        if name is not None:  # A row that only repeats the header would be taken for one.
            needs_quotes = pc.or_(needs_quotes, pc.equal(texts, text_scalar(name)))
        if not needs_quotes.true_count:
            return texts
        in_quotes = joined('"', pc.replace_substring(texts, '"', '""'), '"')
        return pc.if_else(needs_quotes, in_quotes, texts)

    def finish(self) -> None:
        if self._formulas:
            log.warning(
                "a leading ' was put before %s, which a spreadsheet would run as a formula. wikigraph takes it off "
                "when it reads the file; for other programs, the format jsonl keeps every text exactly",
                counted(self._formulas, "field"),
            )


class JsonPrinter(Printer):
    """An object a line."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(distinct_names(names))

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        return joined(json_objects(self.names, columns), "\n")


PRINTERS: dict[str, type[Printer]] = {"tsv": TsvPrinter, "csv": CsvPrinter, "jsonl": JsonPrinter}
