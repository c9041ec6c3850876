"""The text that a reader sees of a link: with the letters that follow its brackets, and without bold and italic.

Those letters are the link's *ending*, which MediaWiki calls its trail: `[[Egypt]]ian` shows "Egyptian" as one link.
Each language says which letters can make an ending.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from wikigraph.native.arrays import Flags

# The marks for bold italic, bold and italic. If they are taken out in this order, four apostrophes leave one.
EMPHASIS_MARKS = "'''''", "'''", "''"
# No language has a letter for endings beyond the first two planes of Unicode.
_TABLED_CHARACTERS = 0x20000


@dataclass(frozen=True)
class EndingLetters:
    """`runs` has the first and the last character of each run of such letters, as in `azää` for a to z and ä.

    Where an apostrophe is one of the letters, two in a row still start italics and so end the link.
    """

    runs: str

    def ending_at(self, text: str, start: int) -> str:
        """The ending of a link whose brackets close just before `start`."""
        match = self._pattern.match(text, start)
        return match[0] if match else ""

    def as_flags(self) -> Flags:
        """For kernels: whether each code point is one of the letters. Those past the array's end are not."""
        flags = np.zeros(_TABLED_CHARACTERS, np.bool_)
        for first, last in self._firsts_and_lasts():
            flags[ord(first) : ord(last) + 1] = True
        return flags

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        ranges = "".join(f"{regex.escape(first)}-{regex.escape(last)}" for first, last in self._firsts_and_lasts())
        return regex.compile(f"(?:(?!'')[{ranges}])+" if ranges else "")

    def _firsts_and_lasts(self) -> list[tuple[str, str]]:
        return list(zip(self.runs[::2], self.runs[1::2], strict=True))


def without_emphasis(text: str) -> str:
    for mark in EMPHASIS_MARKS:
        text = text.replace(mark, "")
    return text
