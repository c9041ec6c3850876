"""How a file spells its rows; and the plain way to read any such spelling, a line at a time.

A *plain row* is two fields with a tab between them, which is all that the kernels read. The methods that rewrite a text
keep its number of lines, so that a message can name the line of a bad row.
"""

import csv
import re
from dataclasses import dataclass
from functools import cached_property

from wikigraph.read.tables.attributes import Attributes
from wikigraph.read.tables.numbers import DecimalMark

# Three fields, which no reader takes for a row.
_BAD_LINE = "?\t?\t?"


@dataclass(frozen=True)
class Dialect:
    """How to get the wanted fields out of a line.

    Attributes:
        separator: the character between fields. A space stands for any run of white space.
        quoted: a field may be in double quotes, as in CSV.
        backslashes: a quote inside quotes has a backslash before it, as Spark writes by default.
        spaced: a space follows each separator.
        columns: the places, from 0, of the source and the target, or of the title and the rank.
        width: how many fields a row has. If it is None, anything may follow the first two.
        adjacency: each line is a page, and then all its targets.
        list_pattern: a regular expression that finds the `page` and the `targets` in a line of an adjacency list.
        multiline: a quoted field may hold line breaks.
        guarded: a title that looks like a formula has an apostrophe before it, as in wikigraph's own CSV.
        decimal: what is known about the decimal mark of the ranks or weights.
        header: the header's line, which is skipped wherever it comes again.
        comments: the starts of other lines that are skipped.
        attributes: the further columns that are read.
    """

    separator: str = "\t"
    quoted: bool = False
    backslashes: bool = False
    spaced: bool = False
    columns: tuple[int, int] = (0, 1)
    width: int | None = 2
    adjacency: bool = False
    list_pattern: str | None = None
    multiline: bool = False
    guarded: bool = False
    decimal: DecimalMark = DecimalMark()  # noqa: RUF009 (it is a tuple)
    header: str | None = None
    comments: tuple[str, ...] = ()
    attributes: Attributes = Attributes()  # noqa: RUF009 (it is a tuple)

    @property
    def is_plain(self) -> bool:
        """Whether its rows are plain rows already."""
        return self.separator == "\t" and not self.quoted and self._has_just_two_columns

    @property
    def needs_tidying(self) -> bool:
        """Whether `tidied` may change a text."""
        return bool(self.header or self.comments or self.multiline)

    def tidied(self, text: bytes) -> bytes:
        """The text with each line either blank or one whole row. Headers and comments are made blank."""
        if self.multiline:
            text = self.with_rows_joined(text)
        if self.header:
            text = _with_blanked_lines(text, start=self.header, rest=rb"\r?$")
        for mark in self.comments:
            text = _with_blanked_lines(text, start=mark, rest=rb".*")
        return text

    def with_rows_joined(self, text: bytes) -> bytes:
        """Puts a row that runs over lines on the first of them. Its line breaks become tabs, which no title has."""
        separator = re.escape(self.separator).encode()
        quoted_field = rb' ?"(?:[^"]++|"")*+"(?=%s|\r?$)\r?' % separator
        bare_field = rb"[^%s\n]*+" % separator
        field = b"(?:%s|%s)" % (quoted_field, bare_field)
        row_with_a_quote = rb'(?m)^(?=.*")%s(?:%s%s)*+' % (field, separator, field)
        return re.sub(row_with_a_quote, _on_one_line, text)

    def needs_parsing(self, text: bytes) -> bool:
        """Whether it takes more than a tab in place of each separator to make plain rows of the text."""
        if self.spaced or self.separator == " " or not self._has_just_two_columns:
            return True
        if self.quoted and b'"' in text:
            return True
        return self.separator != "\t" and b"\t" in text

    def fields(self, line: str) -> list[str]:
        """All the fields of a line. Raises csv.Error if its quoting is broken."""
        line = line.rstrip("\r\n")
        has_quotes = self.quoted and '"' in line
        if not has_quotes and not self.spaced:
            return line.split() if self.separator == " " else line.split(self.separator)
        if self.backslashes and "\\" in line:
            return self._parse(self._with_doubled_quotes(line))
        try:
            return self._parse(line)
        except csv.Error:  # It may be Spark's file under another name.
            return self._parse(self._with_doubled_quotes(line))

    def as_tabs(self, text: bytes) -> bytes:
        """The text as plain rows. A line that breaks the dialect comes out as a bad row."""
        if not self.needs_parsing(text):
            return text.replace(self.separator.encode(), b"\t")
        lines = text.decode("utf-8", "surrogateescape").split("\n")
        return "\n".join(map(self._line_as_tabs, lines)).encode("utf-8", "surrogateescape")

    @property
    def _has_just_two_columns(self) -> bool:
        return self.width == 2 and self.columns == (0, 1)

    def _line_as_tabs(self, line: str) -> str:
        try:
            fields = self.fields(line) if self.width else line.split(maxsplit=2)[:2]
        except csv.Error:
            return _BAD_LINE
        if not "".join(fields).strip():
            return ""
        width = self.width or 2
        if len(fields) < width or any(fields[width:]):
            return _BAD_LINE
        first, second = self.columns
        row = f"{fields[first]}\t{fields[second]}"
        return row if row.count("\t") == 1 else _BAD_LINE

    def _parse(self, line: str) -> list[str]:
        reader = csv.reader([line], delimiter=self.separator, skipinitialspace=self.spaced, strict=True)
        return next(reader, [])

    def _with_doubled_quotes(self, line: str) -> str:
        """The line with Spark's escapes turned into CSV's.

        The csv module's `escapechar` would also take a backslash outside quotes for an escape, which Spark's is not.
        """
        return self._field_with_backslashes.sub(_without_backslashes, line)

    @cached_property
    def _field_with_backslashes(self) -> re.Pattern[str]:
        no_separator = f"[^{re.escape(self.separator)}]"
        return re.compile(rf'(?<!{no_separator})"(?:[^"\\]|\\.)*+"(?!{no_separator})')


def _with_blanked_lines(text: bytes, start: str, rest: bytes) -> bytes:
    """Empties each line that has `start`, after any byte-order mark, and then fits the pattern `rest`."""
    encoded = start.encode("utf-8", "surrogateescape")
    if encoded not in text:  # This search is far faster than the regular expression.
        return text
    return re.sub(rb"(?m)^(?:\xef\xbb\xbf)?" + re.escape(encoded) + rest, b"", text)


def _on_one_line(match: re.Match[bytes]) -> bytes:
    """A row with tabs for its line breaks, and then as many blank lines."""
    row = match[0]
    breaks = row.count(b"\n")
    if not breaks:
        return row
    return re.sub(rb"\r?\n", b"\t", row) + b"\n" * breaks


def _without_backslashes(field: re.Match[str]) -> str:
    return re.sub(r'\\(["\\])', lambda escape: '""' if escape[1] == '"' else "\\", field[0])
