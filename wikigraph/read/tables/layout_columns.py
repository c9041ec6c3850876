"""The signs and readings of `forms.COLUMN_FORMS`: how many columns a text file has, and which of them are read."""

import logging
import re

from wikigraph.errors import InputError
from wikigraph.read.tables.column_names import pick_attributes, pick_columns
from wikigraph.read.tables.sampling import FileTop, fields_of

log = logging.getLogger(__name__)

# As `write_edgelist` writes a link: `a b {'weight': 2}`.
NETWORKX_ROW = re.compile(r"\S+ \S+ \{.*\}\s*")
_DOUBLED_QUOTES = re.compile(r'(?:^|\t)"[^\t"]*+(?:""[^\t"]*+)++"(?:\t|\r?$)')


def is_empty(top: FileTop) -> bool:
    """An empty file has no column to lack, whichever were asked for."""
    return not top.dialect.header and not top.few_rows


def has_networkx_rows(top: FileTop) -> bool:
    if top.dialect.separator != " " or top.dialect.header:
        return False
    return all(NETWORKX_ROW.fullmatch(line) for line in top.few_rows)


def read_two_before_braces(top: FileTop) -> FileTop:
    if top.options.attribute_columns():
        raise InputError(f"{top.name} has its attributes in braces, not in columns. Use write_weighted_edgelist.")
    if not all(line.rstrip().endswith(" {}") for line in top.few_rows):
        log.warning("%s: the links' attributes, in braces, are not read", top.name)
    return top.with_dialect(width=None)


def has_doubled_quotes(top: FileTop) -> bool:
    """Whether the file has a header, and under it a tab-separated field that is quoted as CSV would have it."""
    return bool(top.dialect.header) and any(_DOUBLED_QUOTES.search(line) for line in top.few_rows)


def read_quoted(top: FileTop) -> FileTop:
    return read(top.with_dialect(quoted=True))


def read(top: FileTop) -> FileTop:
    """Picks the columns by the header's names, or without a header by their numbers."""
    names = top.column_names
    if len(names) < 2:
        names = [f"column {number + 1}" for number in range(_width_without_header(top))]
    columns = pick_columns(top.name, names, top.kind, top.options)
    attributes = pick_attributes(top.name, names, top.options)
    return top.with_dialect(columns=columns, width=len(names), attributes=attributes)


def _width_without_header(top: FileTop) -> int:
    """Rows of uneven widths count as two columns, so that the wider ones are reported, unless a column is asked for."""
    rows = [fields_of(top.dialect, line) for line in top.few_rows]
    widest = max(map(len, rows), default=0)
    if widest <= 2:
        return 2
    if top.options.columns or top.options.attribute_columns():
        return widest
    are_equally_wide = all(len(row) == widest for row in rows)
    # A last column may be empty in some rows, as labels are. Its tab is still there.
    have_equal_tabs = all(line.count("\t") + 1 == widest for line in top.few_rows)
    if not are_equally_wide and not have_equal_tabs:
        return 2
    message = "%s has %d columns and no header. Its first row is read as %r and %r; see also `adjacency=True`"
    log.warning(message, top.name, widest, *rows[0][:2])
    return widest
