"""The one decision about a text file, taken from its top: where its rows begin, and in what dialect they are."""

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
from wikigraph.tables.column_names import known_columns, names_an_attribute, pick_attributes, pick_columns
from wikigraph.tables.dialect import Dialect

log = logging.getLogger(__name__)

_SPARK_PART = re.compile(r"part-.*[-.]c\d+\.csv(\.\w+)?")
_MAX_CAPTION_LINES = 5
_SAMPLE_LINES, _NUMBERS_SEEN = 50, 1000
_NUMBER = re.compile(r"\s*[+-]?(\d+([.,]\d*)?|\.\d+)([eE][+-]?\d+)?\s*")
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
    mark = "\ufeff" * text.startswith("\ufeff")
    *ended, rest = text.removeprefix(mark).split("\n")
    lines = [f"{line}\n" for line in ended] + [rest] * (is_whole and bool(rest))
    top = next((k for k, line in enumerate(lines) if not _is_comment_or_blank(line, options)), len(lines))
    if top == len(lines) and not is_whole:
        return None
    dialect = _find_dialect(name, lines[top:], options)
    header = None if options.header is False or options.adjacency else _find_header(lines, top, dialect, kind, options)
    comments = [k for k in range(top) if lines[k].lstrip(" \t\r\n,;") and k != header]
    _report_skipped(name, lines, comments, header if options.header is None else None, dialect)
    top = top if header is None else max(top, header + 1)
    dialect = _with_columns(name, None if header is None else lines[header], lines[top:], dialect, kind, options)
    # Where files with a top of their own are joined by `cat`, it comes again.
    marks = {
        lines[k][:2]
        for k in comments
        if lines[k][:2] == "% " or (lines[k][:2] == "# " and "\t" in lines[k]) or header is not None
    }
    dialect = replace(
        dialect,
        header=None if header is None else lines[header].rstrip("\r\n"),
        comments=tuple(sorted(marks & {"# ", "% "})),
    )
    top_bytes = len("".join([mark, *lines[:top]]).encode("utf-8", "surrogateescape"))
    return replace(layout, dialect=dialect, top_lines=top, top_bytes=top_bytes)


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
        if len(_fields(dialect, lines[k].strip())) == 2 and not re.match(r"[#%] [^\t]*\Z|sep=", lines[k]):
            log.warning(
                "%s: line %d looks like a row, but is skipped as a comment (`header=False` keeps it)", name, k + 1
            )
            return
    if comments:
        log.info("%s: comment lines are skipped, such as %r", name, lines[comments[0]].strip()[:60])


