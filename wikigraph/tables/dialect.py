"""Rewrites the lines of a CSV dialect as plain tab-separated ones, a line for a line."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property

# Three fields, which no reader takes for a row.
_BAD_LINE = "?\t?\t?"


@dataclass(frozen=True)
class Dialect:
    """`columns` picks two of `width` columns. With `backslashes`, quotes are escaped as Spark does by default.
    If `spaced`, a space follows each separator."""

    separator: str = "\t"
    quoted: bool = False
    backslashes: bool = False
    spaced: bool = False
    columns: tuple[int, int] = (0, 1)
    width: int = 2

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
        needs_parsing = (self.quoted and b'"' in text) or self.spaced or self.separator == " " or self.columns != (0, 1)
        if needs_parsing or self.width != 2 or (self.separator != "\t" and b"\t" in text):
            lines = text.decode("utf-8", "surrogateescape").split("\n")
            return "\n".join(map(self._line_as_tabs, lines)).encode("utf-8", "surrogateescape")
        return text.replace(self.separator.encode(), b"\t")

    def _line_as_tabs(self, line: str) -> str:
        try:
            fields = self.fields(line)
        except csv.Error:
            return _BAD_LINE
        if not "".join(fields).strip():
            return ""
        if len(fields) < self.width or any(fields[self.width :]):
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
