"""The content of an SQL file, in large pieces."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from wikigraph.io.paths import reading
from wikigraph.read.source import Source

PIECE_BYTES = 2 << 20
_PIECES_AHEAD = 8


def pieces_of(source: Source) -> Iterator[bytes]:
    """A gzip stream cannot be split, so a thread unpacks it a little ahead of its reader.

    Raises EOFError after the last piece if compressed data ends early.
    """
    with (
        reading(source.name),
        source.open_raw() as raw,
        source.decoded(raw) as content,
        ThreadPoolExecutor(1) as thread,
    ):
        # Once a read has failed or has met the end, this generator makes the remaining tasks read nothing.
        pieces = (piece for piece in iter(partial(content.read, PIECE_BYTES), b""))
        ahead = deque(thread.submit(next, pieces, None) for _ in range(_PIECES_AHEAD))
        while (piece := ahead.popleft().result()) is not None:
            ahead.append(thread.submit(next, pieces, None))
            yield piece
