"""Reading the lines of a split."""

import io
from collections.abc import Iterator
from itertools import chain

from minispark.formats.splits import FileSplit
from minispark.fs.codecs import open_file

_BATCH_BYTES = 1 << 18
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def lines(split: FileSplit, use_unicode: bool = True) -> Iterator[str | bytes]:
    """Lines without their ends (LF, CRLF or CR). As in Spark, bytes that are not UTF-8 become U+FFFD."""
    return chain.from_iterable(_split_lines(offset, batch, use_unicode) for offset, batch in _batches(split))


def raw_lines(split: FileSplit) -> Iterator[bytes]:
    """Lines exactly as they are in the file, each up to and including its LF."""
    return chain.from_iterable(io.BytesIO(batch) for _, batch in _batches(split))


def lines_with_offsets(split: FileSplit) -> Iterator[tuple[int, str]]:
    for offset, batch in _batches(split):
        for line in batch.splitlines(keepends=True):
            yield offset, line.rstrip(b"\r\n").decode("utf-8" if offset else "utf-8-sig", "replace")
            offset += len(line)


def _split_lines(offset: int, batch: bytes, use_unicode: bool) -> list[str] | list[bytes]:
    if offset == 0:
        batch = batch.removeprefix(_BYTE_ORDER_MARK)
    found = batch.splitlines()
    if not use_unicode or not found:
        return found
    # One call decodes all the lines. `str.splitlines` cannot be used, as it also splits at form feeds and the like.
    return b"\n".join(found).decode("utf-8", "replace").split("\n")


def _batches(split: FileSplit) -> Iterator[tuple[int, bytes]]:
    """Runs of the whole lines that start in the split, each with its offset."""
    with open_file(split.path) as file:
        offset = 0
        if split.start:
            # Skip the rest of the line that holds the byte before the split. The line belongs to an earlier split.
            file.seek(split.start - 1)
            offset = split.start - 1 + len(file.readline())
        while split.end is None or offset < split.end:
            batch = file.read(_BATCH_BYTES if split.end is None else min(_BATCH_BYTES, split.end - offset))
            if not batch:
                return
            if not batch.endswith(b"\n"):
                batch += file.readline()
            yield offset, batch
            offset += len(batch)
