"""The known forms of an edge list or a rank file. To teach the reader one more, add a row.

`layout.find_layout` goes through these tables from the first to the last. In each table, the first row whose sign fits
decides. The forms of an adjacency list are in `list_forms`.
"""

import os
import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, NoReturn

from wikigraph.errors import InputError
from wikigraph.read.tables import layout_columns as columns
from wikigraph.read.tables import layout_header as headers
from wikigraph.read.tables import layout_lists as lists
from wikigraph.read.tables import layout_separator as separators
from wikigraph.read.tables import layout_values as values
from wikigraph.read.tables.sampling import FileTop

Sign = Callable[[FileTop], object]
Reading = Callable[[FileTop], FileTop]


class KnownForm(NamedTuple):
    """A file is of this form if its `sign` is true. `read` then notes what follows in the dialect, or raises."""

    name: str
    sign: Sign
    read: Reading


class HeaderForm(NamedTuple):
    """`find` gives the index of the header's line, or None if the file has no header of this form."""

    name: str
    find: Callable[[FileTop], int | None]


class LineRole(Enum):
    ROW = auto()
    COMMENT = auto()
    # It is a comment, but `header=False` says that the file starts with its rows.
    COMMENT_UNLESS_NO_HEADER = auto()


class TopLine(NamedTuple):
    """A line at the top of a file has this `role` if it starts with the regular expression `sign`."""

    name: str
    sign: str
    role: LineRole


# Signs and readings that fit in a row.


def always(top: FileTop) -> bool:
    return True


def file_is_named(pattern: str) -> Sign:
    return lambda top: re.fullmatch(pattern, os.path.basename(top.name))


def first_row_is(pattern: str) -> Sign:
    return lambda top: top.rows and re.fullmatch(pattern, top.rows[0])


def header_has(pattern: str) -> Sign:
    return lambda top: top.dialect.header and re.search(pattern, top.dialect.header)


def read_with(**dialect: Any) -> Reading:
    return lambda top: top.with_dialect(**dialect)


def refuse(problem: str) -> Reading:
    def read(top: FileTop) -> NoReturn:
        raise InputError(f"{top.name} {problem}")

    return read


# 1. The lines above the rows. A title can start with # or %, so a line with a tab is a comment only after `# `.
TOP_LINES = [
    TopLine("SNAP's names of the columns", r"# [^\t]*\t\s*\S", LineRole.COMMENT_UNLESS_NO_HEADER),
    TopLine("a row with a tab", r"[^\t]*\t\s*\S", LineRole.ROW),
    TopLine("a comment that looks like a row: `#MeToo,Film`", r"#[^\s#]\S*[ ,;|]\S", LineRole.COMMENT_UNLESS_NO_HEADER),
    TopLine("SNAP's comment", r"#", LineRole.COMMENT),
    TopLine("KONECT's comment", r"%(\s|\Z)", LineRole.COMMENT),
    TopLine("Excel's hint at the separator", r"sep=.\s*\Z", LineRole.COMMENT),
    TopLine("a blank line, or a spreadsheet's blank row", r"[ \t\r\n,;]*\Z", LineRole.COMMENT),
]

# 2. The separator.
SEPARATOR_FORMS = [
    KnownForm(
        "XML or HTML",
        first_row_is(r"(?i)[^\S\t]*<(\?xml|mediawiki|!doctype|html|page>)[^\t]*"),
        refuse("is XML or HTML, not a table. To make a graph of a dump, run linkgraph on it."),
    ),
    KnownForm("`sep=` is given", lambda top: top.options.sep, separators.split_as_given),
    KnownForm("Excel's CSV, under a line such as `sep=;`", separators.excels_hint, separators.split_as_hinted),
    KnownForm("CSV under the usual names: Gephi, Neo4j", headers.separator_of_header, separators.split_as_header),
    KnownForm("an adjacency list without `adjacency=True`", lists.is_undeclared_list, lists.refuse_undeclared_list),
    KnownForm("TSV: SNAP, KONECT, danker, the clickstream", separators.has_unquoted_tab, read_with(separator="\t")),
    # A space is good enough to find a header. `layout_lists` then looks closer.
    KnownForm("an adjacency list", lambda top: top.options.adjacency, read_with(separator=" ")),
    KnownForm("a file without rows", separators.has_no_rows, read_with(separator="\t")),
    KnownForm("NetworkX's edge list: `a b {}`", separators.has_networkx_rows, separators.split_at_spaces),
    KnownForm("two words a line: `1 2`, `Paris,_Texas Texas`", separators.has_word_pairs, separators.split_at_spaces),
    KnownForm("any other text", always, separators.split_as_sniffed),
]

# 3. The quoting. A file of none of these forms is taken as it stands, with any quotes as parts of its titles.
QUOTING_FORMS = [
    KnownForm("Spark's CSV", file_is_named(r"part-.*[-.]c\d+\.csv(\.\w+)?"), read_with(quoted=True, backslashes=True)),
    KnownForm("`quoted=True` is given", lambda top: top.options.quoted, read_with(quoted=True)),
    KnownForm("any separator but the tab", lambda top: top.dialect.separator != "\t", read_with(quoted=True)),
]

# 4. The header, unless `header=False` is given. `column_names` has the usual names.
HEADER_FORMS = [
    HeaderForm("SNAP's last comment: `# FromNodeId ToNodeId`", headers.in_last_comment),
    HeaderForm("the usual names, under any caption", headers.with_known_names),
    HeaderForm("`header=True` is given", headers.as_requested),
    HeaderForm("any words above columns of numbers", headers.above_numbers),
]

# 5. The columns. An adjacency list has none, and goes on in `list_forms` instead.
COLUMN_FORMS = [
    KnownForm("a file without header and rows", columns.is_empty, read_with()),
    KnownForm("NetworkX's edge list: `a b {}`", columns.has_networkx_rows, columns.read_two_before_braces),
    KnownForm("WikiLinkGraphs, which quotes far down", header_has("page_title_from"), columns.read_quoted),
    KnownForm("quotes in the header", header_has(r'(^|\t)"'), columns.read_quoted),
    KnownForm('doubled quotes under a header: `"a ""b"""`', columns.has_doubled_quotes, columns.read_quoted),
    KnownForm("any other table", always, columns.read),
]

# 6. The titles. A file of none of these forms has them as they stand.
TITLE_FORMS = [
    KnownForm("wikigraph's own CSV, with a ' before each formula", values.is_own_csv, values.read_without_guards)
]
