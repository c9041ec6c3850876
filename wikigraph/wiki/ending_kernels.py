"""`link_texts.EndingLetters.ending_at` for kernels."""

from wikigraph.native.arrays import Bytes, Flags
from wikigraph.native.jit import helper
from wikigraph.native.simd import starts_with, unsigned
from wikigraph.native.utf8 import read_char


@helper
def end_of_ending(text: Bytes, at: int, end: int, ending_letters: Flags) -> int:
    """Where the ending stops that starts at `at`. That is `at` itself if the link has none."""
    while at < end and not (at + 1 < end and starts_with(text, at, "''")):
        code, after = read_char(text, at)
        if code >= len(ending_letters) or not ending_letters[unsigned(code)]:
            break
        at = after
    return at
