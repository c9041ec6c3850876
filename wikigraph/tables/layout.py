"""Works out, from the top of a text file, its dialect and where its rows begin."""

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
from wikigraph.tables.dialect import Dialect

log = logging.getLogger(__name__)

# For each kind of table, the pairs of column names that make a row its header. The first that fits is taken:
# beside a score, "rank" is a place.
HEADERS = {
    "graph": [
        ("source", "target"),
        ("source", "destination"),
        ("src", "dst"),
        ("src", "dest"),
        ("from", "to"),
        ("fromnodeid", "tonodeid"),
        ("sourcetitle", "targettitle"),
        ("pagetitlefrom", "pagetitleto"),
        ("linksource", "linktarget"),
    ],
    "ranks": [(name, value) for name in ("title", "page", "id", "node") for value in ("pagerank", "score", "rank")],
}
_SPARK_PART = re.compile(r"part-.*[-.]c\d+\.csv(\.\w+)?")
_MAX_CAPTION_LINES = 5
_SAMPLE_LINES = 50


@dataclass(frozen=True)
class Layout:
    """Rows begin after `top_lines` lines, which as UTF-8 take `top_bytes`. `encoding` is None if the file's own
    bytes are fit to read."""

    dialect: Dialect = Dialect()  # noqa: RUF009 (it is frozen)
    encoding: str | None = None
    top_lines: int = 0
    top_bytes: int = 0


def header_columns(names: list[str], kind: str) -> tuple[int, int] | None:
    """Where a table's two columns are, if `names` are their usual names."""
    plain = [re.sub(r'[\s_"]|^#', "", name).lower() for name in names]
    return next(((plain.index(a), plain.index(b)) for a, b in HEADERS[kind] if a in plain and b in plain), None)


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
    lines = re.findall(r".*\n|.+\Z" if is_whole else r".*\n", text.removeprefix(mark))
    top = next((k for k, line in enumerate(lines) if not _is_comment_or_blank(line)), len(lines))
    if top == len(lines) and not is_whole:
        return None
    dialect = _find_dialect(name, lines[top:], options)
    if options.header is not False and (found := _find_header(lines[top:], dialect, kind, options.header)):
        place, dialect = found
        top += place + 1
        if options.header is None:
            log.warning("%s: line %d is taken for a header, and skipped (`header=False` keeps it)", name, top)
        if dialect.width > 2:
            log.warning("%s: only columns %d and %d are read", name, *(column + 1 for column in dialect.columns))
    top_bytes = len("".join([mark, *lines[:top]]).encode("utf-8", "surrogateescape"))
    return replace(layout, dialect=dialect, top_lines=top, top_bytes=top_bytes)


def _is_comment_or_blank(line: str) -> bool:
    if "\t" in line.rstrip():
        return False
    return not line.strip(" \t\r\n,;") or line.startswith("#") or bool(re.fullmatch(r"sep=.\s*", line))  # Excel's hint.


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
    separator = options.sep or ("\t" if any("\t" in line for line in lines) else _sniff(name, sample))
    is_spaced = separator in ",;|" and all(f"{separator} " in line for line in sample[1:] or sample)
    is_spaced = is_spaced and not re.search(rf"{re.escape(separator)}[^ ]", "".join(f"{line} " for line in sample[1:]))
    return Dialect(separator, options.quoted or is_sparks or separator != "\t", is_sparks, is_spaced)


def _sniff(name: str, sample: list[str]) -> str:
    """The separator; or a tab, so that a file without one is reported line by line."""

    def fits(separator: str, lines: list[str]) -> bool:
        try:
            return bool(csv.Sniffer().sniff("\n".join(lines), separator))
        except csv.Error:
            return False

    for candidates in (",;|", " "):
        for part in (sample, sample[len(sample) // 2 :], sample[:1]):
            fitting = [separator for separator in candidates if fits(separator, part)]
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


def _find_header(lines: list[str], dialect: Dialect, kind: str, certain: bool | None) -> tuple[int, Dialect] | None:
    """The header's place among the lines, under any caption, and the dialect as the header shows it."""
    filled = ((k, line) for k, line in enumerate(lines) if line.strip(" \t\r\n,;"))
    first_row = None
    for place, line in islice(filled, _MAX_CAPTION_LINES + 1):
        names = line.rstrip("\r\n").rstrip(dialect.separator).split(dialect.separator)
        if columns := header_columns(names, kind):
            quoted = dialect.quoted or names[columns[0]].startswith('"')
            if dialect.separator == " " and names[0] == "#":
                return place, dialect
            return place, replace(dialect, quoted=quoted, columns=columns, width=len(names))
        if len(names) > 1:
            if first_row or dialect.separator == "\t":
                break
            first_row = place, dialect  # Or a caption that has a comma in it; the next line tells.
    else:
        place = 0
    return (first_row or (place, dialect)) if certain and lines else None
