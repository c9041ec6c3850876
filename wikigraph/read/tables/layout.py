"""Decides from the top of a text file where its rows begin, and in what dialect they are.

The decision is taken once for a file, so that all its blocks are read alike. `forms` has what is known about files;
this module takes the steps in order.
"""

import codecs
import logging
import re
from dataclasses import dataclass, field, replace

from wikigraph.io.text import encoding_of, new_decoder
from wikigraph.options import TextOptions
from wikigraph.read.tables import forms
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.forms import KnownForm, LineRole
from wikigraph.read.tables.layout_lists import read_as_lists
from wikigraph.read.tables.layout_values import with_decimal_mark
from wikigraph.read.tables.sampling import CSV_MARKS, FileTop, fields_of, is_filled, is_spaced

log = logging.getLogger(__name__)

_BYTE_ORDER_MARK = "\ufeff"
_PLAINLY_NO_ROW = re.compile(r"[#%] [^\t]*\Z|sep=")


@dataclass(frozen=True)
class Layout:
    """How to read a text file.

    Attributes:
        encoding: what the file must be decoded from; None if its own bytes are fit to read.
        top_lines: the count of lines above the first row.
        top_bytes: the size of those lines in UTF-8, with any byte-order mark.
    """

    dialect: Dialect = field(default_factory=Dialect)
    encoding: str | None = None
    top_lines: int = 0
    top_bytes: int = 0


def is_plain_text(head: bytes, options: TextOptions) -> bool:
    """Whether a file that starts with `head` is UTF-8 whose lines end in LF or CRLF."""
    is_utf8 = codecs.lookup(options.encoding or encoding_of(head)).name == "utf-8"
    lines_end_in_cr = b"\n" not in head and b"\r" in head[:-1]
    return is_utf8 and not lines_end_in_cr


def find_layout(name: str, head: bytes, is_whole: bool, kind: str, options: TextOptions) -> Layout | None:
    """The layout of a file that starts with `head`; None if more of the file is needed to tell.

    `is_whole` says that `head` is the whole file. `kind` is "graph" or "ranks".
    """
    if is_plain_text(head, options):
        encoding = None
        text = head.decode("utf-8", "surrogateescape")
    else:
        encoding = options.encoding or encoding_of(head)
        text = new_decoder(encoding, "replace").decode(head, is_whole)
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    lines = _whole_lines(text.removeprefix(mark), is_whole)
    comment_count = _count_comments(lines, options)
    if comment_count == len(lines) and not is_whole:
        return None
    top = _examined(FileTop(name, lines, comment_count, kind, options))
    above_rows = mark + "".join(lines[: top.first_row])
    return Layout(top.dialect, encoding, top.first_row, len(above_rows.encode("utf-8", "surrogateescape")))


def _examined(top: FileTop) -> FileTop:
    """The top with its whole dialect, and with its first row below any header."""
    top = _read_as_known(top, forms.SEPARATOR_FORMS)
    top = _read_as_known(top, forms.QUOTING_FORMS)
    top = _with_spacing(top)
    top = _with_line_breaks(top)
    top = _with_header_and_comments(top)
    if top.options.adjacency:
        return read_as_lists(top)
    top = _read_as_known(top, forms.COLUMN_FORMS)
    top = _read_as_known(top, forms.TITLE_FORMS)
    return with_decimal_mark(top)


def _read_as_known(top: FileTop, table: list[KnownForm]) -> FileTop:
    for form in table:
        if form.sign(top):
            return form.read(top)
    return top


def _whole_lines(text: str, is_whole: bool) -> list[str]:
    """The lines with their ends. A last line without an end counts only if the file ends there."""
    *ended, rest = text.split("\n")
    lines = [f"{line}\n" for line in ended]
    if is_whole and rest:
        lines.append(rest)
    return lines


def _count_comments(lines: list[str], options: TextOptions) -> int:
    """How many comments and blank lines the file starts with."""
    for count, line in enumerate(lines):
        role = _role_of(line)
        if role is LineRole.ROW or (role is LineRole.COMMENT_UNLESS_NO_HEADER and options.header is False):
            return count
    return len(lines)


def _role_of(line: str) -> LineRole:
    for form in forms.TOP_LINES:
        if re.match(form.sign, line):
            return form.role
    return LineRole.ROW


def _with_spacing(top: FileTop) -> FileTop:
    """Finds whether a space follows each separator. The first line may be a header that is written otherwise."""
    rows = top.few_rows[1:] or top.few_rows
    return top.with_dialect(spaced=is_spaced(top.dialect.separator, rows))


def _with_line_breaks(top: FileTop) -> FileTop:
    """Finds whether quoted fields hold line breaks. If they do, each row is put on one line, for the later steps.

    A file with such breaks cannot be cut at any line end, and so is read on one core. `quoted=True` asks for that in
    any CSV.
    """
    dialect = top.dialect
    if dialect.separator not in CSV_MARKS or dialect.backslashes or top.options.adjacency:
        return top
    text = "".join(top.rows).encode("utf-8", "surrogateescape")
    joined = dialect.with_rows_joined(text)
    if joined == text:
        return top.with_dialect(multiline=top.options.quoted)
    rows = joined.decode("utf-8", "surrogateescape").removesuffix("\n").split("\n")
    lines = top.lines[: top.first_row] + [f"{row}\n" for row in rows]
    return replace(top, lines=lines).with_dialect(multiline=True)


def _with_header_and_comments(top: FileTop) -> FileTop:
    """Notes the header and the comments in the dialect, as they come again where files are joined by `cat`."""
    header = _find_header(top)
    comments = {line: top.lines[line] for line in range(top.first_row) if is_filled(top.lines[line]) and line != header}
    if header is not None:
        if top.options.header is None:
            log.warning(
                "%s: line %d is taken for a header, and skipped (`header=False` keeps it)", top.name, header + 1
            )
        top = replace(top, first_row=max(top.first_row, header + 1))
        top = top.with_dialect(header=top.lines[header].rstrip("\r\n"))
    _report_comments(top, comments)

    marks = set()
    for comment in comments.values():
        if comment.startswith("% "):
            marks.add("% ")
        elif comment.startswith("# ") and ("\t" in comment or header is not None):
            marks.add("# ")
    return top.with_dialect(comments=tuple(sorted(marks)))


def _find_header(top: FileTop) -> int | None:
    if top.options.header is False:
        return None
    for form in forms.HEADER_FORMS:
        line = form.find(top)
        if line is not None:
            return line
    return None


def _report_comments(top: FileTop, comments: dict[int, str]) -> None:
    """Warns of the first comment that may be a row. If none may be, says only that comments are skipped."""
    for line, comment in comments.items():
        has_two_fields = len(fields_of(top.dialect, comment.strip())) == 2
        if has_two_fields and not _PLAINLY_NO_ROW.match(comment):
            message = "%s: line %d looks like a row, but is skipped as a comment (`header=False` keeps it)"
            log.warning(message, top.name, line + 1)
            return
    if comments:
        first = comments[min(comments)]
        log.info("%s: comment lines are skipped, such as %r", top.name, first.strip()[:60])
