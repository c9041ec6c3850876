"""Reads a user's table: CSV, TSV or Parquet with a header, or a table in memory. One of its columns names pages.

`key_lists` reads the same files where they have only a key a line.
Every field of a text file is read as text. `column_types` then says what each column holds.
"""

import codecs
import csv
import io
import logging
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv

from minispark.fs import LocalFileSystem, find_files
from wikigraph.errors import InputError, UsageError
from wikigraph.io.compression import PACKED_SUFFIX
from wikigraph.io.paths import as_list, reading
from wikigraph.io.text import AsUtf8, encoding_of
from wikigraph.options import KeyedTableOptions
from wikigraph.read.kinds import FileKind, likely_kind, proven_kind
from wikigraph.read.source import Source
from wikigraph.read.tables.numbers import COMMA, POINT

log = logging.getLogger(__name__)

_SEPARATORS = "\t,;|"
_HEAD_BYTES = 1 << 16
_SAMPLED_ROWS = 50
# Arrow needs every row to fit in a block.
_BLOCK_BYTES = 16 << 20
# What may stand above the header: blank lines, comments, and Excel's hint of the separator.
# `# [[Sun]]` is no comment, but an item of a list in wikitext.
_TOP_LINE = re.compile(rb"(?:[ \t,;]*|(?P<comment># (?!\[\[)[^\n]*)|sep=(?P<separator>.)[ \t,;]*)\n")
# Mere hints of these kinds are enough for a refusal, since hardly any header starts as they do.
_MARKUP = FileKind.XML_DUMP, FileKind.HTML, FileKind.JSON
# These start like JSON, but are wikitext, or a title such as [REC].
_NOT_JSON = re.compile(r"\s*(\[\[[^\[{\"]|\{[{|]|\[[^\W\d])")
_QUOTED_FIELD = rb'"(?:[^"]++|"")*+"'
# A field that shows a TSV file to be quoted: it has quotes around it, and a doubled quote in it.
_QUOTED_IN_TSV = re.compile(rb'(?m)(?:^|\t)"[^"\t\n]*+(?:""[^"\t\n]*+)++"(?:\t|$)')


@dataclass(frozen=True)
class KeyedTable:
    """`name` is for messages. Only a text file has a `decimal_mark`, which is the one that is usual in such a file."""

    name: str
    rows: pa.Table
    decimal_mark: str | None = None
    # Whether it was separated by commas, as the CSV that wikigraph writes is.
    is_csv: bool = False


@dataclass(frozen=True)
class TextFile:
    """A file's `text` is in UTF-8, with LF for every line end. `name` is for messages."""

    name: str
    text: bytes

    def is_named(self, *suffixes: str) -> bool:
        """Whether its name ends in one of these, such as `csv`, before any suffix of a compression."""
        return bool(re.search(rf"(?i)\.({'|'.join(suffixes)}){PACKED_SUFFIX}?$", self.name))


class EncodingError(InputError):
    """A file is not text in the encoding that it is read in."""


def read_keyed_tables(given: Any, options: KeyedTableOptions) -> list[KeyedTable]:
    """`given` is an Arrow table or a DataFrame; or paths of files, directories or globs, with - for standard input."""
    if hasattr(given, "to_frame"):  # A Series of pandas has its keys in its index.
        given = given.to_frame()
    if hasattr(given, "__arrow_c_stream__"):
        try:
            return [KeyedTable("the table", _with_index_first(pa.table(given)))]
        except (ValueError, pa.ArrowException) as error:
            raise InputError(f"the table cannot be read: {error}") from error
    files = (load_file(name, options) for name in file_names(as_list(given)))
    return [table_in(file, options) if isinstance(file, TextFile) else file for file in files]


def _with_index_first(table: pa.Table) -> pa.Table:
    """pandas shows a frame's index before its columns, but stores it after them. Its user means the order shown."""
    stored_index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    places = range(table.num_columns)
    index = [place for place in places if table.column_names[place] in stored_index]
    return table.select([*index, *(place for place in places if place not in index)])


def file_names(paths: list[str]) -> list[str]:
    """The files that some paths, directories and globs stand for."""
    names: list[str] = []
    for path in paths:
        with reading(path):
            found = [path] if path == "-" else find_files([path])
        if not found:
            raise InputError(f"{path} holds no file to read. Check the path.")
        names += found
    seen = set()
    for name in names:
        resolved = LocalFileSystem().resolve(name)
        if resolved in seen:
            raise UsageError(f"{name} is given twice")
        seen.add(resolved)
    return names


