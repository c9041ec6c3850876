"""Reads uncompressed Hadoop SequenceFiles (version 6) of Text, IntWritable and LongWritable.

After a header, records are `length, key length, key, value`. Now and then a length of -1 and the header's
16-byte marker stand between two; a split owns the records from its first marker to the first marker past it.
"""

import io
import mmap
import os
from collections.abc import Callable, Iterator
from typing import BinaryIO

from minispark.errors import FormatError
from minispark.formats.splits import FileSplit

_SYNC = b"\xff\xff\xff\xff"  # The length -1, which announces a marker.
# Reads a key or a value.
_Writable = Callable[[BinaryIO], str | int]


def records(split: FileSplit) -> Iterator[tuple[str | int, str | int]]:
    try:
        with open(split.path, "rb") as file:
            yield from _records(file, split, os.fstat(file.fileno()).st_size)
    except (EOFError, ValueError) as error:
        raise FormatError(f"{split.path} cannot be read as a SequenceFile: {error}") from error


def _records(file: BinaryIO, split: FileSplit, size: int) -> Iterator[tuple[str | int, str | int]]:
    read_key, read_value, marker = _read_header(file)
    end = size if split.end is None else split.end
    if split.start:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
            first = whole.find(_SYNC + marker, split.start, end + len(_SYNC + marker) - 1)
        file.seek(first if first >= 0 else size)
    while (position := file.tell()) < size:
        length = _integer(file, 4)
        if length == -1:
            if position >= end:
                return
            if _take(file, len(marker)) != marker:
                raise ValueError(f"its marker at byte {position:,} is wrong")
            continue
        key_length = _integer(file, 4)
        if not 0 <= key_length <= length <= size - position:
            raise ValueError(f"its record at byte {position:,} is damaged or cut short")
        key = read_key(io.BytesIO(_take(file, key_length)))
        value = read_value(io.BytesIO(_take(file, length - key_length)))
        yield key, value


def _read_header(file: BinaryIO) -> tuple[_Writable, _Writable, bytes]:
    """The functions that read the file's keys and its values, and its marker."""
    if file.read(4) != b"SEQ\x06":
        raise ValueError("it does not start as one of version 6")
    key_class = _text(file)
    value_class = _text(file)
    if any(_take(file, 2)):
        raise ValueError("it is compressed, and only uncompressed ones are read")
    for name in (key_class, value_class):
        if name not in _WRITABLES:
            raise ValueError(f"it holds {name}, and only Text, IntWritable and LongWritable are read")
    for _ in range(2 * _integer(file, 4)):
        _text(file)  # Metadata.
    marker = _take(file, 16)
    return _WRITABLES[key_class], _WRITABLES[value_class], marker


def _take(file: BinaryIO, count: int) -> bytes:
    if 0 <= count < 1 << 31:
        data = file.read(count)
        if len(data) == count:
            return data
    raise EOFError("it is damaged or cut short")


def _integer(file: BinaryIO, size: int) -> int:
    return int.from_bytes(_take(file, size), "big", signed=True)


def _text(file: BinaryIO) -> str:
    length = _integer(file, 1)
    if length < -112:  # In Hadoop's variable-length integers, -112 - n says that the value follows in n bytes.
        length = int.from_bytes(_take(file, -112 - length), "big")
    return _take(file, length).decode("utf-8", "replace")


_WRITABLES: dict[str, _Writable] = {
    "org.apache.hadoop.io.Text": _text,
    "org.apache.hadoop.io.IntWritable": lambda file: _integer(file, 4),
    "org.apache.hadoop.io.LongWritable": lambda file: _integer(file, 8),
}
