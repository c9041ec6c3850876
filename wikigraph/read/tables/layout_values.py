"""What the first rows of a file show of the titles and the numbers in its columns."""

import logging
import os
import re
from collections.abc import Iterable
from dataclasses import replace

from minispark.fs import is_part
from wikigraph.columns.formulas import GUARDED, UNGUARDED
from wikigraph.columns.strings import Strings
from wikigraph.options import TextOptions
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.numbers import COMMA, POINT, DecimalMark, parse_numbers, shown_mark, thousands_error
from wikigraph.read.tables.places import refuse_places
from wikigraph.read.tables.sampling import first_rows, names_in

log = logging.getLogger(__name__)

_OWN_TITLE_COLUMNS = {"source", "target", "title"}


def with_guards(name: str, lines: list[str], top: int, dialect: Dialect, kind: str) -> Dialect:
    """CSV under our own header is taken for ours, unless it has a title that we would have guarded."""
    columns = dialect.columns if kind == "graph" else dialect.columns[:1]
    names = _picked(names_in(dialect, dialect.header), columns)
    if dialect.separator not in ",;" or not names or not _OWN_TITLE_COLUMNS.issuperset(names):
        return dialect
    titles = [title for row in first_rows(lines, top, dialect).values() for title in _picked(row, columns)]
    if any(re.match(UNGUARDED, title) for title in titles):
        return dialect
    if example := next((title for title in titles if re.match(GUARDED, title)), None):
        log.info("%s: the ' that keeps a title from being a formula is taken off, as in %r", name, example[:60])
    return replace(dialect, guarded=True)


def with_numbers(name: str, lines: list[str], top: int, dialect: Dialect, kind: str, options: TextOptions) -> Dialect:
    """Finds the decimal mark of the ranks or weights, and refuses numbers that would be misread."""
    column = dialect.columns[1] if kind == "ranks" else dialect.attributes.weights
    if column is None:
        return dialect
    cells = {
        line: row[column].strip()
        for line, row in first_rows(lines, top, dialect).items()
        if len(row) > column and all(_picked(row, [k]) == [value] for k, value in dialect.attributes.where)
    }
    texts = Strings.of(cell.encode("utf-8", "replace") for cell in cells.values()).to_arrow()
    usual = COMMA if dialect.separator == ";" else POINT
    decimal = DecimalMark(shown_mark(texts, usual), usual)
    if not decimal.shown and dialect.separator == "\t" and is_part(os.path.basename(name)):
        decimal = DecimalMark(POINT)  # Jobs write parts, and no job marks thousands.
    numbers = parse_numbers(texts, decimal)
    if numbers.may_be_thousands.any():
        line = list(cells)[numbers.may_be_thousands.argmax()]
        raise thousands_error(f"{name}, line {line + 1}: {lines[line].strip()[:80]!r}")
    names = names_in(dialect, dialect.header)
    if kind == "ranks" and len(names) > column:
        refuse_places(name, names[column], numbers.values, options, have_decimals=bool(decimal.shown))
    return replace(dialect, decimal=decimal)


def _picked(fields: list[str], columns: Iterable[int]) -> list[str]:
    return [fields[column] for column in columns if column < len(fields)]
