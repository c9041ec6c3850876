"""Reads a bzip2 file, or the blocks that start in one byte range of it, with no index.

A file is one or more *streams*, and a stream is some blocks. Each block starts with a *mark*: a magic number and
the block's checksum. A stream ends with a mark too, which has another magic and a checksum of the blocks' checksums.

Blocks start at any bit, and their magic can also occur by chance. A reader that starts in mid-file takes the
first magic whose block decodes and has the right checksum. From there it goes from each block's end to the
next block, and notes what it passes in a BlockRange, from which the caller proves that the ranges tile the file.
"""

import io
import re
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

import numpy as np

from wikigraph.errors import InputError
from wikigraph.io.bzip2 import OUT_OF_INPUT, RANDOMISED
from wikigraph.io.bzip2.bits import BLOCK_MAGIC, END_MAGIC, find_magic
from wikigraph.io.bzip2.block import INPUT_PADDING, MAX_COMPRESSED, BlockDecoder
from wikigraph.io.streams import WritableBuffer
from wikigraph.native.arrays import Bytes, new_bytes

_BUFFER_BYTES = 2 * MAX_COMPRESSED
_MAGIC_BITS = 48
_CHECKSUM_BITS = 32
_MARK_BITS = _MAGIC_BITS + _CHECKSUM_BITS
# A stream starts with BZh and a digit.
_STREAM_START_BYTES = 4
# The value of a reader's position once the last stream has ended.
_PAST_THE_END = -1
_NOTHING = new_bytes(0)[:0]
_ADVICE = "Check it against its published checksum, and fetch it again."


class Bzip2Mark(NamedTuple):
    """The mark at the start of a block, or at the end of a stream."""

    bit: int
    ends_stream: bool
    checksum: int


@dataclass
class BlockRange:
    """What a reader has passed in its range of the file.

    Its first block starts at `first_bit`. The block after its last starts at `next_bit`, which is None at the end.
    """

    first_bit: int | None = None
    next_bit: int | None = None
    marks: list[Bzip2Mark] = field(default_factory=list)


def check_streams(name: str, combined: int, blocks: BlockRange) -> int:
    """Verify the streams that end in `blocks`. `combined` carries the open stream's checksum between ranges."""
    for mark in blocks.marks:
        combined = _check_mark(name, combined, mark)
    return combined


def _check_mark(name: str, combined: int, mark: Bzip2Mark) -> int:
    """The open stream's checksum after the mark."""
    if not mark.ends_stream:
        rotated = ((combined << 1) & 0xFFFFFFFF) | (combined >> 31)
        return rotated ^ mark.checksum
    if mark.checksum != combined:
        raise InputError(
            f"{name} is damaged: the bzip2 stream that ends at byte {mark.bit // 8:,} has lost or "
            f"gained a block, or its checksum is wrong. {_ADVICE}"
        )
    return 0


def ends_with_stream(tail: bytes) -> bool:
    """Whether the last mark in the last bytes of a file ends a stream."""
    data = new_bytes(len(tail))
    data.data[: len(tail)] = tail
    bits = 8 * len(tail)
    after_last_end = 0
    while (found := find_magic(data, after_last_end, bits - _CHECKSUM_BITS, END_MAGIC)) >= 0:
        after_last_end = found + 1
    return after_last_end > 0 and find_magic(data, after_last_end, bits, BLOCK_MAGIC) < 0


