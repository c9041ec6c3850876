"""Rows that are an Arrow batch of two columns, and then those of any attributes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.blocks import Links
from wikigraph.columns.strings import Spans, Strings
from wikigraph.errors import InputError
from wikigraph.io.paths import reading
from wikigraph.native.arrays import Flags
from wikigraph.native.spans import NEWLINE, TAB
from wikigraph.read.tables.attributes import Attributes
from wikigraph.read.tables.numbers import POINT, DecimalMark, parse_numbers, thousands_error
from wikigraph.read.tables.rows import PROBLEMS_NAMED, ParsedRanks, rank_problems

# About what a row would take as text. Splits and blocks are measured in such bytes.
ROW_BYTES = 50


@dataclass(frozen=True)
class ArrowRows:
    """A batch that has `rows_before` rows of its table before it.

    A row whose two fields are both null or empty is blank, as in a spreadsheet, and is passed over.
    """

    name: str
    batch: pa.RecordBatch
    rows_before: int
    attributes: Attributes = Attributes()  # noqa: RUF009 (it is a tuple)

    def links(self) -> Links:
        source, source_is_title = self._titles(self.batch.column(0))
        target, target_is_title = self._titles(self.batch.column(1))
        is_good = source_is_title & target_is_title
        bad = np.flatnonzero(~is_good & (_are_filled(source) | _are_filled(target)))
        if len(bad):
            raise InputError(
                f"{self._describe(bad[0])} is not two titles: none may be null or empty, or hold a tab or a line break."
            )
        if self.attributes.columns:
            further = [self._strings(column).spans() for column in self.batch.columns[2:]]
            good = np.flatnonzero(is_good)
            columns = [column.select(good) for column in (source, target, *further)]
            return self.attributes.links(columns, lambda row: self._describe(good[row]), self._decimal_mark())
        if is_good.all():
            return Links(source, target)
        return Links(source.select(is_good), target.select(is_good))

    def ranks(self) -> ParsedRanks:
        titles, is_title = self._titles(self.batch.column(0))
        column = self.batch.column(1)
        if column.type == pa.float64():
            ranks = as_numpy(column, np.float64)
            has_rank = is_number = as_numpy(column.is_valid(), np.bool_)
        else:  # Other types go by way of their digits, since a float32 that shows as 0.1 is meant to be 0.1.
            texts = self._strings(column)
            ranks, is_number, may_be_thousands = parse_numbers(texts.to_arrow(), self._decimal_mark())
            if may_be_thousands.any():
                raise thousands_error(self._describe(int(may_be_thousands.argmax())))
            has_rank = _are_filled(texts.spans())
        is_good = is_title & is_number
        bad = np.flatnonzero(~is_good & (has_rank | _are_filled(titles)))
        problems = rank_problems([self._describe(row) for row in bad[:PROBLEMS_NAMED]], len(bad))
        return ParsedRanks(titles.select(is_good), ranks[is_good], problems)

    def _decimal_mark(self) -> DecimalMark:
        """The mark of the last column, which has the ranks or the weights. Arrow prints numbers with a point."""
        column_type = self.batch.columns[-1].type
        has_fractions = pa.types.is_floating(column_type) or pa.types.is_decimal(column_type)
        return DecimalMark(POINT) if has_fractions else DecimalMark()

    def _strings(self, column: pa.Array) -> Strings:
        """A column of any type as text. A null becomes an empty string."""
        with reading_arrow(self.name):
            texts = column.cast(pa.large_string())
            texts.validate(full=True)
        return Strings.from_arrow(texts.fill_null("") if texts.null_count else texts)

    def _titles(self, column: pa.Array) -> tuple[Spans, Flags]:
        """The strings, and which of them can be a title."""
        strings = self._strings(column)
        is_title = _are_filled(strings.spans())
        data = strings.data[: strings.size]
        forbidden_bytes = np.flatnonzero((data == TAB) | (data == NEWLINE))
        their_rows = np.searchsorted(strings.offsets, forbidden_bytes, "right") - 1
        is_title[their_rows] = False
        return strings.spans(), is_title

    def _describe(self, row: int) -> str:
        fields = ", ".join(repr(column[int(row)].as_py())[:80] for column in self.batch.columns)
        return f"{self.name}, row {self.rows_before + row + 1}: ({fields})"


def rows_in(block_bytes: int) -> int:
    """How many rows make a block of about this size."""
    return block_bytes // ROW_BYTES + 1


def decoded(batch: pa.RecordBatch) -> pa.RecordBatch:
    """The batch with the values of categorical columns in place of their codes."""
    return pa.RecordBatch.from_arrays([_decoded_column(column) for column in batch.columns], batch.schema.names)


def _decoded_column(column: pa.Array) -> pa.Array:
    if not pa.types.is_dictionary(column.type):
        return column
    values = column.dictionary
    if pa.types.is_string_view(values.type):  # Polars has views, and Arrow cannot take from them.
        values = values.cast(pa.large_string())
    return values.take(column.indices)


def _are_filled(strings: Spans) -> Flags:
    return strings.ends > strings.starts


@contextmanager
def reading_arrow(name: str) -> Iterator[None]:
    """Reports what Arrow cannot read or convert as an InputError that names the input."""
    with reading(name):
        try:
            yield
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            raise InputError(f"{name} cannot be read as two columns of titles or numbers ({error}).") from error
