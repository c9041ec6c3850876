"""Reads a bzip2 file, or the blocks that start in one byte range of it, with no index.

Blocks start at any bit, and their magic can also occur by chance. A reader that starts in mid-file takes the
first magic whose block decodes and has the right checksum. From there it goes from each block's end to the
next block, and notes what it passes in a BlockRange, from which the caller proves that the ranges tile the file.
"""

import io
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np

from wikigraph.errors import InputError
from wikigraph.io.bzip2 import OUT_OF_INPUT, RANDOMISED
from wikigraph.io.bzip2.bits import BLOCK_MAGIC, END_MAGIC, find_magic
from wikigraph.io.bzip2.block import INPUT_PADDING, MAX_COMPRESSED, BlockDecoder
from wikigraph.native.arrays import Bytes, new_bytes

_BUFFER_BYTES = 2 * MAX_COMPRESSED
_MARK_BITS = 48 + 32
_ADVICE = "Check it against its published checksum, and fetch it again."


@dataclass
class BlockRange:
    """The bit at which a range's first block starts, the bit of the block after its last (None at the end of
    the file), and its checksums in order, each with its bit and whether it is a stream's and not a block's."""

    first_bit: int | None = None
    next_bit: int | None = None
    checksums: list[tuple[int, bool, int]] = field(default_factory=list)


def check_streams(name: str, combined: int, blocks: BlockRange) -> int:
    """Verify the streams that end in `blocks`. `combined` carries the open stream's checksum between ranges."""
    for bit, ends_stream, checksum in blocks.checksums:
        if ends_stream and checksum != combined:
            raise InputError(
                f"{name} is damaged: the bzip2 stream that ends at byte {bit // 8:,} has lost or "
                f"gained a block, or its checksum is wrong. {_ADVICE}"
            )
        combined = 0 if ends_stream else (combined << 1 & 0xFFFFFFFF | combined >> 31) ^ checksum
    return combined


def ends_with_stream(tail: bytes) -> bool:
    """Whether the last mark in the last bytes of a file ends a stream."""
    data = new_bytes(len(tail))
    data.data[: len(tail)] = tail
    last_end, bit = -1, 0
    while (bit := find_magic(data, bit, 8 * len(tail) - 32, END_MAGIC)) >= 0:
        last_end = bit = bit + 1
    return last_end >= 0 and find_magic(data, last_end, 8 * len(tail), BLOCK_MAGIC) < 0