class Bzip2Reader(io.RawIOBase):
    """The decoded bytes from the first block at or after `start_bit` to the end of the file.

    The blocks that start before `end_bit` belong to the range. Once they are all decoded, `owned` is their
    total size and `blocks` is complete. With `exact`, a block must start at `start_bit`. Raises EOFError if
    the file ends early. The streams' checksums are checked only if the range is the whole file.
    Unless it `reads_on`, the bytes end with the range's last block.
    """

    def __init__(
        self,
        name: str,
        file: BinaryIO,
        start_bit: int = 0,
        end_bit: int | None = None,
        exact: bool = False,
        *,
        reads_on: bool = True,
    ) -> None:
        self.blocks = BlockRange()
        self.owned: int | None = None
        self._name = name
        self._file = file
        self._end_bit = end_bit
        self._reads_on = reads_on
        self._input = _PackedWindow(file, start_bit // 8)
        self._decoder = BlockDecoder()
        self._bit = start_bit
        self._searching = start_bit > 0 and not exact
        is_whole_file = start_bit == 0 and end_bit is None
        # The checksum of the open stream so far. None if the caller checks the streams.
        self._combined = 0 if is_whole_file else None
        self._decoded = 0
        self._pending = _NOTHING

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WritableBuffer) -> int:
        if not len(self._pending):
            self._pending = self._find_first_block() if self._searching else self._next_block()
        target = np.frombuffer(memoryview(buffer), np.uint8)
        count = min(len(self._pending), len(target))
        target[:count] = self._pending[:count]  # NumPy copies without the GIL.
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
                    self._searching = False
                    self.blocks.first_bit = bit
                    return self._accept(bit, end, block)
        self.owned = 0
        return _NOTHING

    def _next_block(self) -> Bytes:
        bit = self._skip_to_block()
        if self.owned is None:
            if not self._decoded:
                self.blocks.first_bit = bit
            if bit is None or (self._end_bit is not None and bit >= self._end_bit):
                self.owned = self._decoded
                self.blocks.next_bit = bit
        if bit is None or (self.owned is not None and not self._reads_on):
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
        while self._bit != _PAST_THE_END:
            if not self._bit:
                self._skip_stream_start()
            bit = self._bit
            if not self._input.has(bit, _MARK_BITS):
                raise EOFError
            magic = self._input.bits(bit, _MAGIC_BITS)
            if magic == BLOCK_MAGIC:
                return bit
            if magic != END_MAGIC:
                raise self._damaged(bit)
            self._note(bit, ends_stream=True)
            self._bit = 8 * ((bit + _MARK_BITS + 7) // 8)  # The next stream starts at a whole byte.
            self._skip_stream_start()
        return None

    def _skip_stream_start(self) -> None:
        bit = self._bit
        start = self._input.take(bit // 8, _STREAM_START_BYTES)
        if re.fullmatch(rb"BZh[1-9]", start):
            self._bit += 8 * _STREAM_START_BYTES
        elif start and b"BZh".startswith(start):
            raise EOFError
        elif not bit or self._input.find(BLOCK_MAGIC, bit, None) is not None:
            raise self._damaged(bit)
        else:
            self._bit = _PAST_THE_END  # Like bzip2, put up with stray bytes after the last stream.

    def _decode(self, bit: int) -> tuple[int, Bytes]:
        """The bit after the block whose mark is at `bit`, or else a negative error; and the block's bytes."""
        checksum = self._checksum_at(bit)
        data, base, size = self._input.window(bit // 8, MAX_COMPRESSED)
        end, block = self._decoder.decode(data, bit + _MARK_BITS - 8 * base, 8 * size, checksum)
        if end < 0:
            return end, block
        return end + 8 * base, block

    def _checksum_at(self, mark_bit: int) -> int:
        return self._input.bits(mark_bit + _MAGIC_BITS, _CHECKSUM_BITS)

    def _accept(self, bit: int, end: int, block: Bytes) -> Bytes:
        self._note(bit, ends_stream=False)
        self._bit = end
        self._decoded += len(block)
        return block

    def _note(self, bit: int, ends_stream: bool) -> None:
        mark = Bzip2Mark(bit, ends_stream, self._checksum_at(bit))
        if self._combined is not None:
            self._combined = _check_mark(self._name, self._combined, mark)
        elif self.owned is None:
            self.blocks.marks.append(mark)

    def _damaged(self, bit: int, problem: str = "is damaged: its bzip2 data is wrong") -> InputError:
        return InputError(f"{self._name} {problem} at or after byte {bit // 8:,}. {_ADVICE}")


class _PackedWindow:
    """A window on the compressed bytes that only moves forward. Positions count from the start of the file."""

    def __init__(self, file: BinaryIO, offset: int) -> None:
        if offset:
            file.seek(offset)
        self._file = file
        # The buffer has `_size` bytes of the file, from the offset `_base` on.
        self._base = offset
        self._size = 0
        self._ended = False
        self._data = new_bytes(_BUFFER_BYTES + INPUT_PADDING)

    def window(self, offset: int, wanted: int) -> tuple[Bytes, int, int]:
        """The buffer, its offset and its size, holding `wanted` bytes from `offset` unless the file ends."""
        if offset + wanted > self._base + self._size and not self._ended:
            skipped = min(max(offset - self._base - 16, 0), self._size)  # A mark just read stays in reach.
            self._data[: self._size - skipped] = self._data[skipped : self._size]
            self._base += skipped
            self._size -= skipped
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
        """The number that `count` bits make, the first being the most significant."""
        word = int.from_bytes(self.take(bit // 8, 8).ljust(8, b"\0"), "big")
        bits_after = 64 - bit % 8 - count
        return (word >> bits_after) & ((1 << count) - 1)

    def find(self, magic: int, bit: int, before: int | None) -> int | None:
        """The first place of `magic` in [bit, before)."""
        overhang = _MAGIC_BITS - 1  # A magic that starts at a bit reaches so much further.
        while before is None or bit < before:
            data, base, size = self.window(bit // 8, MAX_COMPRESSED)
            end = 8 * size if before is None else min(8 * size, before + overhang - 8 * base)
            if (found := find_magic(data, bit - 8 * base, end, magic)) >= 0:
                return found + 8 * base
            if self._ended:
                break
            bit = 8 * base + end - overhang
        return None

    def has_mark_after(self, bit: int) -> bool:
        """Whether the file goes on past the block at `bit`, which then is damaged and not just cut short."""
        return not self._ended or ends_with_stream(self.take(bit // 8, _BUFFER_BYTES))
