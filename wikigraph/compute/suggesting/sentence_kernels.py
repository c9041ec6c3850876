"""Cuts the sentence around a mention out of its prose, as plain text."""

from typing import NamedTuple

from wikigraph.columns.buffer import Buffer
from wikigraph.compute.suggesting import characters as kinds
from wikigraph.compute.suggesting.token_kernels import SPACE_BYTE, kind_of
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ids, Int32s, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import is_any, signed, unsigned
from wikigraph.native.spans import NEWLINE, copy_span
from wikigraph.native.utf8 import read_char, write_char
from wikigraph.wiki.prose import BREAK, CELL, GAP

# A longer sentence is cut at about so many bytes on each side of its mention.
MOST_BYTES_AROUND = 240
# A cell's mark becomes a dot between two spaces, which takes four bytes.
_ROOM = 4 * 2 * MOST_BYTES_AROUND + 2 * PADDING
_ELLIPSIS, _MIDDLE_DOT, _SPACE = map(ord, "…· ")
# A dot after so few letters ends no sentence, as in "J. Smith" and "St. Ives".
_LONGEST_ABBREVIATION = 2
_LONGEST_WORD = 30


class Places(NamedTuple):
    """For each mention: where it starts and ends in the prose, and where its article's prose does."""

    starts: Int32s
    ends: Int32s
    article_starts: Ints
    article_ends: Ints


@helper
def _is_inside_character(prose: Bytes, at: int) -> bool:
    return prose[unsigned(at)] & 0xC0 == 0x80


@helper
def _ends_line(byte: int) -> bool:
    return signed(byte) in (NEWLINE, BREAK)


@helper
def _follows_abbreviation(prose: Bytes, at: int, start: int) -> bool:
    letters = 0
    while at > start and letters <= _LONGEST_ABBREVIATION:
        at -= 1
        if _ends_line(prose[at]) or is_any(prose[at], " .("):
            break
        letters += prose[at] > SPACE_BYTE and not _is_inside_character(prose, at)
    return 0 < letters <= _LONGEST_ABBREVIATION


@helper
def _ends_sentence(prose: Bytes, at: int, article: tuple[int, int], characters: Ids) -> bool:
    """Whether the character at `at` is a sentence's last. One of ASCII needs a space after it, and no small letter."""
    start, end = article
    code, after = read_char(prose, at)
    if kind_of(code, characters) != kinds.STOP:
        return False
    if code >= 0x80:
        return True
    has_space = False
    while after < end and prose[after] <= SPACE_BYTE:
        has_space |= prose[after] == _SPACE
        after += 1
    if after == end or not has_space:
        return False
    return not 0x61 <= prose[after] <= 0x7A and not _follows_abbreviation(prose, at, start)


@helper
def _sentence_start(prose: Bytes, mention: int, article: tuple[int, int], characters: Ids) -> tuple[int, bool]:
    """Where the sentence starts, and whether it had to be cut. Then it starts after a space, if one is near."""
    start = mention
    while start > article[0] and not _ends_line(prose[start - 1]):
        before = start - 1
        while _is_inside_character(prose, before):
            before -= 1
        if _ends_sentence(prose, before, article, characters):
            break
        length = mention - start
        if length >= MOST_BYTES_AROUND - (_LONGEST_WORD if prose[before] == _SPACE else 4):
            return start, True
        start = before
    return start, False


@helper
def _sentence_end(prose: Bytes, mention_end: int, article: tuple[int, int], characters: Ids) -> tuple[int, bool]:
    end = mention_end
    while end < article[1] and not _ends_line(prose[end]):
        if end - mention_end >= MOST_BYTES_AROUND - (_LONGEST_WORD if prose[end] == _SPACE else 4):
            return end, True
        is_last = _ends_sentence(prose, end, article, characters)
        _, end = read_char(prose, end)
        if is_last:
            break
    return end, False


@helper
def _write_plainly(prose: Bytes, start: int, end: int, out: Bytes, written: int, is_blank: bool) -> int:
    """Copy prose without its marks, and with single spaces. While the sentence `is_blank`, gaps and spaces go."""
    is_cell_empty = False
    for at in range(start, end):
        byte = prose[unsigned(at)]
        if byte > SPACE_BYTE:
            written = copy_span(prose, at, 1, out, written)
            is_blank = is_cell_empty = False
        elif is_blank or is_cell_empty:
            continue
        elif byte == GAP:
            written = write_char(_ELLIPSIS, out, written)
        elif byte == CELL or is_any(byte, " \t"):
            if out[written - 1] != _SPACE:
                written = write_char(_SPACE, out, written)
            if byte == CELL:
                is_cell_empty = True
                written = write_char(_SPACE, out, write_char(_MIDDLE_DOT, out, written))
    return written


@kernel
def write_sentences(prose: Bytes, places: Places, characters: Ids, out: Buffer, count: int) -> int:
    """Append three strings for each mention that `out` lacks, while it has room. Returns the new `count` of strings.

    Invariant: the second is the mention's very bytes, and the three together are its sentence.
    """
    for row in range(count // 3, len(places.starts)):
        start, end = signed(places.starts[row]), signed(places.ends[row])
        article = places.article_starts[row], places.article_ends[row]
        written = out.offsets[count]
        if count + 4 > len(out.offsets) or written + end - start + _ROOM > len(out.data):
            break
        first, is_cut = _sentence_start(prose, start, article, characters)
        if is_cut:
            written = write_char(_ELLIPSIS, out.data, written)
        out.offsets[count + 1] = _write_plainly(prose, first, start, out.data, written, not is_cut)
        mention_end = copy_span(prose, start, end - start, out.data, out.offsets[count + 1])
        out.offsets[count + 2] = mention_end

        last, is_cut = _sentence_end(prose, end, article, characters)
        while last > end and prose[last - 1] <= SPACE_BYTE:
            last -= 1
        written = _write_plainly(prose, end, last, out.data, mention_end, is_blank=False)
        out.offsets[count + 3] = write_char(_ELLIPSIS, out.data, written) if is_cut else written
        count += 3
    return count
