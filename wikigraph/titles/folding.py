"""Folds titles into the keys by which an index is sorted: without case, underscores and any combining mark.

Folding is part of the index's format. It makes some different words equal, which `spelling` then tells apart.
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.flag_counts import FlagCounts
from wikigraph.native.arrays import Bytes, Flags, Ints

# Letters whose stroke or ligature Unicode does not take apart, and the curly apostrophe.
PLAIN_LETTERS = {
    "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t", "ı": "i", "ð": "d", "ǥ": "g", "ƀ": "b", "ɨ": "i",
    "æ": "ae", "œ": "oe", "þ": "th", "’": "'",
}  # fmt: skip
_LAST_ASCII = 127
# A zero byte ends a folded title in a sort key, so no folded title may hold one.
_FOLDED_ASCII = {code: chr(code).lower() for code in range(_LAST_ASCII + 1)} | {0: "\1", ord("_"): " "}
_LINE_FEED = ord("\n")


class FoldedStrings(NamedTuple):
    """String i, folded, is `data[starts[i]:ends[i]]`. The strings do not lie in order."""

    data: Bytes
    starts: Ints
    ends: Ints


class Folding(dict[int, str]):
    """Call it to fold a title. It is a table for `str.translate`, from each code point to its folded form.

    Python's Unicode tables change between versions. So an index stores the folded forms of the `letters` in its
    titles, and only other characters are folded by the running Python.
    """

    def __init__(self, letters: dict[str, str] | None = None) -> None:
        super().__init__(_FOLDED_ASCII)
        for letter, folded in (letters or {}).items():
            self[ord(letter)] = folded

    def __missing__(self, code: int) -> str:
        visible = (
            character
            for character in taken_apart(chr(code))
            if not unicodedata.combining(character) and not is_invisible(character)
        )
        return "".join(PLAIN_LETTERS.get(character, character) for character in visible).translate(_FOLDED_ASCII)

    @staticmethod
    def of(letters: set[str]) -> "Folding":
        """A folding that fixes the forms which the running Python gives these letters."""
        current = Folding()
        return Folding({letter: current[ord(letter)] for letter in sorted(letters)})

    def letters(self) -> dict[str, str]:
        """The fixed forms of the letters outside ASCII, for an index to store."""
        return {chr(code): folded for code, folded in self.items() if code > _LAST_ASCII}

    def __reduce__(self) -> tuple[type["Folding"], tuple[dict[str, str]]]:
        return Folding, (self.letters(),)

    def __call__(self, title: str) -> str:
        return title.translate(self)

    def all(self, data: Bytes, offsets: Ints) -> FoldedStrings:
        """Fold the strings `data[offsets[i]:offsets[i + 1]]`, none of which may hold a line feed.

        A string in ASCII keeps its length, and so its place. The others are folded as the lines of one text, which is
        put behind all the rest.
        """
        data = data[: offsets[-1]]
        if data.max(initial=0) <= _LAST_ASCII:
            return FoldedStrings(_folded_in_ascii(data), offsets[:-1], offsets[1:])

        starts = offsets[:-1].copy()
        ends = offsets[1:].copy()
        not_ascii = _rows_outside_ascii(data, offsets)
        folded_lines = self._folded_text(_as_lines(data, starts[not_ascii], ends[not_ascii]))
        line_ends = len(data) + np.flatnonzero(folded_lines == _LINE_FEED)
        starts[not_ascii] = np.append(len(data), line_ends + 1)[:-1]
        ends[not_ascii] = line_ends
        return FoldedStrings(np.concatenate([_folded_in_ascii(data), folded_lines]), starts, ends)

    def _folded_text(self, text: Bytes) -> Bytes:
        """The same as calling this object on some UTF-8, but Python sees each distinct character only once."""
        codes = np.frombuffer(text.tobytes().decode().encode("utf-32-le"), "<u4")
        counts = np.bincount(codes)
        distinct = np.flatnonzero(counts)
        # NumPy pads the forms to one width with zero bytes, which no form has itself.
        forms = np.array([self[code].encode() for code in distinct.tolist()], np.bytes_)
        form_of_code = np.zeros(len(counts), forms.dtype)
        form_of_code[distinct] = forms
        padded = form_of_code.take(codes).view(np.uint8)
        folded: Bytes = padded[padded != 0]
        return folded


def taken_apart(text: str) -> str:
    """Without case, and with each accented letter as a plain letter and its combining marks."""
    caseless = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFKD", caseless)


def is_invisible(character: str) -> bool:
    """Whether it only steers the layout, as a soft hyphen or a mark of writing direction does."""
    return unicodedata.category(character) == "Cf"


def letters_in(data: Bytes) -> set[str]:
    """The characters of some UTF-8 that are not ASCII."""
    return set(data[data > _LAST_ASCII].tobytes().decode())


def rows_containing(folded: tuple[Bytes, Ints, Ints], text: str) -> Ints:
    """Which of some FoldedStrings hold a folded text."""
    data, starts, ends = folded
    key = text.encode("utf-8", "replace")
    if not key:
        return np.arange(len(starts))
    is_hit = _starts_of(key, data)
    if not is_hit.any():
        return np.empty(0, np.int64)
    hits = FlagCounts(is_hit)
    # A hit that starts later than this would reach beyond its string.
    stops = np.maximum(ends - (len(key) - 1), 0)
    return np.flatnonzero(hits.before(stops) > hits.before(starts))


def _starts_of(key: bytes, data: Bytes) -> Flags:
    """For each place in `data`, whether `key` starts there.

    Each byte of the key is compared with all the data, which is quicker than to pick out the places that still match.
    """
    is_hit: Flags = data == key[0]
    for offset in range(1, len(key)):
        is_hit[:-offset] &= data[offset:] == key[offset]
        is_hit[-offset:] = False
        if not is_hit.any():
            break
    return is_hit


def _folded_in_ascii(data: Bytes) -> Bytes:
    """Each byte as _FOLDED_ASCII has it, and the others as they are. Arithmetic is quicker than a table."""
    folded: Bytes = data - np.uint8(ord("A"))
    # Each step writes over the last, so that the arrays stay in the processor's cache.
    np.less(folded, 26, out=folded.view(np.bool_))  # 1 for a capital, and else 0.
    folded *= np.uint8(ord("a") - ord("A"))
    folded += data
    is_that_byte = np.empty(len(data), np.bool_)
    for code in (0, ord("_")):
        if np.equal(data, code, out=is_that_byte).any():
            np.putmask(folded, is_that_byte, ord(_FOLDED_ASCII[code]))
    return folded


def _as_lines(data: Bytes, starts: Ints, ends: Ints) -> Bytes:
    """Some strings end to end, each with a line feed after it."""
    line_offsets = offsets_of(ends - starts + 1)
    places = np.repeat(starts - line_offsets[:-1], np.diff(line_offsets)) + np.arange(line_offsets[-1])
    lines = data.take(places, mode="clip")  # The last line feed's place may lie beyond the data.
    lines[line_offsets[1:] - 1] = _LINE_FEED
    return lines


def _rows_outside_ascii(data: Bytes, offsets: Ints) -> Ints:
    high_bytes_before = FlagCounts(data > _LAST_ASCII).before(offsets)
    return np.flatnonzero(high_bytes_before[1:] > high_bytes_before[:-1])
