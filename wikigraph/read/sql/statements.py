"""Goes through the statements of an SQL dump, and gives one table's rows in blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ints, new_bytes, padded
from wikigraph.read.sql import syntax, tokenizer
from wikigraph.read.sql.tokenizer import NUMBER, SKIP, Cells, Plan

MOST_ROW_BYTES = 64 << 20
_ROWS_AT_ONCE = 1 << 17
_TEXT_AT_ONCE = 8 << 20

# mysqldump's first and last lines, and the start of an export that must end in COMMIT.
_OPENED = re.compile(rb"-- (MySQL|MariaDB) dump")
_COMPLETED = re.compile(rb"-- Dump completed(?: on (?P<day>20\d\d-(?:0[1-9]|1[0-2])-(?:[0-2][1-9]|[1-3]0|31)))?")
_IN_TRANSACTION = re.compile(rb"(?s)-- phpMyAdmin.*\nSTART TRANSACTION;")
# The keywords that tell what a line is are no longer than this.
_KEYWORD_BYTES = 24
# So much of a file's start and of its end shows whether it is whole. No INSERT has more before its first row.
_EDGE_BYTES = 1 << 12


@dataclass(frozen=True, slots=True)
class SqlRows:
    """Some rows of the columns that were asked for. They are good only until the next ones are read.

    `numbers[lines[column]]` has a column's values. A column of text has two lines: its starts and its ends in `texts`.
    """

    lines: dict[str, int]
    numbers: Ints
    texts: Bytes

    def __len__(self) -> int:
        return int(self.numbers.shape[1])

    def __getitem__(self, column: str) -> Ints:
        return np.asarray(self.numbers[self.lines[column]])

    def text(self, column: str) -> Spans:
        return Spans(self.texts, self[column], self.numbers[self.lines[column] + 1])


class _Insert(NamedTuple):
    """The INSERT whose rows are being read. By its `opening` and its length, the kernel knows a next one like it."""

    opening: tuple[Bytes, int]
    plan: Plan


class TableReader:
    """Reads one table from the pieces of the file `name`. `wanted` has the columns to read, each with its kind.

    Once all is read, `is_cut` tells whether the file ended early, and `completed` has the day on which it was dumped.
    """

    def __init__(self, name: str, table: str, columns: list[str], wanted: dict[str, int]) -> None:
        self.is_cut = False
        self.rows = 0
        self.completed: str | None = None
        self._name = name
        self._table = table.encode()
        self._columns = columns
        self._wanted = wanted

        self._lines: dict[str, int] = {}
        line_count = 0
        for column, kind in wanted.items():
            self._lines[column] = line_count
            line_count += 1 if kind == NUMBER else 2
        self._cells = Cells(np.empty((line_count, _ROWS_AT_ONCE), np.int64), new_bytes(0))

        # `_buffer[_at:_end]` is not yet used, and `_passed` bytes of the file came before the buffer.
        self._buffer = bytearray(PADDING)
        self._at = 0
        self._end = 0
        self._passed = 0

        self._created = {self._table}
        self._insert: _Insert | None = None
        # Among our table's statements each line is looked at. Elsewhere, all up to `_next_section` is skipped.
        self._is_ours = False
        self._next_section = syntax.next_section(self._table, None)

    def read(self, pieces: Iterable[bytes]) -> Iterator[SqlRows]:
        # Rows with texts are kept, and each block costs some Python. Ids alone are best read while in the cache.
        has_texts = any(kind != NUMBER for kind in self._wanted.values())
        block_bytes = _TEXT_AT_ONCE if has_texts else 0
        head = tail = b""
        waiting: list[bytes] = []
        waiting_bytes = 0
        try:
            for piece in pieces:
                head += piece[: _EDGE_BYTES - len(head)]
                tail = (tail + piece[-_EDGE_BYTES:])[-_EDGE_BYTES:]
                waiting.append(piece)
                waiting_bytes += len(piece)
                # The first blocks are smaller, so that a small table needs no large buffer.
                if waiting_bytes > min(block_bytes, self._passed // 2):
                    yield from self._advance(waiting)
                    waiting = []
                    waiting_bytes = 0
        except EOFError:
            self.is_cut = True
            yield from self._advance(waiting)
            return
        blank_lines = b"\n" * (2 * _KEYWORD_BYTES)  # So that nothing near the end can be waiting for more.
        yield from self._advance([*waiting, blank_lines])
        self._check_ending(head, tail)

    def _check_ending(self, head: bytes, tail: bytes) -> None:
        """Tell from the file's first and last bytes whether it is whole."""
        has_unread_rest = self._is_ours and self._buffer[self._at : self._end].strip()
        last_dump = re.split(_OPENED, tail)[-1]  # Several dumps may have been joined.
        last_line = _COMPLETED.search(last_dump)
        self._note_day(last_line)
        lacks_last_line = _OPENED.search(head + tail) and not last_line
        lacks_commit = _IN_TRANSACTION.search(head) and b"\nCOMMIT;" not in tail
        self.is_cut = bool(self._insert or has_unread_rest or lacks_last_line or lacks_commit)

    def _note_day(self, last_line: re.Match[bytes] | None) -> None:
        if last_line and last_line["day"] and not self.completed:
            self.completed = last_line["day"].decode()

    def _append(self, pieces: list[bytes]) -> None:
        """Move what is unused to the front of the buffer, and put the pieces after it."""
        rest = self._buffer[self._at : self._end]
        if len(rest) > MOST_ROW_BYTES:
            raise self._malformed(f"has a row or a line of over {MOST_ROW_BYTES >> 20} MB")
        self._passed += self._at
        self._at = 0
        self._end = len(rest) + sum(map(len, pieces))
        if self._end + PADDING > len(self._buffer):
            self._buffer = bytearray(2 * self._end + PADDING)
            self._cells = self._cells._replace(texts=new_bytes(2 * len(self._buffer)))
        data = np.frombuffer(self._buffer, np.uint8)  # NumPy copies without the GIL.
        at = 0
        for piece in (bytes(rest), *pieces):
            data[at : at + len(piece)] = np.frombuffer(piece, np.uint8)
            at += len(piece)

    def _advance(self, pieces: list[bytes]) -> Iterator[SqlRows]:
        """The rows that are whole once the pieces are added."""
        self._append(pieces)
        while self._insert or self._find_insert():
            assert self._insert
            data = np.frombuffer(self._buffer, np.uint8)
            count, text_bytes, self._at, why = tokenizer.read_rows(
                data, (self._at, self._end), self._insert.opening, self._insert.plan, self._cells
            )
            self.rows += count
            if count:
                yield SqlRows(self._lines, self._cells.numbers[:, :count], self._cells.texts[: text_bytes + PADDING])
            if why == tokenizer.MALFORMED:
                raise self._malformed(f"has a row that does not fit the columns of {self._table.decode()}")
            if why == tokenizer.TOO_LARGE:
                raise self._malformed("has a number that takes more than 64 bits")
            if why == tokenizer.NEEDS_MORE:
                return
            if why == tokenizer.ENDED:
                self._insert = None

    def _find_insert(self) -> bool:
        """Go to the rows of our table's next INSERT. False if that takes more of the file.

        Among our table's statements no line may be unknown, since it could be a damaged INSERT.
        """
        while self._is_ours or self._skip_other_tables():
            if insert := syntax.INSERT.match(self._buffer, self._at, self._end):
                if insert["table"] == self._table:
                    self._enter_insert(insert)
                    return True
                self._start_skipping(insert["table"])
            elif create := syntax.CREATE.match(self._buffer, self._at, self._end):
                self._created.add(create["table"])
                self._is_ours = create["table"] == self._table
                self._at = create.end()
            elif not self._skip_harmless():
                return False
        return False

    def _enter_insert(self, insert: re.Match[bytes]) -> None:
        listed = insert["columns"]
        columns = re.findall(r"\w+", listed.decode("latin-1")) if listed else self._columns
        opening = insert.group()
        self._insert = _Insert((padded(opening), len(opening)), self._plan(columns))
        self._at = insert.end()

    def _start_skipping(self, table: bytes) -> None:
        if table not in self._created:
            raise self._malformed(f"has rows for {table.decode()}, a table that it has not created")
        self._is_ours = False
        self._next_section = syntax.next_section(self._table, table)

    def _skip_harmless(self) -> bool:
        """Pass a comment, or a statement that changes none of our rows. False if it takes more of the file to tell."""
        buffer, at, end = self._buffer, self._at, self._end
        if harmless := syntax.HARMLESS.match(buffer, at, end):
            if harmless.end() + _KEYWORD_BYTES > end:
                return False
            self._note_day(_COMPLETED.match(buffer, at, harmless.end()))
            self._at = harmless.end()
            return True
        emptying = syntax.EMPTYING.match(buffer, at, end)
        if emptying and (emptying["table"] != self._table or not self.rows):
            self._at = emptying.end()
            return True
        line_end = buffer.find(b"\n", at, end)
        if line_end < 0 or line_end + _KEYWORD_BYTES > end or syntax.MULTILINE_START.match(buffer, at, end):
            return False
        if not buffer[line_end:end].strip():  # The file may have been cut in this line.
            return False
        raise self._malformed("has a line that mysqldump does not write")

    def _skip_other_tables(self) -> bool:
        """Go to the next statement that must be looked at. False if the buffer has none."""
        is_at_first_byte = self._passed + self._at == 0
        if is_at_first_byte and syntax.CREATE_START.match(self._buffer, 0, self._end):
            self._is_ours = True
        elif found := self._next_section.search(self._buffer, self._at, self._end):
            self._at = found.end()
            self._is_ours = True
        elif self._passed + self._end > _EDGE_BYTES:
            self._at = max(self._at, self._end - _EDGE_BYTES)  # A statement may have begun near the end.
        return self._is_ours

    def _plan(self, columns: list[str]) -> Plan:
        if missing := [name for name in self._wanted if name not in columns]:
            raise self._malformed(f"has an INSERT without {missing[0]}")
        kinds = [self._wanted.get(name, SKIP) for name in columns]
        lines = [self._lines.get(name, 0) for name in columns]
        return Plan(np.array(kinds, np.int64), np.array(lines, np.int64))

    def _malformed(self, problem: str) -> InputError:
        text = bytes(self._buffer[self._at : min(self._at + _EDGE_BYTES, self._end)])
        shown = text[:60].decode(errors="replace").strip()
        where = f"at byte {self._passed + self._at:,} of its SQL: {shown!r}"
        if feature := syntax.unread_feature(text):
            return InputError(
                f"{self._name} uses {feature}, {where}. Only plain INSERT statements are read: dump it with mysqldump."
            )
        return InputError(f"{self._name} {problem}, {where}. It is probably damaged; fetch it again.")
