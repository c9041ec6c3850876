"""How a file spells its rows; and the plain way to read any such spelling, a line at a time."""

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
    """`columns` picks two of `width` columns.

    With no width, any number of fields may follow the first two. With `backslashes`,
    quotes are escaped as Spark does by default.
    If `spaced`, a space follows each separator. The `header`, and lines that start as `comments`, are no rows.
    If `multiline`, a quoted field may hold line breaks. If `guarded`, titles have the apostrophe that our own CSV
    puts before a formula. A `list_pattern` finds the `page` and the `targets` in a line of an adjacency list."""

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
        """Whether its rows are two fields and a tab already."""
        return (self.separator, self.quoted, self.columns, self.width) == ("\t", False, (0, 1), 2)

    @property
    def needs_tidying(self) -> bool:
        return bool(self.header or self.comments or self.multiline)

    def tidied(self, text: bytes) -> bytes:
        """As many lines, of which each is blank or one whole row."""
        return self._without_tops(self.with_rows_joined(text) if self.multiline else text)

    def with_rows_joined(self, text: bytes) -> bytes:
        """A row that runs over lines is put on the first of them, with tabs for its breaks. No title can have those."""

        def joined(row: re.Match[bytes]) -> bytes:
            breaks = row[0].count(b"\n")
            return re.sub(rb"\r?\n", b"\t", row[0]) + b"\n" * breaks if breaks else row[0]

        separator = re.escape(self.separator).encode()
        field = rb'(?: ?"(?:[^"]++|"")*+"(?=%s|\r?$)\r?|[^%s\n]*+)' % (separator, separator)
        return re.sub(rb'(?m)^(?=.*")%s(?:%s%s)*+' % (field, separator, field), joined, text)

    def _without_tops(self, text: bytes) -> bytes:
        """The same lines, with each header and comment made blank."""
        starts = [each.encode("utf-8", "surrogateescape") for each in (self.header, *self.comments) if each]
        for start in (each for each in starts if each in text):
            rest = rb"\r?$" if start is starts[0] and self.header else rb".*"
            text = re.sub(rb"(?m)^(?:\xef\xbb\xbf)?" + re.escape(start) + rest, b"", text)
        return text

    def needs_parsing(self, text: bytes) -> bool:
        """Whether it takes more than a tab in place of each separator to make plain rows of the text."""
        is_odd = self.spaced or self.separator == " " or (self.columns, self.width) != ((0, 1), 2)
        return is_odd or (self.quoted and b'"' in text) or (self.separator != "\t" and b"\t" in text)

    def fields(self, line: str) -> list[str]:
        """Raises csv.Error if the quoting is broken."""
        line = line.rstrip("\r\n")
        if not self.spaced and (not self.quoted or '"' not in line):
            return line.split() if self.separator == " " else line.split(self.separator)
        if self.backslashes and "\\" in line:
            return self._parse(self._with_doubled_quotes(line))
        try:
            return self._parse(line)
        except csv.Error:
            return self._parse(self._with_doubled_quotes(line))

    def as_tabs(self, text: bytes) -> bytes:
        """Lines that break the dialect come out as bad rows."""
        if self.needs_parsing(text):
            lines = text.decode("utf-8", "surrogateescape").split("\n")
            return "\n".join(map(self._line_as_tabs, lines)).encode("utf-8", "surrogateescape")
        return text.replace(self.separator.encode(), b"\t")

    def _line_as_tabs(self, line: str) -> str:
        try:
            fields = self.fields(line) if self.width else line.split(maxsplit=2)
        except csv.Error:
            return _BAD_LINE
        if not "".join(fields).strip():
            return ""
        if len(fields) < (self.width or 2) or (self.width and any(fields[self.width :])):
            return _BAD_LINE
        row = f"{fields[self.columns[0]]}\t{fields[self.columns[1]]}"
        return row if row.count("\t") == 1 else _BAD_LINE

    def _parse(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=self.spaced, strict=True), [])

    def _with_doubled_quotes(self, line: str) -> str:
        # The csv module would also take a backslash outside quotes for an escape, which Spark's is not.
        return self._escaped_field.sub(
            lambda field: re.sub(r'\\(["\\])', lambda escape: '""' if escape[1] == '"' else "\\", field[0]), line
        )

    @cached_property
    def _escaped_field(self) -> re.Pattern[str]:
        inside = f"[^{re.escape(self.separator)}]"
        return re.compile(rf'(?<!{inside})"(?:[^"\\]|\\.)*+"(?!{inside})')
