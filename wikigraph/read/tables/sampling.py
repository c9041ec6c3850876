"""The first lines of a text file, from which its layout is guessed, and the ways to look at them."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from wikigraph.options import TextOptions
from wikigraph.read.tables.dialect import Dialect

# A few lines show a file's separator. It takes many to show what its columns hold.
FEW_LINES = 50
MANY_LINES = 1000
CSV_MARKS = (",", ";", "|")
_QUOTED = r'"(?:[^"]++|"")*+"'
QUOTED_CSV_FIELD = re.compile(rf"(?m)(?<=[,;|]) ?{_QUOTED}(?=[,;|]|\r?$)|^{_QUOTED}(?=[,;|])")


@dataclass(frozen=True)
class FileTop:
    """The first lines of a file, and what has been found out about it so far.

    Attributes:
        lines: whole lines, with their line ends.
        first_row: the index of the first line below the comments, and below the header once that is found.
        kind: "graph" or "ranks", whichever the job wants of the file.
    """

    name: str
    lines: list[str]
    first_row: int
    kind: str
    options: TextOptions
    dialect: Dialect = field(default_factory=Dialect)

    @property
    def rows(self) -> list[str]:
        return self.lines[self.first_row :]

    @cached_property
    def few_rows(self) -> list[str]:
        """The first few rows that are not blank."""
        return first_filled(self.rows)

    @cached_property
    def fields_by_line(self) -> dict[int, list[str]]:
        """The fields of many rows that are not blank, by the index of each row's line."""
        filled = (line for line in range(self.first_row, len(self.lines)) if is_filled(self.lines[line]))
        return {line: fields_of(self.dialect, self.lines[line]) for line in islice(filled, MANY_LINES)}

    @property
    def column_names(self) -> list[str]:
        """The names in the header. A file without a header has none."""
        return names_in(self.dialect, self.dialect.header)

    def with_dialect(self, **changes: Any) -> "FileTop":
        """The same lines, with these fields of the dialect changed."""
        return replace(self, dialect=replace(self.dialect, **changes))


def is_filled(line: str) -> bool:
    """Whether a line has more than white space and separators, which are all that a spreadsheet's blank row has."""
    return bool(line.strip(" \t\r\n,;"))


def first_filled(lines: Iterable[str], count: int = FEW_LINES) -> list[str]:
    return list(islice(filter(is_filled, lines), count))


def fields_of(dialect: Dialect, line: str) -> list[str]:
    """A line's fields, without the empty ones at its end. If its quoting is broken, quotes count as text."""
    try:
        fields = dialect.fields(line)
    except csv.Error:
        fields = line.rstrip("\r\n").split(dialect.separator)
    while fields and not fields[-1].strip():
        fields.pop()
    return fields


def names_in(dialect: Dialect, header: str | None) -> list[str]:
    """The names in a header, which may be written as a comment."""
    return fields_of(dialect, header.removeprefix("# ")) if header else []


def has_separator(mark: str, text: str) -> bool:
    """Whether the text has this mark where it could separate fields. The comma in `Paris,_Texas` could not."""
    return bool(re.search(f"[{mark}](?!_)", text))


def is_spaced(separator: str, lines: list[str]) -> bool:
    """Whether a space follows the separator in most lines, and is lacking nowhere but before a quote."""
    if separator not in CSV_MARKS:
        return False
    lines = [re.sub(_QUOTED, '""', line.strip()) for line in lines]
    if any(re.search(rf'{re.escape(separator)}[^ "]', line) for line in lines):
        return False
    return 2 * sum(f"{separator} " in line for line in lines) > len(lines)
