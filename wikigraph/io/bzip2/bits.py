"""Reading bits, most significant first, and finding the 48-bit marks that start blocks and end streams."""

from wikigraph.native.arrays import Bytes
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import ONE, WIDTH, first_set, load64, mask_equal, signed, swap_bytes, unsigned

BLOCK_MAGIC, END_MAGIC = 0x314159265359, 0x177245385090


@helper
def peek(data: Bytes, bit: int, count: int) -> int:
    """The `count` bits from `bit` on, for a count of 1 to 57."""
    return signed(swap_bytes(load64(data, bit >> 3)) << unsigned(bit & 7) >> unsigned(64 - count))


@kernel
def find_magic(data: Bytes, bit: int, end_bit: int, magic: int) -> int:
    """The first place from `bit` on where all of `magic` lies before `end_bit`, or -1."""
    for base in range(bit >> 3, end_bit >> 3, WIDTH):
        found = -1
        for shift in range(8):
            # Whatever the shift, the magic fills the two bytes after its first.
            starts = mask_equal(data, base + 1, magic >> 32 + shift) & mask_equal(data, base + 2, magic >> 24 + shift)
            while starts:
                at = 8 * (base + first_set(starts)) + shift
                starts &= starts - ONE
                if bit <= at <= end_bit - 48 and peek(data, at, 48) == magic and not 0 <= found < at:
                    found = at
        if found >= 0:
            return found
    return -1
