"""The one decision about a text file, taken from its top: where its rows begin, and in what dialect they are.

`find_layout` takes it in steps: the separator, the header, the columns, and what those hold. The modules `layout_*`
have the longer steps.
"""

import codecs
import csv
import logging
import os
import re
from dataclasses import dataclass, replace
from itertools import islice

from wikigraph.errors import InputError
from wikigraph.io.text import encoding_of, new_decoder
from wikigraph.options import TextOptions
from wikigraph.read.tables.column_names import pick_attributes, pick_columns
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.layout_header import find_header, separator_of_header
from wikigraph.read.tables.layout_lists import refuse_lists, with_lists
from wikigraph.read.tables.layout_values import with_guards, with_numbers
from wikigraph.read.tables.sampling import (
    CSV_MARKS,
    FEW_LINES,
    QUOTED_CSV_FIELD,
    fields_of,
    first_filled,
    is_spaced,
    names_in,
)

log = logging.getLogger(__name__)

_BYTE_ORDER_MARK = "\ufeff"
_SPARK_PART = re.compile(r"part-.*[-.]c\d+\.csv(\.\w+)?")
_EXCELS_HINT = re.compile(r"sep=([,;|])\s*")
_NETWORKX_ROW = re.compile(r"\S+ \S+ \{.*\}\s*")
_DOUBLED_QUOTES = re.compile(r'(?:^|\t)"[^\t"]*+(?:""[^\t"]*+)++"(?:\t|\r?$)')


@dataclass(frozen=True)
class Layout:
    """Rows begin after `top_lines` lines, which as UTF-8 take `top_bytes`. `encoding` is None if the file's own
    bytes are fit to read."""

    dialect: Dialect = Dialect()  # noqa: RUF009 (it is frozen)
    encoding: str | None = None
    top_lines: int = 0
    top_bytes: int = 0


def is_plain_text(head: bytes, options: TextOptions) -> bool:
    """Whether a file that starts so is UTF-8 whose lines end in LF or CRLF."""
    is_utf8 = codecs.lookup(options.encoding or encoding_of(head)).name == "utf-8"
    return is_utf8 and (b"\n" in head or b"\r" not in head[:-1])


def find_layout(name: str, head: bytes, is_whole: bool, kind: str, options: TextOptions) -> Layout | None:
    """The layout of a file that starts with `head`; None if more of the file is needed to tell."""
    encoding = options.encoding or encoding_of(head)
    if is_plain_text(head, options):
        layout, text = Layout(), head.decode("utf-8", "surrogateescape")
    else:
        layout, text = Layout(encoding=encoding), new_decoder(encoding, "replace").decode(head, is_whole)
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    *ended, rest = text.removeprefix(mark).split("\n")
    saved_lines = [f"{line}\n" for line in ended]
    if is_whole and rest:
        saved_lines.append(rest)
    top = next((k for k, line in enumerate(saved_lines) if not _is_comment_or_blank(line, options)), len(saved_lines))
    if top == len(saved_lines) and not is_whole:
        return None

    dialect = _find_dialect(name, saved_lines, top, kind, options)
    dialect, lines = _with_line_breaks(dialect, saved_lines, top, options)
    header = None if options.header is False else find_header(lines, top, dialect, kind, options)
    comments = [k for k in range(top) if lines[k].lstrip(" \t\r\n,;") and k != header]
    _report_skipped(name, lines, comments, header if options.header is None else None, dialect)
    if header is not None:
        top = max(top, header + 1)
        dialect = replace(dialect, header=lines[header].rstrip("\r\n"))
    dialect = _with_comments(dialect, [lines[k] for k in comments])
    if options.adjacency:
        dialect = with_lists(name, lines[top:], dialect, options)
    else:
        dialect = _with_columns(name, lines[top:], dialect, kind, options)
        dialect = with_guards(name, lines, top, dialect, kind)
        dialect = with_numbers(name, lines, top, dialect, kind, options)
    top_bytes = len("".join([mark, *saved_lines[:top]]).encode("utf-8", "surrogateescape"))
    return replace(layout, dialect=dialect, top_lines=top, top_bytes=top_bytes)


