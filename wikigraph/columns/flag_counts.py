"""Counts the flags that are set before any place of a long array, without a sum for every place."""

import numpy as np

from wikigraph.native.arrays import Flags, Ints

_WORD_BITS = 64
_LOG_OF_WORD_BITS = 6


class FlagCounts:
    """The flags are packed into words, and each word has the count of the set flags up to its own end."""

    def __init__(self, flags: Flags) -> None:
        packed = np.packbits(flags, bitorder="little")
        self._words = np.zeros(len(flags) // _WORD_BITS + 1, "<u8")
        self._words.view(np.uint8)[: len(packed)] = packed
        self._up_to_word_ends = np.bitwise_count(self._words).astype(np.int64).cumsum()

    def before(self, places: Ints) -> Ints:
        """For each place from 0 to `len(flags)`, the count of `flags[:place]`."""
        # Take the count up to the end of a place's word, less that word's flags from the place on.
        word_numbers = places >> _LOG_OF_WORD_BITS
        bit_numbers = (places & (_WORD_BITS - 1)).view(np.uint64)
        from_there_on = self._words.take(word_numbers) >> bit_numbers
        counts: Ints = self._up_to_word_ends.take(word_numbers) - np.bitwise_count(from_there_on)
        return counts
