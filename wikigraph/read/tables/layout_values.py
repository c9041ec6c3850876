"""What the first rows of a file show of the titles and the numbers in its columns.

A guard is the apostrophe that wikigraph's CSV has before a title that a spreadsheet would run as a formula.
"""

import logging
import os
import re
from collections.abc import Iterable

from minispark.fs import is_part
from wikigraph.columns.formulas import GUARDED, UNGUARDED
from wikigraph.columns.strings import Strings
from wikigraph.read.tables.numbers import COMMA, POINT, DecimalMark, parse_numbers, shown_mark, thousands_error
from wikigraph.read.tables.places import refuse_places
from wikigraph.read.tables.sampling import FileTop

log = logging.getLogger(__name__)

_OWN_TITLE_COLUMNS = {"source", "target", "title"}


def is_own_csv(top: FileTop) -> bool:
    """CSV under wikigraph's own header is taken for its own, unless a title lacks the guard that it would have got."""
    names = _picked(top.column_names, _title_columns(top))
    if top.dialect.separator not in (",", ";") or not names or not _OWN_TITLE_COLUMNS.issuperset(names):
        return False
    return not any(re.match(UNGUARDED, title) for title in _titles(top))


def read_without_guards(top: FileTop) -> FileTop:
    guarded = [title for title in _titles(top) if re.match(GUARDED, title)]
    if guarded:
        log.info("%s: the ' that keeps a title from being a formula is taken off, as in %r", top.name, guarded[0][:60])
    return top.with_dialect(guarded=True)


def with_decimal_mark(top: FileTop) -> FileTop:
    """Finds the decimal mark of the ranks or weights, and refuses numbers that would be misread."""
    dialect = top.dialect
    column = dialect.columns[1] if top.kind == "ranks" else dialect.attributes.weights
    if column is None:
        return top
    cells = _cells_by_line(top, column)
    texts = Strings.of(cell.encode("utf-8", "replace") for cell in cells.values()).to_arrow()
    usual = COMMA if dialect.separator == ";" else POINT
    decimal = DecimalMark(shown_mark(texts, usual), usual)
    if not decimal.shown and dialect.separator == "\t" and is_part(os.path.basename(top.name)):
        decimal = DecimalMark(POINT)  # Jobs write parts, and no job marks thousands.

    numbers = parse_numbers(texts, decimal)
    if numbers.may_be_thousands.any():
        line = list(cells)[numbers.may_be_thousands.argmax()]
        raise thousands_error(f"{top.name}, line {line + 1}: {top.lines[line].strip()[:80]!r}")
    names = top.column_names
    if top.kind == "ranks" and len(names) > column:
        refuse_places(top.name, names[column], numbers.values, top.options, have_decimals=bool(decimal.shown))
    return top.with_dialect(decimal=decimal)


def _title_columns(top: FileTop) -> tuple[int, ...]:
    return top.dialect.columns if top.kind == "graph" else top.dialect.columns[:1]


def _titles(top: FileTop) -> list[str]:
    columns = _title_columns(top)
    return [title for row in top.fields_by_line.values() for title in _picked(row, columns)]


def _cells_by_line(top: FileTop, column: int) -> dict[int, str]:
    """A column's texts in the rows that `where=` keeps, by the index of each row's line."""
    where = top.dialect.attributes.where
    cells = {}
    for line, row in top.fields_by_line.items():
        is_kept = all(tested < len(row) and row[tested] == value for tested, value in where)
        if is_kept and column < len(row):
            cells[line] = row[column].strip()
    return cells


def _picked(fields: list[str], columns: Iterable[int]) -> list[str]:
    """The fields in these columns, as far as the row reaches."""
    return [fields[column] for column in columns if column < len(fields)]