def load_file(path: str, options: KeyedTableOptions) -> KeyedTable | TextFile:
    """The table in a Parquet file, or the text of any other."""
    source = Source.at(path, LocalFileSystem())
    head = source.head(_HEAD_BYTES)
    if proven_kind(head) is FileKind.PARQUET:
        return KeyedTable(source.name, _with_index_first(_read_parquet(source)))
    kind = likely_kind(head)
    if kind is FileKind.PAGE_VIEWS and not options.header:
        advice = "{name} seems to be {kind}, which only `attach` reads. From a pipe, that needs `project=`."
        raise kind.refusal(source.name, advice)
    encoding = options.encoding or encoding_of(head)
    is_markup = kind in _MARKUP and not _NOT_JSON.match(head.decode(encoding, "ignore").removeprefix("\ufeff"))
    if kind and (proven_kind(head) or (is_markup and not options.header)):
        raise kind.refusal(source.name, "{name} seems to be {kind}, and no CSV, TSV or Parquet file. Save it as one.")
    text = _content(source, encoding).removeprefix(codecs.BOM_UTF8)
    if b"\0" in text[:_HEAD_BYTES]:
        raise EncodingError(f"{source.name} has zero bytes, and so is not text in {encoding}. Save it as UTF-8 text.")
    return TextFile(source.name, text)


def _content(source: Source, encoding: str | None) -> bytes:
    """The unpacked bytes. Text in an `encoding` comes as UTF-8, with LF for every line end."""
    with reading(source.name), source.open_raw() as raw, source.decoded(raw) as content:
        stream = AsUtf8(content, encoding) if encoding else content
        gathered = io.BytesIO()
        try:
            while piece := stream.read(1 << 20):
                gathered.write(piece)
        except EOFError as error:
            raise InputError(f"{source.name} is cut short, or is not in the `encoding=` that it is read in.") from error
        except UnicodeError as error:
            raise EncodingError(
                f"{source.name} is not text in {encoding}. Give its `encoding=`, such as cp1252, or save it as UTF-8."
            ) from error
    return gathered.getvalue()


def _read_parquet(source: Source) -> pa.Table:
    import pyarrow.parquet as pq

    try:
        return pq.ParquetFile(pa.BufferReader(_content(source, None))).read()
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{source.name} is a Parquet file that is damaged or cut short: {error}") from error


@dataclass(frozen=True)
class _TextForm:
    """The header starts at the byte `start`, after so many `top_lines`."""

    start: int
    top_lines: int
    separator: str
    is_quoted: bool


def from_its_header(file: TextFile) -> TextFile:
    """The file without the blank lines, comments and hints that may stand above a header."""
    start = _start_of_header(file)
    if comments := file.text.count(b"\n# ", 0, start) + file.text.startswith(b"# ", 0, start):
        log.info("%s: lines at its top that are skipped as comments: %d", file.name, comments)
    return TextFile(file.name, file.text[start:])


def first_line_of(file: TextFile) -> str:
    """The line that would be the header. It is empty if there is none."""
    start = _start_of_header(file)
    line, _, _ = file.text[start : start + _HEAD_BYTES].partition(b"\n")
    return line.decode("utf-8", "ignore").strip(" ")


def _start_of_header(file: TextFile) -> int:
    start = 0
    while line := _TOP_LINE.match(file.text, start):
        start = line.end()
    return start


def rough_fields(line: str) -> list[str]:
    """A line cut at every usual separator, unless it is a single quoted field."""
    if re.fullmatch(_QUOTED_FIELD, line.encode()):
        return [line[1:-1]]
    return [field.strip(' "') for field in re.split(f"[{_SEPARATORS}]", line)] if line else []


