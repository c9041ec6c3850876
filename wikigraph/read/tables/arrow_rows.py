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


@dataclass(frozen=True)
class ArrowRows:
    """A row whose fields are both null or empty is blank, as in a spreadsheet, and is passed over."""

    name: str
    batch: pa.RecordBatch
    rows_before: int
    attributes: Attributes = Attributes()  # noqa: RUF009 (it is a tuple)

    def links(self) -> Links:
        (source, source_is_good), (target, target_is_good) = map(self._titles, self.batch.columns[:2])
        is_good = source_is_good & target_is_good
        for row in np.flatnonzero(~is_good & ((source.ends > source.starts) | (target.ends > target.starts)))[
            :1
        ].tolist():
            raise InputError(
                f"{self._describe(row)} is not two titles: none may be null or empty, or hold a tab or a line break."
            )
        if self.attributes.columns:
            columns = source, target, *(self._strings(column).spans() for column in self.batch.columns[2:])
            rows = np.flatnonzero(is_good)
            chosen = [each.select(rows) for each in columns]
            return self.attributes.links(chosen, lambda k: self._describe(rows[k]), self._decimal_mark())
        return Links(source, target) if is_good.all() else Links(source.select(is_good), target.select(is_good))

    def ranks(self) -> ParsedRanks:
        (titles, is_title), column = self._titles(self.batch.column(0)), self.batch.column(1)
        if column.type == pa.float64():
            ranks, is_given = as_numpy(column, np.float64), as_numpy(column.is_valid(), np.bool_)
            is_number = is_given
        else:  # By way of their digits, since a float32 that shows as 0.1 is meant to be that.
            texts = self._strings(column)
            ranks, is_number, may_be_thousands = parse_numbers(texts.to_arrow(), self._decimal_mark())
            if may_be_thousands.any():
                raise thousands_error(self._describe(int(may_be_thousands.argmax())))
            is_given = np.diff(texts.offsets) > 0
        is_good = is_title & is_number
        bad = np.flatnonzero(~is_good & (is_given | (titles.ends > titles.starts)))
        problems = rank_problems(list(map(self._describe, bad[:PROBLEMS_NAMED])), len(bad))
        return ParsedRanks(titles.select(is_good), ranks[is_good], problems)

    def _decimal_mark(self) -> DecimalMark:
        """That of the last column, which has the ranks or the weights. Only text leaves it open."""
        kind = self.batch.columns[-1].type
        return DecimalMark(POINT) if pa.types.is_floating(kind) or pa.types.is_decimal(kind) else DecimalMark()

    def _strings(self, column: pa.Array) -> Strings:
        with reading_arrow(self.name):
            texts = column.cast(pa.large_string())
            texts.validate(full=True)
        return Strings.from_arrow(texts.fill_null("") if texts.null_count else texts)

    def _titles(self, column: pa.Array) -> tuple[Spans, Flags]:
        """The strings, and which of them can be a title."""
        strings = self._strings(column)
        is_good, data = np.diff(strings.offsets) > 0, strings.data[: strings.size]
        is_good[np.searchsorted(strings.offsets, np.flatnonzero((data == TAB) | (data == NEWLINE)), "right") - 1] = 0
        return strings.spans(), is_good

    def _describe(self, row: int) -> str:
        fields = ", ".join(repr(column[int(row)].as_py())[:80] for column in self.batch.columns)
        return f"{self.name}, row {self.rows_before + row + 1}: ({fields})"


def decoded(batch: pa.RecordBatch) -> pa.RecordBatch:
    """With the values of categorical columns in place of their codes."""

    def values(column: pa.Array) -> pa.Array:
        if not pa.types.is_dictionary(column.type):
            return column
        is_view = pa.types.is_string_view(column.dictionary.type)  # As Polars has them. Arrow cannot take from views.
        return (column.dictionary.cast(pa.large_string()) if is_view else column.dictionary).take(column.indices)

    return pa.RecordBatch.from_arrays(list(map(values, batch.columns)), batch.schema.names)


@contextmanager
def reading_arrow(name: str) -> Iterator[None]:
    with reading(name):
        try:
            yield
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            raise InputError(f"{name} cannot be read as two columns of titles or numbers ({error}).") from error
