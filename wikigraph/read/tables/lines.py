"""Rows that are whole lines of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.blocks import Links
from wikigraph.columns.formulas import GUARD, GUARDED
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native.arrays import Bytes, Ints, padded
from wikigraph.native.utf8 import find_bad_utf8
from wikigraph.read.tables.adjacency import adjacent_links
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.line_kernels import count_lines, split_rows
from wikigraph.read.tables.numbers import parse_numbers, thousands_error
from wikigraph.read.tables.rows import PROBLEMS_NAMED, ParsedRanks, rank_problems
from wikigraph.read.tables.sampling import CSV_MARKS
from wikigraph.read.tables.wide_lines import wide_columns

_SHOWN_CHARACTERS = 80


@dataclass
class Lines:
    """`data[:size]` ends with a newline. `lines_before` is a function since counting them can mean reading.

    A rank that may have a thousands mark is an error in a file that is read `at_once`. In a stream, which must go
    on, it is a bad row.
    """

    name: str
    data: Bytes
    size: int
    lines_before: Callable[[], int]
    dialect: Dialect = Dialect()  # noqa: RUF009 (it is frozen)
    at_once: bool = False

    @cached_property
    def _text(self) -> bytes:
        return self.dialect.tidied(self.data[: self.size].tobytes())

    @cached_property
    def _tabbed(self) -> tuple[Bytes, int]:
        """The same lines as plain rows, and their size."""
        if self.dialect.is_plain and not self.dialect.needs_tidying:
            return self.data, self.size
        text = self._text if self.dialect.is_plain or self.dialect.adjacency else self.dialect.as_tabs(self._text)
        return padded(text), len(text)

    def links(self) -> Links:
        links = self._links()
        if self.dialect.guarded:
            return replace(links, source=_without_guards(links.source), target=_without_guards(links.target))
        return links

    def ranks(self) -> ParsedRanks:
        parsed = self._ranks()
        return parsed._replace(titles=_without_guards(parsed.titles)) if self.dialect.guarded else parsed

    def _links(self) -> Links:
        if (dialect := self.dialect).attributes.columns:
            data, size = (padded(self._text), len(self._text)) if dialect.needs_tidying else (self.data, self.size)
            wide, lines = wide_columns(data, size, dialect, self._describe_line)
            return dialect.attributes.links(wide, lambda row: self._describe_line(lines[row]), dialect.decimal)
        if columns := self._regular_columns():
            return Links(columns[0], columns[1])
        for position in self.bad_utf8():
            raise InputError(f'{self.describe(position)} is not UTF-8. Give its encoding, as in `encoding="cp1252"`.')
        if self.dialect.adjacency:
            return adjacent_links(self.name, *self._tabbed, self.dialect)
        source, target, bad_lines, _ = self.split()
        for position in bad_lines:
            between = "a tab" if self.dialect.separator == "\t" else repr(self.dialect.separator)
            raise InputError(
                f"{self.describe(position)} is not two titles with {between} between them. Mend or remove it. "
                "For another layout, see `sep=`, `quoted=`, `header=`, `columns=` and `adjacency=`."
            )
        return Links(source, target)

    def _ranks(self) -> ParsedRanks:
        if columns := self._regular_columns():
            ranks, is_good, _ = parse_numbers(columns[1].packed().to_arrow(), self.dialect.decimal)
            if is_good.all():
                return ParsedRanks(columns[0], ranks, [])
        titles, digits, bad_lines, bad_count = self.split()
        ranks, is_good, may_be_thousands = parse_numbers(digits.packed().to_arrow(), self.dialect.decimal)
        if self.at_once and may_be_thousands.any():
            raise thousands_error(self.describe(titles.starts[may_be_thousands][0]))
        undecodable = np.fromiter(self.bad_utf8(), np.int64)
        if len(undecodable) and len(ranks):
            rows = np.maximum(np.searchsorted(titles.starts, undecodable, "right") - 1, 0)
            is_good[rows[undecodable <= titles.ends[rows]]] = False
        places = np.sort(np.concatenate([bad_lines, titles.starts[~is_good]]))[:PROBLEMS_NAMED]
        if problems := rank_problems(list(map(self.describe, places)), bad_count + int((~is_good).sum())):
            titles, ranks = titles.select(is_good), ranks[is_good]
        return ParsedRanks(titles, ranks, problems)

    def split(self) -> tuple[Spans, Spans, Ints, int]:
        """The good rows' two fields, where the first few bad lines start, and how many are bad."""
        data, size = self._tabbed
        bounds = np.empty((2, 2, count_lines(data, size)), np.int64)
        left, right = (Spans(data, *each) for each in bounds)
        bad_lines = np.empty(PROBLEMS_NAMED, np.int64)
        rows, bad = split_rows(size, left, right, bad_lines)
        return left.select(slice(rows)), right.select(slice(rows)), bad_lines[:bad], bad

    def bad_utf8(self) -> Iterator[int]:
        """A place in each line that is not UTF-8."""
        (data, size), start = self._tabbed, 0
        while (found := find_bad_utf8(data[start:], size - start)) >= 0:
            yield start + found
            start += found
            while data[start] != ord("\n"):
                start += 1

    def describe(self, position: int) -> str:
        """The file, number and text of the line at a position that `split` or `bad_utf8` gave."""
        return self._describe_line(count_lines(self._tabbed[0], position))

    def _describe_line(self, index: int) -> str:
        ends = np.flatnonzero(self.data[: self.size] == ord("\n"))
        start = ends[index - 1] + 1 if index else 0
        text = self.data[start : ends[index]][: 4 * _SHOWN_CHARACTERS].tobytes().decode("utf-8", "replace").rstrip("\r")
        shown = text[:_SHOWN_CHARACTERS] + "..." * (len(text) > _SHOWN_CHARACTERS)
        described = f"{self.name}, line {self.lines_before() + index + 1}: {shown!r}"
        return described + self._remark_on(self.data[start : ends[index]].tobytes())

    def _remark_on(self, line: bytes) -> str:
        """What is wrong with a line of CSV, where its text does not make that plain."""
        if self.dialect.separator not in CSV_MARKS:
            return ""
        if line.count(b'"') % 2 and not self.dialect.multiline:
            return " (its quote is not closed; if fields run over lines, give `quoted=True`)"
        if line.count(b'"') % 2 or b"\t" in line:
            return " (a title cannot hold a tab or a line break)"
        return ""

    def _regular_columns(self) -> list[Spans] | None:
        if self.dialect.is_plain or self.dialect.adjacency or not self.dialect.needs_parsing(self._text):
            return None
        from wikigraph.read.tables.arrow_csv import read_columns  # Arrow is slow to import.

        return read_columns(self._text, self.dialect)


def _without_guards(titles: Spans) -> Spans:
    candidates = np.flatnonzero(titles.first_bytes() == ord(GUARD))
    if not len(candidates):
        return titles
    import pyarrow.compute as pc  # It is slow to import, and few titles start with an apostrophe.

    is_guarded = pc.match_substring_regex(titles.select(candidates).packed().to_arrow(), GUARDED)
    starts = titles.starts.copy()
    starts[candidates[as_numpy(is_guarded, np.bool_)]] += len(GUARD)
    return Spans(titles.data, starts, titles.ends)