def _find_dialect(name: str, lines: list[str], options: TextOptions) -> Dialect:
    if (
        lines
        and "\t" not in lines[0]
        and re.match(r"\s*<(\?xml|mediawiki|!doctype|html|page>)", lines[0], re.IGNORECASE)
    ):
        raise InputError(f"{name} is XML or HTML, not a table. To make a graph of a dump, run linkgraph on it.")
    is_sparks = bool(_SPARK_PART.fullmatch(os.path.basename(name)))
    # Quoted text is blanked, as the separators and apostrophes in titles mislead the Sniffer.
    filled = islice((line for line in lines if line.strip(" \r\n,;")), _SAMPLE_LINES)
    sample = [re.sub(r""""[^"]*"|["']""", "x", line[:1000].strip()) for line in filled]
    separator = options.sep or ("\t" if any("\t" in line for line in lines) else None)
    if not separator and options.adjacency:
        separator = (
            " " if any(" " in line for line in sample) else next((m for m in ",;|" if m in "".join(sample)), " ")
        )
    separator = separator or _sniff(name, sample)
    is_spaced = separator in ",;|" and all(f"{separator} " in line for line in sample[1:] or sample)
    is_spaced = is_spaced and not re.search(rf"{re.escape(separator)}[^ ]", "".join(f"{line} " for line in sample[1:]))
    return Dialect(
        separator, quoted=options.quoted or is_sparks or separator != "\t", backslashes=is_sparks, spaced=is_spaced
    )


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
    is_spaced = (are_pairs and not holds_all) or all(map(_NETWORKX_ROW.fullmatch, sample))
    if are_pairs and holds_all and not any(f"{holds_all[0]} " in line for line in sample):
        log.warning("%s: its rows fit a space and %r alike, and are split at that (see `sep=`)", name, holds_all[0])
    for candidates in (" ",) if is_spaced else (",;|", " "):
        for part in (sample, sample[len(sample) // 2 :], sample[:1]):
            fitting = [separator for separator in candidates if (is_spaced and part) or fits(separator, part)]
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


def _fields(dialect: Dialect, line: str) -> list[str]:
    """Without the empty ones at its end."""
    try:
        fields = dialect.fields(line)
    except csv.Error:
        fields = line.rstrip("\r\n").split(dialect.separator)
    while fields and not fields[-1].strip():
        fields.pop()
    return fields


def _find_header(lines: list[str], top: int, dialect: Dialect, kind: str, options: TextOptions) -> int | None:
    """The header's line: one with known names, under any caption or as the last comment; or words above numbers."""
    filled = list(islice((k for k in range(top, len(lines)) if lines[k].strip(" \t\r\n,;")), _NUMBERS_SEEN))
    if top and lines[top - 1].startswith("#") and known_columns(_names(dialect, lines[top - 1]), kind, options):
        return top - 1
    rows = []
    for k in filled[: _MAX_CAPTION_LINES + 1]:
        if known_columns(names := _fields(dialect, lines[k]), kind, options) or names_an_attribute(names, options):
            return k
        rows += [k] * (len(names) > 1)
        if len(rows) > (dialect.separator != "\t"):  # Without tabs, the first may be a caption with a comma in it.
            break
    if not filled or options.header:
        return next(iter(rows + filled), None)
    numeric = [[bool(_NUMBER.fullmatch(field)) for field in _fields(dialect, lines[k])[:2]] for k in filled]
    first, *others = numeric if kind == "graph" else [row[1:] for row in numeric]
    return (
        filled[0]
        if others and rows[:1] == filled[:1] and not any(first) and all(row and all(row) for row in others)
        else None
    )


def _names(dialect: Dialect, header: str) -> list[str]:
    return _fields(dialect, header.removeprefix("# "))


def _with_columns(
    name: str, header: str | None, rows: list[str], dialect: Dialect, kind: str, options: TextOptions
) -> Dialect:
    """The dialect with what the header and the first rows show of the columns."""
    if options.adjacency:
        if any(len(_fields(dialect, line)) == 1 for line in rows):
            log.info("%s: a page that is alone on its line is in the graph only if another links to it", name)
        return replace(dialect, adjacency=True)
    lines = list(islice((line for line in rows if line.strip(" \t\r\n,;")), _SAMPLE_LINES))
    if header and (re.search(r'(^|\t)"|page_title_from', header) or any(map(_DOUBLED_QUOTES.search, lines))):
        dialect = replace(dialect, quoted=True)  # WikiLinkGraphs' files are, whether or not their top shows it.
    sample = [_fields(dialect, line) for line in lines]
    widths = set(map(len, sample))
    if dialect.separator == " " and not header and lines and all(map(_NETWORKX_ROW.fullmatch, lines)):
        if options.attribute_columns():
            raise InputError(f"{name} has its attributes in braces, not in columns. Use write_weighted_edgelist.")
        if not all(line.rstrip().endswith(" {}") for line in lines):
            log.warning("%s: the links' attributes, in braces, are not read", name)
        return replace(dialect, width=None)
    names = _names(dialect, header) if header else []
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
    ranks = [row[columns[1]] for row in sample if len(row) > columns[1]]
    decimal_comma = kind == "ranks" and (dialect.separator == ";" or not any("." in rank for rank in ranks))
    decimal_comma |= attributes.weights is not None and dialect.separator == ";"
    return replace(dialect, columns=columns, width=len(names), decimal_comma=decimal_comma, attributes=attributes)