def _with_comments(dialect: Dialect, comments: list[str]) -> Dialect:
    """Where files with a top of their own are joined by `cat`, it comes again."""
    marks = {line[:2] for line in comments if line[:2] == "% " or "\t" in line or dialect.header is not None}
    return replace(dialect, comments=tuple(sorted(marks & {"# ", "% "})))


def _is_comment_or_blank(line: str, options: TextOptions) -> bool:
    """A title can start with # or %, so a line with a tab is a comment only if it starts with `# `."""
    if "\t" in line.rstrip():
        return line.startswith("# ") and options.header is not False
    if line.startswith("#"):
        return options.header is not False or not re.match(r"#[^\s#]\S*[ ,;|]\S", line)
    return not line.strip(" \t\r\n,;") or bool(re.match(r"%(\s|\Z)|sep=.\s*\Z", line))  # The last is Excel's hint.


def _report_skipped(name: str, lines: list[str], comments: list[int], header: int | None, dialect: Dialect) -> None:
    if header is not None:
        log.warning("%s: line %d is taken for a header, and skipped (`header=False` keeps it)", name, header + 1)
    for k in comments:
        if len(fields_of(dialect, lines[k].strip())) == 2 and not re.match(r"[#%] [^\t]*\Z|sep=", lines[k]):
            log.warning(
                "%s: line %d looks like a row, but is skipped as a comment (`header=False` keeps it)", name, k + 1
            )
            return
    if comments:
        log.info("%s: comment lines are skipped, such as %r", name, lines[comments[0]].strip()[:60])


def _find_dialect(name: str, lines: list[str], top: int, kind: str, options: TextOptions) -> Dialect:
    """The separator and the quoting. The rows, with any header, start at `top`."""
    rows = lines[top:]
    if rows and "\t" not in rows[0] and re.match(r"(?i)\s*<(\?xml|mediawiki|!doctype|html|page>)", rows[0]):
        raise InputError(f"{name} is XML or HTML, not a table. To make a graph of a dump, run linkgraph on it.")
    # Quoted text is blanked, as the separators and apostrophes in titles mislead the Sniffer.
    filled = islice((line for line in rows if line.strip(" \r\n,;")), FEW_LINES)
    sample = [re.sub(r""""[^"]*"|["']""", "x", line[:1000].strip()) for line in filled]
    hint = _EXCELS_HINT.fullmatch(lines[0]) if top else None
    separator = options.sep or (hint[1] if hint else separator_of_header(first_filled(rows), kind, options))
    if not separator and "\t" in QUOTED_CSV_FIELD.sub("", "".join(rows)):
        separator = "\t"
    if kind == "graph" and not options.adjacency and not options.sep and separator in (None, "\t"):
        refuse_lists(name, rows)
    if not separator and options.adjacency:
        separator = " "  # Good enough to find a header. `with_lists` then looks closer.
    separator = separator or _sniff(name, sample)
    is_sparks = bool(_SPARK_PART.fullmatch(os.path.basename(name)))
    is_quoted = options.quoted or is_sparks or separator != "\t"
    first = first_filled(rows)
    return Dialect(separator, is_quoted, backslashes=is_sparks, spaced=is_spaced(separator, first[1:] or first))


def _with_line_breaks(dialect: Dialect, lines: list[str], top: int, options: TextOptions) -> tuple[Dialect, list[str]]:
    """Whether quoted fields hold line breaks; and as many lines, of which each has a whole row or is blank.

    Such a file cannot be cut at any line end, and so is read on one core. `quoted=True` asks for that in any CSV.
    """
    if dialect.separator not in CSV_MARKS or dialect.backslashes or options.adjacency:
        return dialect, lines
    text = "".join(lines[top:]).encode("utf-8", "surrogateescape")
    joined = dialect.with_rows_joined(text)
    if joined == text:
        return replace(dialect, multiline=options.quoted), lines
    rows = joined.decode("utf-8", "surrogateescape").removesuffix("\n").split("\n")
    return replace(dialect, multiline=True), lines[:top] + [f"{row}\n" for row in rows]