class Bzip2Reader(io.RawIOBase):
    """The decoded bytes from the first block at or after `start_bit` to the end of the file.

    The range's own blocks are those that start before `end_bit`. Once they are all decoded, `owned` is their
    total size and `blocks` is complete. With `exact`, a block must start at `start_bit`. Raises EOFError if
    the file ends early. The streams' checksums are checked only if the range is the whole file.
    """

    def __init__(
        self, name: str, file: BinaryIO, start_bit: int = 0, end_bit: int | None = None, exact: bool = False
    ) -> None:
        self.blocks = BlockRange()
        self.owned: int | None = None
        self._name, self._file, self._end_bit = name, file, end_bit
        self._input = _Input(file, start_bit // 8)
        self._decoder = BlockDecoder()
        self._bit = start_bit
        self._searching = start_bit > 0 and not exact
        self._combined = 0 if not start_bit and end_bit is None else None
        self._decoded = 0
        self._pending = _NOTHING

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not len(self._pending):
            self._pending = self._find_first_block() if self._searching else self._next_block()
        count = min(len(self._pending), len(buffer))
        np.frombuffer(buffer, np.uint8)[:count] = self._pending[:count]  # NumPy copies without the GIL.
        self._pending = self._pending[count:]
        return count

    def close(self) -> None:
        self._file.close()
        super().close()

    def _find_first_block(self) -> Bytes:
        assert self._end_bit is not None
        while (bit := self._input.find(BLOCK_MAGIC, self._bit, self._end_bit)) is not None:
            self._bit = bit + 1
            if self._input.has(bit, _MARK_BITS):
                end, block = self._decode(bit)
                if end >= 0:
                    self._searching, self.blocks.first_bit = False, bit
                    return self._accept(bit, end, block)
        self.owned = 0
        return _NOTHING

    def _next_block(self) -> Bytes:
        bit = self._skip_to_block()
        if self.owned is None:
            if not self._decoded:
                self.blocks.first_bit = bit
            if bit is None or (self._end_bit is not None and bit >= self._end_bit):
                self.owned, self.blocks.next_bit = self._decoded, bit
        if bit is None:
            return _NOTHING
        end, block = self._decode(bit)
        if end == RANDOMISED:
            raise self._damaged(bit, "has a block in the randomised form that bzip2 gave up in 1999, or is damaged,")
        if end == OUT_OF_INPUT and not self._input.has_mark_after(bit):
            raise EOFError
        if end < 0:
            raise self._damaged(bit)
        return self._accept(bit, end, block)

    def _skip_to_block(self) -> int | None:
        """Pass the ends and starts of streams. Returns the bit of the next block, or None after the last."""
        while self._bit >= 0:
            if not self._bit:
                self._skip_stream_start()
            bit = self._bit
            if not self._input.has(bit, _MARK_BITS):
                raise EOFError
            magic = self._input.bits(bit, 48)
            if magic == BLOCK_MAGIC:
                return bit
            if magic != END_MAGIC:
                raise self._damaged(bit)
            self._note(bit, ends_stream=True)
            self._bit = bit + _MARK_BITS + 7 & -8
            self._skip_stream_start()
        return None

    def _skip_stream_start(self) -> None:
        bit = self._bit
        start = self._input.take(bit // 8, 4)
        if start[:3] == b"BZh" and start[3:] in b"123456789" and len(start) == 4:
            self._bit += 32
        elif start and b"BZh".startswith(start):
            raise EOFError
        elif not bit or self._input.find(BLOCK_MAGIC, bit, None) is not None:
            raise self._damaged(bit)
        else:
            self._bit = -1  # The end. Like bzip2, put up with stray bytes after the last stream.

    def _decode(self, bit: int) -> tuple[int, Bytes]:
        checksum = self._input.bits(bit + 48, 32)
        data, base, size = self._input.window(bit // 8, MAX_COMPRESSED)
        end, block = self._decoder.decode(data, bit + _MARK_BITS - 8 * base, 8 * size, checksum)
        return end + 8 * base if end >= 0 else end, block

    def _accept(self, bit: int, end: int, block: Bytes) -> Bytes:
        self._note(bit, ends_stream=False)
        self._bit = end
        self._decoded += len(block)
        return block

    def _note(self, bit: int, ends_stream: bool) -> None:
        entry = bit, ends_stream, self._input.bits(bit + 48, 32)
        if self._combined is not None:
            self._combined = check_streams(self._name, self._combined, BlockRange(checksums=[entry]))
        elif self.owned is None:
            self.blocks.checksums.append(entry)

    def _damaged(self, bit: int, problem: str = "is damaged: its bzip2 data is wrong") -> InputError:
        return InputError(f"{self._name} {problem} at or after byte {bit // 8:,}. {_ADVICE}")


_NOTHING = new_bytes(0)[:0]


class _Input:
    """A window on the compressed bytes that only moves forward. Positions count from the start of the file."""

    def __init__(self, file: BinaryIO, offset: int) -> None:
        if offset:
            file.seek(offset)
        self._file, self._base, self._size, self._ended = file, offset, 0, False
        self._data = new_bytes(_BUFFER_BYTES + INPUT_PADDING)

    def window(self, offset: int, wanted: int) -> tuple[Bytes, int, int]:
        """The buffer, its offset and its size, holding `wanted` bytes from `offset` unless the file ends."""
        if offset + wanted > self._base + self._size and not self._ended:
            skipped = min(max(offset - self._base - 16, 0), self._size)  # A mark just read stays in reach.
            self._data[: self._size - skipped] = self._data[skipped : self._size]
            self._base, self._size = self._base + skipped, self._size - skipped
            while self._size < _BUFFER_BYTES and not self._ended:
                count = self._file.readinto(self._data.data[self._size : _BUFFER_BYTES])  # type: ignore[attr-defined]
                self._size += count
                self._ended = not count
            self._data[self._size : self._size + INPUT_PADDING] = 0
        return self._data, self._base, self._size

    def take(self, offset: int, count: int) -> bytes:
        data, base, size = self.window(offset, count)
        return data[offset - base : min(size, offset - base + count)].tobytes()

    def has(self, bit: int, count: int) -> bool:
        _, base, size = self.window(bit // 8, count // 8 + 2)
        return bit + count <= 8 * (base + size)

    def bits(self, bit: int, count: int) -> int:
        word = int.from_bytes(self.take(bit // 8, 8).ljust(8, b"\0"), "big")
        return word >> 64 - bit % 8 - count & (1 << count) - 1

    def find(self, magic: int, bit: int, before: int | None) -> int | None:
        """The first place of `magic` in [bit, before)."""
        while before is None or bit < before:
            data, base, size = self.window(bit // 8, MAX_COMPRESSED)
            end = 8 * size if before is None else min(8 * size, before + 47 - 8 * base)
            if (found := find_magic(data, bit - 8 * base, end, magic)) >= 0:
                return found + 8 * base
            if self._ended:
                break
            bit = 8 * base + end - 47
        return None

    def has_mark_after(self, bit: int) -> bool:
        """Whether the file goes on past the block at `bit`, which then is damaged and not just cut short."""
        return not self._ended or ends_with_stream(self.take(bit // 8, _BUFFER_BYTES))
