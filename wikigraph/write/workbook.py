"""Writes rows as an Excel workbook with one sheet. Text stays text, whatever it looks like."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path

import pyarrow as pa
import wcwidth
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from minispark import Scratch
from minispark.fs import PathLike
from wikigraph.errors import OutputError, counted
from wikigraph.write.column_kinds import is_number
from wikigraph.write.printers.texts import as_text, decoded
from wikigraph.write.sheet_limits import MOST_CHARACTERS, check_sheet_size

log = logging.getLogger(__name__)

Value = str | bool | int | float | Decimal | None

# Excel keeps so many digits of a number, and turns the rest into zeros.
_MOST_DIGITS = 15
_LARGEST_NUMBER = 9.99999999999999e307
_CUT_MARK = " … [cut: too long for a cell]"
# A workbook says when it was made. With a fixed time, the same rows give the same bytes.
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)
# Excel reads _x000D_ as a character's code. This finds the x of such a text.
_X_OF_A_CODE = re.compile("(?<=_)(x)(?=[0-9A-Fa-f]{4})")
_WRITTEN_AS_A_CODE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")

_ROWS_AT_A_TIME = 4096
_BYTES_AT_A_TIME = 1 << 20
# Widths are in characters, and are fitted to the first rows.
_ROWS_TO_MEASURE = 1000
_WIDEST_COLUMN = 60
_WIDTH_OF_A_FLOAT = 11
_WIDTH_OF_THE_FILTER_BUTTON = 3
_MARGIN = 2


def workbook(schema: pa.Schema, tables: Iterable[pa.Table], scratch_parent: PathLike | None) -> Iterator[bytes]:
    """The bytes of the file, in pieces. It is made in a scratch directory, which is removed however this ends.

    No byte is known until all rows are written. Until then the pieces are empty, so that a caller can give up.
    """
    with _scratch_directory(scratch_parent) as directory:
        # Cells take a hundred times as long to write as to copy. So the rows are first counted into a plain file.
        _copy_rows(schema, tables, directory / "rows.arrow")
        with closing(_Sheet(directory / "rows.xlsx", schema.names)) as sheet:
            with pa.OSFile(str(directory / "rows.arrow")) as rows:
                for batch in pa.ipc.open_stream(rows):
                    yield b""
                    sheet.add(batch)
            sheet.save()
        with open(directory / "rows.xlsx", "rb") as file:
            yield from iter(partial(file.read, _BYTES_AT_A_TIME), b"")


@contextmanager
def _scratch_directory(parent: PathLike | None) -> Iterator[Path]:
    scratch = Scratch(parent)
    try:
        yield Path(scratch.made())
    except (OSError, FileCreateError) as error:
        cause = error.args[0] if isinstance(error, FileCreateError) else error
        if not cause.errno:  # The rows could not be read.
            raise
        raise OutputError(f"cannot write scratch files in {scratch.directory.parent}: {cause.strerror}.") from error
    finally:
        scratch.remove()


def _copy_rows(schema: pa.Schema, tables: Iterable[pa.Table], path: Path) -> None:
    """Raises as soon as there are more rows than a sheet holds."""
    rows = 0
    check_sheet_size(rows, len(schema))
    with open(path, "wb") as file, pa.ipc.new_stream(file, schema) as writer:
        for table in tables:
            rows += len(table)
            check_sheet_size(rows, len(schema))
            writer.write_table(table, _ROWS_AT_A_TIME)


class _Sheet:
    """A workbook's only sheet. Each row goes to a file beside `path` as soon as the next one starts."""

    def __init__(self, path: Path, names: list[str]) -> None:
        options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
        self._book = xlsxwriter.Workbook(str(path), options)
        self._book.set_properties({"created": _CREATED})
        self._sheet = self._book.add_worksheet()
        # With the format @, a cell stays text even when it is edited.
        self._text_format = self._book.add_format({"num_format": "@"})
        # The default format shows a number of twelve digits as 1.23457E+11.
        self._whole_format = self._book.add_format({"num_format": "0"})
        self._widths = [_width(name) + _WIDTH_OF_THE_FILTER_BUTTON for name in names]
        self._last_row = 0
        self._cut_texts = 0
        self._numbers_as_text = 0
        heading_format = self._book.add_format({"num_format": "@", "bold": True})
        for column, name in enumerate(names):
            self._write_text(column, name, heading_format)

    def add(self, batch: pa.RecordBatch) -> None:
        for row in zip(*map(_values, batch.columns), strict=True):
            self._last_row += 1
            for column, value in enumerate(row):
                self._write(column, value)
            if self._last_row <= _ROWS_TO_MEASURE:
                self._widths = list(map(max, self._widths, map(_width, row)))

    def save(self) -> None:
        """Writes the workbook, and warns of the values that it could not hold."""
        for column, width in enumerate(self._widths):
            self._sheet.set_column(column, column, min(width + _MARGIN, _WIDEST_COLUMN))
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, self._last_row, len(self._widths) - 1)
        # Excel would offer to turn the title 007 into a number.
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._book.close()
        if self._cut_texts:
            log.warning(
                "%s had more than the %s characters that Excel allows, and the rest was cut. Each such cell says so at "
                "its end; the formats csv and jsonl keep everything",
                counted(self._cut_texts, "cell"),
                f"{MOST_CHARACTERS:,}",
            )
        if self._numbers_as_text:
            log.warning(
                "the spreadsheet has %s as text, since Excel has no NaN, no infinity and only %d digits",
                counted(self._numbers_as_text, "number"),
                _MOST_DIGITS,
            )

    def close(self) -> None:
        """XlsxWriter leaves its file of rows open unless the workbook is saved, and Windows removes no open file."""
        self._sheet.row_data_fh.close()

    def _write(self, column: int, value: Value) -> None:
        if value is None or value == "":
            return
        if isinstance(value, str):
            self._write_text(column, value, self._text_format)
        elif isinstance(value, bool):
            self._sheet.write_boolean(self._last_row, column, value)
        elif _fits_a_cell(value):
            number_format = self._whole_format if not isinstance(value, float) and value == int(value) else None
            self._sheet.write_number(self._last_row, column, float(value), number_format)
        else:
            self._numbers_as_text += 1
            self._write_text(column, str(value), self._text_format)

    def _write_text(self, column: int, text: str, cell_format: "xlsxwriter.format.Format") -> None:
        if _is_too_long(text):
            self._cut_texts += 1
            text = _cut(text)
        if "_x" in text and len(runs := _X_OF_A_CODE.split(text)) > 1 and not _WRITTEN_AS_A_CODE.search(text):
            # XlsxWriter's own escape misses codes that overlap, as in _x0041_x0042_. No code reaches across runs.
            # But in a run, XlsxWriter escapes a control character twice.
            self._sheet.write_rich_string(self._last_row, column, *runs, cell_format)
        else:
            self._sheet.write_string(self._last_row, column, text, cell_format)


def _values(column: pa.Array) -> list[Value]:
    column = decoded(column)
    if not is_number(column.type) and not pa.types.is_boolean(column.type):
        column = as_text(column)
    return list(column.to_pylist())


def _fits_a_cell(number: int | float | Decimal) -> bool:
    """Whether Excel can hold the number. Only a float may be rounded."""
    if isinstance(number, float):
        return abs(number) <= _LARGEST_NUMBER  # This is false for NaN.
    if isinstance(number, int):
        return abs(number) < 10**_MOST_DIGITS
    return Decimal(f"{number:.{_MOST_DIGITS}g}") == number


def _is_too_long(text: str) -> bool:
    """Excel counts in UTF-16, where a character takes one or two units of two bytes."""
    return 2 * len(text) > MOST_CHARACTERS and len(text.encode("utf-16-le")) > 2 * MOST_CHARACTERS


def _cut(text: str) -> str:
    units = MOST_CHARACTERS - len(_CUT_MARK)
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", errors="ignore") + _CUT_MARK


def _width(value: Value) -> int:
    if isinstance(value, float):
        return _WIDTH_OF_A_FLOAT
    return 0 if value is None else wcwidth.width(str(value)[:_WIDEST_COLUMN])