def _sniff(name: str, sample: list[str]) -> str:
    """The separator; or a tab, so that a file without one is reported line by line."""

    def fits(separator: str, lines: list[str]) -> bool:
        try:
            return bool(csv.Sniffer().sniff("\n".join(lines), separator))
        except csv.Error:
            return False

    # Titles with underscores for spaces, as in `Paris,_Texas Texas`, and NetworkX's attributes hold commas too.
    are_pairs = sample and all(len(line.split()) == 2 for line in sample)
    holds_all = [mark for mark in ",;|" if all(re.search(rf"[{mark}](?!_)", line) for line in sample)]
    splits_at_spaces = (are_pairs and not holds_all) or all(map(_NETWORKX_ROW.fullmatch, sample))
    if are_pairs and holds_all and not any(f"{holds_all[0]} " in line for line in sample):
        log.warning("%s: its rows fit a space and %r alike, and are split at that (see `sep=`)", name, holds_all[0])
    for candidates in (" ",) if splits_at_spaces else (",;|", " "):
        for part in (sample, sample[len(sample) // 2 :], sample[:1]):
            fitting = [separator for separator in candidates if (splits_at_spaces and part) or fits(separator, part)]
            if ";" in fitting and all(re.search(r";\d+(,\d+)?$", line) for line in part):
                return ";"  # The commas are decimal ones.
            if len(fitting) > 1:
                raise InputError(
                    f"{name} has no tabs, and its rows fit {fitting[0]!r} and {fitting[1]!r} alike. Give `sep=`."
                )
            if fitting == [" "]:
                log.warning("%s has no tabs, so a space is taken for its separator (see `sep=`)", name)
            if fitting:
                return fitting[0]
    return "\t"


def _with_columns(name: str, rows: list[str], dialect: Dialect, kind: str, options: TextOptions) -> Dialect:
    """The dialect with what the header and the first rows show of the columns."""
    header = dialect.header
    lines = first_filled(rows)
    if header and (re.search(r'(^|\t)"|page_title_from', header) or any(map(_DOUBLED_QUOTES.search, lines))):
        dialect = replace(dialect, quoted=True)  # WikiLinkGraphs' files are, whether or not their top shows it.
    sample = [fields_of(dialect, line) for line in lines]
    widths = set(map(len, sample))
    if dialect.separator == " " and not header and lines and all(map(_NETWORKX_ROW.fullmatch, lines)):
        if options.attribute_columns():
            raise InputError(f"{name} has its attributes in braces, not in columns. Use write_weighted_edgelist.")
        if not all(line.rstrip().endswith(" {}") for line in lines):
            log.warning("%s: the links' attributes, in braces, are not read", name)
        return replace(dialect, width=None)
    names = names_in(dialect, header)
    if len(names) < 2:
        # A last column may be empty in some rows, as labels are.
        is_even = len(widths) == 1 or {line.count("\t") + 1 for line in lines} == {max(widths, default=0)}
        width = max(2, *widths) if is_even or ((options.columns or options.attribute_columns()) and widths) else 2
        names = [f"column {k + 1}" for k in range(width)]
        if width > 2 and not options.columns and not options.attribute_columns():
            log.warning(
                "%s has %d columns and no header. Its first row is read as %r and %r; see also `adjacency=True`",
                name,
                width,
                *sample[0][:2],
            )
    if not header and not sample:  # An empty file has no column to lack.
        return dialect
    columns, attributes = pick_columns(name, names, kind, options), pick_attributes(name, names, options)
    return replace(dialect, columns=columns, width=len(names), attributes=attributes)
