"""Rows that are whole lines of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.blocks import Links
from wikigraph.columns.formulas import GUARD, GUARDED
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native.arrays import Bytes, Flags, Ints, padded
from wikigraph.native.spans import NEWLINE
from wikigraph.native.utf8 import find_bad_utf8
from wikigraph.read.tables.adjacency import adjacent_links
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.line_kernels import count_lines, split_rows
from wikigraph.read.tables.numbers import parse_numbers, thousands_error
from wikigraph.read.tables.rows import PROBLEMS_NAMED, ParsedRanks, rank_problems
from wikigraph.read.tables.sampling import CSV_MARKS
from wikigraph.read.tables.wide_lines import not_utf8, wide_columns

_SHOWN_CHARACTERS = 80


class _Fields(NamedTuple):
    """The two fields of each good row; where the first few bad lines start; and how many lines are bad."""

    left: Spans
    right: Spans
    bad_starts: Ints
    bad_count: int


@dataclass
class Lines:
    """A block of a text file: `data[:size]`, which ends with a newline.

    Plain rows go straight to a kernel. Other dialects go to Arrow if every line is regular, and else are rewritten as
    plain rows, line for line. A *position* is an offset in those plain rows.

    Attributes:
        lines_before: gives the count of the file's lines before this block. Only a message needs that count, and
            finding it can mean reading the file.
        at_once: the file is read at once, so a rank that may have a thousands mark is an error. In a stream, which
            must go on, that rank makes a bad row.
    """

    name: str
    data: Bytes
    size: int
    lines_before: Callable[[], int]
    dialect: Dialect = Dialect()  # noqa: RUF009 (it is frozen)
    at_once: bool = False

    def links(self) -> Links:
        links = self._links_with_attributes() if self.dialect.attributes.columns else self._bare_links()
        if self.dialect.guarded:
            return replace(links, source=_without_guards(links.source), target=_without_guards(links.target))
        return links

    def ranks(self) -> ParsedRanks:
        parsed = self._regular_ranks() or self._ranks_and_problems()
        if self.dialect.guarded:
            return parsed._replace(titles=_without_guards(parsed.titles))
        return parsed

    @cached_property
    def _text(self) -> bytes:
        """The same lines, of which each is blank or one whole row."""
        return self.dialect.tidied(self.data[: self.size].tobytes())

    @cached_property
    def _plain(self) -> tuple[Bytes, int]:
        """The same lines as plain rows, and their size. An adjacency list is only tidied."""
        dialect = self.dialect
        if dialect.is_plain and not dialect.needs_tidying:
            return self.data, self.size
        text = self._text if dialect.is_plain or dialect.adjacency else dialect.as_tabs(self._text)
        return padded(text), len(text)

    def _links_with_attributes(self) -> Links:
        dialect = self.dialect
        if dialect.needs_tidying:
            data, size = padded(self._text), len(self._text)
        else:
            data, size = self.data, self.size
        columns, line_of_row = wide_columns(data, size, dialect, self._describe_line)
        return dialect.attributes.links(columns, lambda row: self._describe_line(line_of_row[row]), dialect.decimal)

    def _bare_links(self) -> Links:
        if columns := self._regular_columns():
            source, target = columns
            return Links(source, target)
        undecodable = next(self._undecodable_positions(), None)
        if undecodable is not None:
            raise not_utf8(self._describe(undecodable))
        if self.dialect.adjacency:
            data, size = self._plain
            return adjacent_links(self.name, data, size, self.dialect)
        fields = self._split()
        if fields.bad_count:
            between = "a tab" if self.dialect.separator == "\t" else repr(self.dialect.separator)
            raise InputError(
                f"{self._describe(fields.bad_starts[0])} is not two titles with {between} between them. Mend or "
                "remove it. For another layout, see `sep=`, `quoted=`, `header=`, `columns=` and `adjacency=`."
            )
        return Links(fields.left, fields.right)

    def _regular_ranks(self) -> ParsedRanks | None:
        """The ranks, if Arrow can read the block and every row is good."""
        columns = self._regular_columns()
        if not columns:
            return None
        titles, digits = columns
        numbers = parse_numbers(digits.packed().to_arrow(), self.dialect.decimal)
        return ParsedRanks(titles, numbers.values, []) if numbers.is_number.all() else None

    def _ranks_and_problems(self) -> ParsedRanks:
        titles, digits, bad_starts, bad_count = self._split()
        ranks, is_good, may_be_thousands = parse_numbers(digits.packed().to_arrow(), self.dialect.decimal)
        if self.at_once and may_be_thousands.any():
            raise thousands_error(self._describe(titles.starts[may_be_thousands][0]))
        is_good[self._undecodable_rows(titles)] = False
        rejected_starts = titles.starts[~is_good]
        bad_count += len(rejected_starts)
        if not bad_count:
            return ParsedRanks(titles, ranks, [])
        first_bad = np.sort(np.concatenate([bad_starts, rejected_starts]))[:PROBLEMS_NAMED]
        problems = rank_problems([self._describe(position) for position in first_bad], bad_count)
        return ParsedRanks(titles.select(is_good), ranks[is_good], problems)

    def _regular_columns(self) -> list[Spans] | None:
        """The two columns, if the dialect needs parsing and Arrow can do that."""
        if self.dialect.is_plain or self.dialect.adjacency or not self.dialect.needs_parsing(self._text):
            return None
        from wikigraph.read.tables.arrow_csv import read_columns  # Arrow is slow to import.

        return read_columns(self._text, self.dialect)

    def _split(self) -> _Fields:
        data, size = self._plain
        left_starts, left_ends, right_starts, right_ends = np.empty((4, count_lines(data, size)), np.int64)
        left = Spans(data, left_starts, left_ends)
        right = Spans(data, right_starts, right_ends)
        bad_starts = np.empty(PROBLEMS_NAMED, np.int64)
        row_count, bad_count = split_rows(size, left, right, bad_starts)
        filled = slice(row_count)
        return _Fields(left.select(filled), right.select(filled), bad_starts[:bad_count], bad_count)

    def _undecodable_positions(self) -> Iterator[int]:
        """The position of the first byte that is not UTF-8, in each line that has one."""
        data, size = self._plain
        start = 0
        while (found := find_bad_utf8(data[start:], size - start)) >= 0:
            start += found
            yield start
            while data[start] != NEWLINE:
                start += 1

    def _undecodable_rows(self, titles: Spans) -> Ints:
        """The rows whose titles are not UTF-8."""
        positions = np.fromiter(self._undecodable_positions(), np.int64)
        if not len(positions) or not len(titles.starts):
            return np.empty(0, np.int64)
        rows: Ints = np.maximum(np.searchsorted(titles.starts, positions, "right") - 1, 0)
        is_in_title: Flags = positions <= titles.ends[rows]
        return rows[is_in_title]

    def _describe(self, position: int) -> str:
        """The file, number and text of the line at a position."""
        data, _ = self._plain
        return self._describe_line(count_lines(data, position))

    def _describe_line(self, index: int) -> str:
        """The file, number and text of one of this block's lines, as the file has it."""
        ends = np.flatnonzero(self.data[: self.size] == NEWLINE)
        start = ends[index - 1] + 1 if index else 0
        line = self.data[start : ends[index]].tobytes()
        shown = line[: 4 * _SHOWN_CHARACTERS].decode("utf-8", "replace").rstrip("\r")
        if len(shown) > _SHOWN_CHARACTERS:
            shown = shown[:_SHOWN_CHARACTERS] + "..."
        return f"{self.name}, line {self.lines_before() + index + 1}: {shown!r}{self._remark_on(line)}"

    def _remark_on(self, line: bytes) -> str:
        """What is wrong with a line of CSV, where its text does not make that plain."""
        if self.dialect.separator not in CSV_MARKS:
            return ""
        has_open_quote = line.count(b'"') % 2 == 1
        if has_open_quote and not self.dialect.multiline:
            return " (its quote is not closed; if fields run over lines, give `quoted=True`)"
        if has_open_quote or b"\t" in line:
            return " (a title cannot hold a tab or a line break)"
        return ""


def constant(count: int) -> Callable[[], int]:
    """A `lines_before` for a count that is known already. Unlike a lambda, it can be pickled."""
    return partial(int, count)


def _without_guards(titles: Spans) -> Spans:
    """The titles without the apostrophe that wikigraph's CSV puts before a formula."""
    candidates = np.flatnonzero(titles.first_bytes() == ord(GUARD))
    if not len(candidates):
        return titles
    import pyarrow.compute as pc  # It is slow to import, and few titles start with an apostrophe.

    is_guarded = pc.match_substring_regex(titles.select(candidates).packed().to_arrow(), GUARDED)
    starts = titles.starts.copy()
    starts[candidates[as_numpy(is_guarded, np.bool_)]] += len(GUARD)
    return Spans(titles.data, starts, titles.ends)