def table_in(file: TextFile, options: KeyedTableOptions) -> KeyedTable:
    """The rows of CSV or TSV, under their header."""
    name = file.name
    # Arrow finds no header in a single line that does not end.
    text = file.text if file.text.endswith(b"\n") else file.text + b"\n"
    form = _form_of(name, text, options)
    if form.is_quoted:
        _check_quotes(name, text, form)
    header, *_ = _first_rows(text, form.start, form.separator, form.is_quoted)
    # The header is read as a row, since its names may be empty or repeated.
    numbers = [str(number) for number in range(len(header))]
    ragged: list[pa.csv.InvalidRow] = []

    def skip_if_blank(row: pa.csv.InvalidRow) -> str:
        if not row.text.strip(f" \t{form.separator}"):
            return "skip"
        ragged.append(row)
        return "error"

    try:
        rows = pa.csv.read_csv(
            pa.py_buffer(text).slice(form.start),
            pa.csv.ReadOptions(use_threads=False, block_size=_BLOCK_BYTES, column_names=numbers),
            pa.csv.ParseOptions(
                delimiter=form.separator,
                quote_char='"' if form.is_quoted else False,
                newlines_in_values=form.is_quoted,
                invalid_row_handler=skip_if_blank,
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(numbers, pa.large_string())),
        )
    except pa.ArrowInvalid as error:
        if ragged:
            raise _ragged_row_error(name, text, form, ragged[0]) from error
        raise InputError(f"{name} cannot be read as a table: {error}") from error
    names = [column[0].as_py() for column in rows.columns]
    decimal_mark = COMMA if form.separator == ";" else POINT
    return KeyedTable(name, rows.slice(1).rename_columns(names), decimal_mark, is_csv=form.separator == ",")


def _form_of(name: str, text: bytes, options: KeyedTableOptions) -> _TextForm:
    start = 0
    top_lines = 0
    separator = options.sep
    while line := _TOP_LINE.match(text, start):
        if line["comment"]:
            log.info("%s: line %d is skipped as a comment", name, top_lines + 1)
        if line["separator"]:
            separator = separator or line["separator"].decode()
        start = line.end()
        top_lines += 1
    if start == len(text):
        raise InputError(f"{name} is empty: it has neither a header nor rows.")
    separator = separator or _separator_of(name, text, start)
    is_quoted = separator != "\t" or options.quoted or _tsv_is_quoted(text, start)
    return _TextForm(start, top_lines, separator, is_quoted)


def _separator_of(name: str, text: bytes, start: int) -> str:
    """A tab if the header has one. Otherwise the mark in the header that cuts the most rows into as many fields."""
    fitting_rows = {}
    for separator in _SEPARATORS:
        header, *rows = _first_rows(text, start, separator, is_quoted=separator != "\t")
        if len(header) > 1:
            fitting_rows[separator] = sum(len(row) == len(header) for row in rows)
    if not fitting_rows or "\t" in fitting_rows:
        return "\t"
    best = [separator for separator, count in fitting_rows.items() if count == max(fitting_rows.values())]
    if len(best) > 1:
        raise InputError(f"{name} has no tabs, and its rows fit {best[0]!r} and {best[1]!r} alike. Give `sep=`.")
    return best[0]


def _first_rows(text: bytes, start: int, separator: str, is_quoted: bool) -> list[list[str]]:
    sample = io.StringIO(text[start : start + _HEAD_BYTES].decode("utf-8", "ignore"))
    reader = csv.reader(sample, delimiter=separator, quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE)
    return list(islice(reader, _SAMPLED_ROWS))


def _tsv_is_quoted(text: bytes, start: int) -> bool:
    """A title may start with a quote, so a TSV file counts as quoted only if its header or a field shows that it is."""
    if b'"' not in text:
        return False
    header = text[start : text.index(b"\n", start)]
    return header.startswith(b'"') or b'\t"' in header or bool(_QUOTED_IN_TSV.search(text, start))


def _check_quotes(name: str, text: bytes, form: _TextForm) -> None:
    """Arrow would let a quote that is never closed swallow the rows after it."""
    if b'"' not in text:
        return
    separator = re.escape(form.separator.encode())
    whole_fields = re.compile(rb'(?:(?:%s *+|(?!")[^%s\n]*+)[%s\n])*+' % (_QUOTED_FIELD, separator, separator))
    matched = whole_fields.match(text, form.start)
    if matched and matched.end() < len(text):
        line = text.count(b"\n", 0, matched.end()) + 1
        raise InputError(
            f"{name}, line {line:,}: a field starts with a quote and does not end with one. "
            "Put quotes around the whole field, and double each quote in it."
        )


def _ragged_row_error(name: str, text: bytes, form: _TextForm, row: "pa.csv.InvalidRow") -> InputError:
    advice = "the right `sep=`" if form.is_quoted else "the right `sep=`, or `quoted=True`"
    place = text.find(b"\n" + row.text.encode() + b"\n", form.start)
    line = text.count(b"\n", 0, place + 1) + 1
    return InputError(
        f"{name}, line {line:,}: the header in line {form.top_lines + 1} has {row.expected_columns} fields, and this "
        f"row has {row.actual_columns}: {row.text[:100]!r}. Mend the row, or give {advice}."
    )
