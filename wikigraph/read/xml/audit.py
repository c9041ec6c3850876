"""Proves, as their records arrive in order, that the splits of a file tile it."""

import logging
from dataclasses import replace

from wikigraph.errors import InputError, TruncatedInputError, quoted
from wikigraph.io.bzip2.reader import check_streams
from wikigraph.read.xml.header import ZEROS, Dump
from wikigraph.read.xml.scan import Closing, Opening
from wikigraph.read.xml.splits import Split

log = logging.getLogger(__name__)

_PAST_THE_END = 1 << 62


def truncation_error(dump: Dump, place: str = "") -> TruncatedInputError:
    problem = ZEROS if dump.source.ends_in_zeros() else f"ends early{place}"
    return TruncatedInputError(
        f"{dump.source.name} {problem}. If it is still downloading, wait; otherwise fetch it again. "
        "`allow_truncated=True` keeps its whole pages."
    )


class Audit:
    """Each split must begin at the page and the bzip2 block at which the one before it stopped.

    A split's guess is wrong if its first `<page>` was inside a comment or CDATA, or if a block is damaged.
    """

    def __init__(self, dump: Dump, allow_truncated: bool) -> None:
        self.finished = False  # Whether the dump ended early, and that was allowed.
        self._dump, self._allow_truncated = dump, allow_truncated
        self._offset = 0  # Of the current split's range in the XML.
        self._next_page: int | None = dump.body_start
        self._next_bit: int | None = 0
        self._checksum = 0
        self._last_title: str | None = None

    def correction(self, split: Split, opening: Opening) -> list[Split] | None:
        """None if the split began rightly; else what to scan in place of the rest of the file."""
        if split.skip is not None:
            return None
        assert split.end is not None
        if self._dump.source.compression:
            owns_block = self._next_bit is not None and self._next_bit < split.end
            if opening.first_bit != (self._next_bit if owns_block else None):
                return self._rest(split)
        if opening.first_page is not None and self._offset + opening.first_page != self._next_page:
            return self._rest(split)
        return None

    def close(self, opening: Opening, closing: Closing) -> None:
        """Raise what went wrong in a split that began rightly."""
        self._last_title = closing.last_title or self._last_title
        place = f" at byte {self._offset + closing.position:,}"
        place += " of its XML" * bool(self._dump.source.compression or self._dump.forced_encoding)
        if self._last_title is not None:
            place += f", after the page {quoted(self._last_title)}"
        name = self._dump.source.name
        if closing.problem and self._dump.source.ends_in_zeros():
            closing = replace(closing, problem=None, truncated=True, blocks=None)
        if isinstance(closing.problem, InputError):
            raise closing.problem
        if closing.problem:
            skip = "" if self._dump.skip_damaged else " `skip_damaged=True` leaves out such pages, and counts them."
            raise InputError(f"{name} {closing.problem},{place}. Mend it, or fetch it again.{skip}")
        if closing.blocks and closing.blocks.first_bit is not None:
            self._checksum = check_streams(self._dump.source.name, self._checksum, closing.blocks)
            self._next_bit = closing.blocks.next_bit
        if closing.truncated:
            if not self._allow_truncated:
                raise truncation_error(self._dump, f",{place}")
            log.warning("%s ends early,%s; its whole pages are kept", self._dump.source.name, place)
            self.finished = True
        if opening.first_page is not None:
            self._next_page = None if closing.stop is None else self._offset + closing.stop
        self._offset += closing.owned or 0

    def _rest(self, split: Split) -> list[Split]:
        start = self._next_bit if self._dump.source.compression else split.start
        skip = _PAST_THE_END if self._next_page is None else self._next_page - self._offset
        return [] if start is None else [Split(self._dump, start, None, skip)]
