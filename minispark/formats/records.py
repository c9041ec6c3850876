"""Records that are not lines: whole files, records of a fixed size, and records between two tags."""

from collections.abc import Iterator

from minispark.errors import FormatError
from minispark.formats.splits import FileSplit
from minispark.fs.codecs import open_file

MAX_RECORD_BYTES = 1 << 30
_READ_BYTES = 1 << 18


def whole_files(paths: list[str], use_unicode: bool) -> Iterator[tuple[str, str | bytes]]:
    for path in paths:
        with open_file(path) as file:
            content = file.read()
        yield path, content.decode("utf-8-sig", "replace") if use_unicode else content


def fixed_size(split: FileSplit, length: int) -> Iterator[bytes]:
    """The split must start at a multiple of `length`."""
    with open_file(split.path) as file:
        position = split.start
        if position:
            file.seek(position)
        while split.end is None or position < split.end:
            record = file.read(length)
            if not record:
                return
            if len(record) < length:
                raise FormatError(f"{split.path} ends with {len(record)} bytes, where a record has {length}")
            position += length
            yield record


def between_tags(split: FileSplit, start_tag: bytes, end_tag: bytes) -> Iterator[str]:
    """The text from each start tag in the split to the next end tag, both included.

    The end tag may lie past the split's end. Records do not nest.
    """
    with open_file(split.path) as file:
        held = bytearray()  # The bytes that have been read and not yet used.
        offset = split.start  # Where in the file `held` starts.
        if offset:
            file.seek(offset)

        while True:
            while (start := held.find(start_tag)) < 0:
                # The last few bytes stay, since a tag may begin in them.
                skipped = max(0, len(held) - len(start_tag) + 1)
                del held[:skipped]
                offset += skipped
                if split.end is not None and offset >= split.end:
                    return
                more = file.read(_READ_BYTES)
                if not more:
                    return
                held += more
            if split.end is not None and offset + start >= split.end:
                return
            body = start + len(start_tag)
            searched = body
            while (end := held.find(end_tag, searched)) < 0:
                searched = max(body, len(held) - len(end_tag) + 1)
                more = file.read(_READ_BYTES) if len(held) <= MAX_RECORD_BYTES else b""
                if not more:
                    raise FormatError(f"{split.path}: the record at byte {offset + start:,} has no end tag within 1 GB")
                held += more
            if (inner := held.find(start_tag, body, end)) >= 0:
                raise FormatError(f"{split.path}: a record starts inside another at byte {offset + inner:,}")
            end += len(end_tag)
            yield held[start:end].decode("utf-8", "replace")
            del held[:end]
            offset += end
