"""What kind of character each code point is, by Unicode's properties and so for every script."""

from functools import cache

import numpy as np
import regex

from wikigraph.native.arrays import Ids

# EDGE is no character's kind. It stands for the start or the end of a line or a cell, and for a gap.
EDGE = 0
# The characters of words. SMALL is also for scripts without capitals, if they have spaces between words.
SMALL, CAPITAL, DIGIT, KATAKANA, HANGUL, HAN, UNSPACED = range(1, 8)
# Punctuation. A BRACKET is a character that no link's label should have.
STOP, COMMA, HYPHEN, APOSTROPHE, SLASH, OPENING, CLOSING, SYMBOL, BRACKET = range(8, 17)
# An ACCENT belongs to the character before it.
SPACE, ACCENT = range(17, 19)
KIND_COUNT = 19

# An entry of the table has the code point of the character's lower case, and its kind in the bits above that.
KIND_SHIFT = 24
# Later planes of Unicode have no letters.
TABLED = 0x40000

# Where a character fits several patterns, the last one holds. One that fits none is a SYMBOL.
_PATTERNS = {
    SMALL: r"\p{L}_",
    CAPITAL: r"\p{Lu}\p{Lt}",
    DIGIT: r"\p{N}",
    UNSPACED: r"\p{Hiragana}\p{Line_Break=Complex_Context}\p{Yi}\p{Javanese}\p{Balinese}",
    KATAKANA: r"\p{Katakana}ーｰ",
    HANGUL: r"\p{Hangul}",
    HAN: r"\p{Han}",
    STOP: r"\p{Sentence_Terminal}",
    COMMA: ",，、،",
    HYPHEN: r"\p{Pd}",
    APOSTROPHE: "'’",
    SLASH: "/",
    OPENING: r"\p{Ps}",
    CLOSING: r"\p{Pe}",
    BRACKET: r"\[\]{}<>|",
    SPACE: r"\s\u200b",
    ACCENT: r"\p{M}\u00ad\u200c\u200d·",
}


@cache
def character_table() -> Ids:
    characters = "".join(map(chr, range(TABLED)))
    kinds = np.full(TABLED, SYMBOL, np.uint32)
    for kind, pattern in _PATTERNS.items():
        for run in regex.finditer(f"[{pattern}]+", characters):
            kinds[run.start() : run.end()] = kind
    lower_case = np.arange(TABLED, dtype=np.uint32)
    for capital in np.flatnonzero(kinds == CAPITAL).tolist():
        small = chr(capital).lower()
        if len(small) == 1 and small.upper() == chr(capital):  # Otherwise "İran" and "Iran" would be one text.
            lower_case[capital] = ord(small)
    return (kinds << KIND_SHIFT | lower_case).astype(np.uint32)
