"""Looks at the first lines of a file, for `layout` and the modules that it asks."""

import csv
import re
from collections.abc import Iterable
from itertools import islice

from wikigraph.read.tables.dialect import Dialect

# So many lines show a file's separator; and so many, what its columns hold.
FEW_LINES, MANY_LINES = 50, 1000
CSV_MARKS = (",", ";", "|")
_QUOTED = r'"(?:[^"]++|"")*+"'
QUOTED_CSV_FIELD = re.compile(rf"(?m)(?<=[,;|]) ?{_QUOTED}(?=[,;|]|\r?$)|^{_QUOTED}(?=[,;|])")


def is_filled(line: str) -> bool:
    return bool(line.strip(" \t\r\n,;"))


def first_filled(lines: Iterable[str], count: int = FEW_LINES) -> list[str]:
    return list(islice(filter(is_filled, lines), count))


def first_rows(lines: list[str], top: int, dialect: Dialect) -> dict[int, list[str]]:
    """The fields of many lines from `top` on, by each line's index."""
    filled = (k for k in range(top, len(lines)) if is_filled(lines[k]))
    return {k: fields_of(dialect, lines[k]) for k in islice(filled, MANY_LINES)}


def fields_of(dialect: Dialect, line: str) -> list[str]:
    """Without the empty ones at its end."""
    try:
        fields = dialect.fields(line)
    except csv.Error:
        fields = line.rstrip("\r\n").split(dialect.separator)
    while fields and not fields[-1].strip():
        fields.pop()
    return fields


def names_in(dialect: Dialect, header: str | None) -> list[str]:
    return fields_of(dialect, header.removeprefix("# ")) if header else []


def is_spaced(separator: str, lines: list[str]) -> bool:
    """Whether a space follows the separator in most lines, and is lacking nowhere but before a quote."""
    if separator not in CSV_MARKS:
        return False
    lines = [re.sub(_QUOTED, '""', line.strip()) for line in lines]
    if any(re.search(rf'{re.escape(separator)}[^ "]', line) for line in lines):
        return False
    return 2 * sum(f"{separator} " in line for line in lines) > len(lines)
