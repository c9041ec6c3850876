"""Checks that the splits of a file have read each of its pages exactly once.

A split guesses its first page by looking for `<page>`, and its first bzip2 block by looking for a magic number. The
guess is wrong if that `<page>` stands in a comment or in CDATA, or if a block is damaged. The split before it knows
the truth, as it has read up to there.
"""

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
    """Follows the splits of one file in order. Each must begin at the page and the block at which the last stopped.

    For each split, ask `began_rightly`. If it did, use its batches and then call `accept`. If it did not, scan
    `rest_of_file` in place of that split and all later ones.
    """

    def __init__(self, dump: Dump, *, allow_truncated: bool) -> None:
        # Whether the file ended early, and that was allowed. Any further splits of it have nothing to add.
        self.ended_early = False
        self._dump = dump
        self._allow_truncated = allow_truncated
        # Two positions in the XML of the whole file: where the next split's range starts, and where its first page
        # must be. Like `_next_bit`, that is None once a split has reached the end of the file.
        self._range_start = 0
        self._next_page: int | None = dump.body_start
        # Where the next bzip2 block starts, and the checksum so far of the bzip2 stream that it belongs to.
        self._next_bit: int | None = 0
        self._checksum = 0
        self._last_title: str | None = None

    def began_rightly(self, split: Split, opening: Opening) -> bool:
        if split.skip is not None:  # The split was told where to begin.
            return True
        if self._dump.source.compression and opening.first_bit != self._first_bit_in(split):
            return False
        return opening.first_page is None or self._range_start + opening.first_page == self._next_page

    def rest_of_file(self, split: Split) -> list[Split]:
        """One split from the true start of `split` to the end of the file, or none if no bzip2 block is left."""
        start = self._next_bit if self._dump.source.compression else split.start
        if start is None:
            return []
        skip = _PAST_THE_END if self._next_page is None else self._next_page - self._range_start
        return [Split(self._dump, start, end=None, skip=skip)]

    def accept(self, opening: Opening, closing: Closing) -> None:
        """Move on past a split that began rightly. Its problems are therefore real, and are raised here."""
        source = self._dump.source
        self._last_title = closing.last_title or self._last_title
        if closing.problem and source.ends_in_zeros():
            # The problem is the zeros of an unfinished download.
            closing = replace(closing, problem=None, truncated=True, blocks=None)
        if closing.problem:
            raise self._error_of(closing)
        if closing.blocks and closing.blocks.first_bit is not None:
            self._checksum = check_streams(source.name, self._checksum, closing.blocks)
            self._next_bit = closing.blocks.next_bit
        if closing.truncated:
            self._end_early(closing)
        if opening.first_page is not None:
            self._next_page = None if closing.next_page is None else self._range_start + closing.next_page
        self._range_start += closing.owned or 0

    def _first_bit_in(self, split: Split) -> int | None:
        """Where the first bzip2 block of the split truly starts, or None if no block starts in its range."""
        assert split.end is not None
        if self._next_bit is not None and self._next_bit < split.end:
            return self._next_bit
        return None

    def _error_of(self, closing: Closing) -> InputError:
        if isinstance(closing.problem, InputError):
            return closing.problem
        message = f"{self._dump.source.name} {closing.problem}, {self._place_of(closing)}. Mend it, or fetch it again."
        if not self._dump.skip_damaged:
            message += " `skip_damaged=True` leaves out such pages, and counts them."
        return InputError(message)

    def _end_early(self, closing: Closing) -> None:
        place = self._place_of(closing)
        if not self._allow_truncated:
            raise truncation_error(self._dump, f", {place}")
        log.warning("%s ends early, %s; its whole pages are kept", self._dump.source.name, place)
        self.ended_early = True

    def _place_of(self, closing: Closing) -> str:
        """Where a split stopped, as a phrase for a message."""
        place = f"at byte {self._range_start + closing.position:,}"
        if self._dump.source.compression or self._dump.forced_encoding:
            place += " of its XML"
        if self._last_title is not None:
            place += f", after the page {quoted(self._last_title)}"
        return place
