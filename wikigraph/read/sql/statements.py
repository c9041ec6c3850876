"""Goes through the statements of an SQL dump, and gives one table's rows in blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ints, new_bytes, padded
from wikigraph.read.sql import syntax, tokenizer
from wikigraph.read.sql.tokenizer import NUMBER, SKIP, Cells, Plan

MOST_ROW_BYTES = 64 << 20
_ROWS_AT_ONCE, _TEXT_AT_ONCE = 1 << 17, 8 << 20

_OPENED = re.compile(rb"-- (MySQL|MariaDB) dump")
_COMPLETED = re.compile(rb"-- Dump completed(?: on (20\d\d-(?:0[1-9]|1[0-2])-(?:[0-2][1-9]|[1-3]0|31)))?")
_IN_TRANSACTION = re.compile(rb"(?s)-- phpMyAdmin.*\nSTART TRANSACTION;")
# The keywords that tell what a line is are no longer than this.
_KEYWORD_BYTES = 24
_ENDS = 1 << 12


@dataclass(frozen=True, slots=True)
class SqlRows:
    """Some rows of the columns that were asked for. They are good only until the next ones are read."""

    lines: dict[str, int]
    numbers: Ints
    texts: Bytes

    def __len__(self) -> int:
        return int(self.numbers.shape[1])

    def __getitem__(self, column: str) -> Ints:
        return np.asarray(self.numbers[self.lines[column]])

    def text(self, column: str) -> Spans:
        return Spans(self.texts, self[column], self.numbers[self.lines[column] + 1])


class TableReader:
    """Reads the `wanted` columns, given with their kinds, from the pieces of a file. After that, `is_cut` tells
    whether the file ended early, and `completed` has the day on which it was dumped."""

    def __init__(self, name: str, table: str, columns: list[str], wanted: dict[str, int]) -> None:
        self.is_cut, self.rows = False, 0
        self.completed: str | None = None
        self._name, self._table, self._columns, self._wanted = name, table.encode(), columns, wanted
        widths = [1 if kind == NUMBER else 2 for kind in wanted.values()]
        self._lines = dict(zip(wanted, np.cumsum([0, *widths]).tolist(), strict=False))
        self._cells = Cells(np.empty((sum(widths), _ROWS_AT_ONCE), np.int64), new_bytes(0))
        self._created = {self._table}
        self._next_section = syntax.next_section(self._table, None)
        self._buffer = bytearray(PADDING)
        self._at = self._end = self._passed = 0
        self._statement: tuple[tuple[Bytes, int], Plan] | None = None
        self._is_ours = False

    def read(self, pieces: Iterable[bytes]) -> Iterator[SqlRows]:
        head = tail = b""
        waiting: list[bytes] = []
        # Rows with texts are kept, and each block costs some Python. Ids alone are best read while in the cache.
        enough, size = _TEXT_AT_ONCE * (len(self._cells.numbers) > len(self._wanted)), 0
        try:
            for piece in pieces:
                head, tail = head + piece[: _ENDS - len(head)], (tail + piece[-_ENDS:])[-_ENDS:]
                waiting.append(piece)
                if (size := size + len(piece)) > min(enough, self._passed // 2):
                    yield from self._advance(waiting)
                    waiting, size = [], 0
        except EOFError:
            self.is_cut = True
            yield from self._advance(waiting)
            return
        yield from self._advance(
            [*waiting, b"\n" * 2 * _KEYWORD_BYTES]
        )  # So that nothing near the end can be waiting for more.
        is_inside = self._statement or (self._is_ours and self._buffer[self._at : self._end].strip())
        *_, last = re.split(_OPENED, tail)
        completed = _COMPLETED.search(last)
        self.completed = self.completed or (completed[1].decode() if completed and completed[1] else None)
        lacks_last_line = _OPENED.search(head + tail) and not completed
        lacks_commit = _IN_TRANSACTION.search(head) and b"\nCOMMIT;" not in tail
        self.is_cut = bool(is_inside or lacks_last_line or lacks_commit)

    def _append(self, pieces: list[bytes]) -> None:
        rest = self._buffer[self._at : self._end]
        if len(rest) > MOST_ROW_BYTES:
            raise self._malformed(f"has a row or a line of over {MOST_ROW_BYTES >> 20} MB")
        self._passed, self._at, self._end = self._passed + self._at, 0, len(rest) + sum(map(len, pieces))
        if self._end + PADDING > len(self._buffer):
            self._buffer = bytearray(2 * self._end + PADDING)
            self._cells = self._cells._replace(texts=new_bytes(2 * len(self._buffer)))
        data, at = np.frombuffer(self._buffer, np.uint8), 0  # NumPy copies without the GIL.
        for piece in (bytes(rest), *pieces):
            data[at : (at := at + len(piece))] = np.frombuffer(piece, np.uint8)

    def _advance(self, pieces: list[bytes]) -> Iterator[SqlRows]:
        self._append(pieces)
        while self._statement or self._find_statement():
            assert self._statement
            data = np.frombuffer(self._buffer, np.uint8)
            count, size, self._at, why = tokenizer.read_rows(data, (self._at, self._end), *self._statement, self._cells)
            self.rows += count
            if count:
                yield SqlRows(self._lines, self._cells.numbers[:, :count], self._cells.texts[: size + PADDING])
            if why == tokenizer.MALFORMED:
                raise self._malformed(f"has a row that does not fit the columns of {self._table.decode()}")
            if why == tokenizer.TOO_LARGE:
                raise self._malformed("has a number that takes more than 64 bits")
            if why == tokenizer.NEEDS_MORE:
                return
            if why == tokenizer.ENDED:
                self._statement = None

    def _find_statement(self) -> bool:
        """Go to the rows of our table's next INSERT. Among its statements, no line may be unknown: it could be one."""
        buffer, end = self._buffer, self._end
        while self._is_ours or self._skip_other_tables():
            at = self._at
            if insert := syntax.INSERT.match(buffer, at, end):
                if insert[1] == self._table:
                    listed = re.findall(r"\w+", insert[2].decode("latin-1")) if insert[2] else self._columns
                    self._statement, self._at = ((padded(insert[0]), len(insert[0])), self._plan(listed)), insert.end()
                    return True
                if insert[1] not in self._created:
                    raise self._malformed(f"has rows for {insert[1].decode()}, a table that it has not created")
                self._is_ours, self._next_section = False, syntax.next_section(self._table, insert[1])
            elif create := syntax.CREATE.match(buffer, at, end):
                self._created.add(create[1])
                self._is_ours, self._at = create[1] == self._table, create.end()
            elif not self._skip_harmless():
                return False
        return False

    def _skip_harmless(self) -> bool:
        """Pass a comment, or a statement that changes none of our rows. False if it takes more of the file to tell."""
        buffer, at, end = self._buffer, self._at, self._end
        if harmless := syntax.HARMLESS.match(buffer, at, end):
            if harmless.end() + _KEYWORD_BYTES > end:
                return False
            if (completed := _COMPLETED.match(buffer, at, harmless.end())) and completed[1]:
                self.completed = self.completed or completed[1].decode()
            self._at = harmless.end()
            return True
        emptying = syntax.EMPTYING.match(buffer, at, end)
        if emptying and (emptying[1] != self._table or not self.rows):
            self._at = emptying.end()
            return True
        line_end = buffer.find(b"\n", at, end)
        if line_end < 0 or line_end + _KEYWORD_BYTES > end or syntax.LONG.match(buffer, at, end):
            return False
        if not buffer[line_end:end].strip():  # The file may have been cut in this line.
            return False
        raise self._malformed("has a line that mysqldump does not write")

    def _skip_other_tables(self) -> bool:
        if not self._passed + self._at and syntax.CREATING.match(self._buffer, 0, self._end):
            self._is_ours = True
        elif found := self._next_section.search(self._buffer, self._at, self._end):
            self._at, self._is_ours = found.end(), True
        elif self._passed + self._end > _ENDS:
            self._at = max(self._at, self._end - _ENDS)
        return self._is_ours

    def _plan(self, columns: list[str]) -> Plan:
        if missing := [name for name in self._wanted if name not in columns]:
            raise self._malformed(f"has an INSERT without {missing[0]}")
        kinds, lines = (
            [self._wanted.get(name, SKIP) for name in columns],
            [self._lines.get(name, 0) for name in columns],
        )
        return Plan(np.array(kinds, np.int64), np.array(lines, np.int64))

    def _malformed(self, problem: str) -> InputError:
        text = bytes(self._buffer[self._at : min(self._at + _ENDS, self._end)])
        shown = text[:60].decode(errors="replace").strip()
        where = f"at byte {self._passed + self._at:,} of its SQL: {shown!r}"
        if feature := syntax.unread_feature(text):
            return InputError(
                f"{self._name} uses {feature}, {where}. Only plain INSERT statements are read: dump it with mysqldump."
            )
        return InputError(f"{self._name} {problem}, {where}. It is probably damaged; fetch it again.")
