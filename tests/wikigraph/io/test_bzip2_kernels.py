"""The bzip2 reader against the standard library, whole and in ranges, on good files and damaged ones."""

import bz2
import io
import random
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikigraph.errors import InputError
from wikigraph.io.bzip2.bits import BLOCK_MAGIC, END_MAGIC, find_magic
from wikigraph.io.bzip2.checksum import crc32, crc_tables
from wikigraph.io.bzip2.reader import Bzip2Reader, check_streams, ends_with_stream
from wikigraph.native.arrays import padded

PIECES = st.one_of(
    st.binary(max_size=50),
    st.builds(bytes.__mul__, st.binary(min_size=1, max_size=1), st.sampled_from([3, 4, 5, 255, 259, 260, 70_000])),
    st.builds(bytes.__mul__, st.binary(min_size=2, max_size=9), st.sampled_from([2, 1024, 2048, 30_000])),
    st.builds(lambda seed, size: random.Random(seed).randbytes(size), st.integers(), st.sampled_from([300, 60_000])),
)
STREAMS = st.lists(st.tuples(st.lists(PIECES, max_size=4).map(b"".join), st.integers(1, 9)), min_size=1, max_size=3)


def decode(data):
    return Bzip2Reader("test", io.BytesIO(data)).readall()


def decode_in_ranges(data, cuts):
    """What each range owns, joined, once their trails are seen to tile the file."""
    text, next_bit, checksum = b"", 32, 0
    for start, end in pairwise(sorted({0, *cuts, len(data)})):
        reader = Bzip2Reader("test", io.BytesIO(data), 8 * start, 8 * end)
        own = b""
        while reader.owned is None:
            own += reader.read(1 << 20)
        if reader.blocks.first_bit is not None:
            assert not start or reader.blocks.first_bit == next_bit
            next_bit, checksum = reader.blocks.next_bit, check_streams("test", checksum, reader.blocks)
        text += own[: reader.owned]
    return text


def as_bits(data):
    return "".join(f"{byte:08b}" for byte in data)


def from_bits(bits):
    return int(bits + "0" * (-len(bits) % 8), 2).to_bytes((len(bits) + 7) // 8, "big")


def places(bits, magic):
    return [k for k in range(len(bits)) if bits.startswith(f"{magic:048b}", k)]


@pytest.mark.slow
@given(STREAMS, st.lists(st.floats(0, 1), max_size=5))
def test_any_streams_decode_whole_and_in_ranges(streams, cuts):
    data = b"".join(bz2.compress(text, level) for text, level in streams)
    expected = b"".join(text for text, _ in streams)
    assert decode(data) == expected
    assert decode_in_ranges(data, [int(cut * len(data)) for cut in cuts]) == expected
    assert ends_with_stream(data)


@pytest.mark.slow
@pytest.mark.parametrize("level", range(1, 10))
def test_full_blocks_at_every_level(level):
    text = bytes(
        random.Random(level).choices(range(256), [1 / (k + 1) ** 2 for k in range(256)], k=level * 100_000 + 9)
    )
    assert decode(bz2.compress(text, level)) == text


@pytest.mark.parametrize("before", range(99_972, 99_984))
def test_a_run_across_a_blocks_edge(before):
    text = (b"abcdefg" * 15_000)[:before] + b"z" * 600 + b"end"
    assert decode(bz2.compress(text, 1)) == text


def test_the_largest_block_there_can_be():
    text = b"\0" * 46_000_000
    assert decode(bz2.compress(text)) == text


def test_what_lbzip2_writes(program):
    text = b"".join(b"%d " % (k * k) for k in range(300_000))
    data = subprocess.run([program("lbzip2")], input=text, capture_output=True, check=True).stdout
    assert decode(data) == decode_in_ranges(data, range(0, len(data), 100_000)) == text


def test_a_block_magic_inside_a_block_does_no_harm():
    # A block lists the bytes that it uses as bitmaps, so the choice of bytes can spell the magic.
    used = bytes(16 + k for k, bit in enumerate(f"{BLOCK_MAGIC:048b}") if bit == "1")
    text = used * 15_000
    data = bz2.compress(text, 1)
    assert len(places(as_bits(data), BLOCK_MAGIC)) == 2 * 4
    assert decode_in_ranges(data, range(0, len(data), 7)) == text


def test_a_missing_block_fails_the_streams_checksum():
    bits = as_bits(bz2.compress(b"abcdefg" * 50_000, 1))
    blocks = places(bits, BLOCK_MAGIC)
    data = from_bits(bits[: blocks[1]] + bits[blocks[2] : places(bits, END_MAGIC)[0] + 80])
    for read in (decode, lambda data: decode_in_ranges(data, [len(data) // 2])):
        with pytest.raises(InputError, match="lost or gained a block"):
            read(data)


def test_every_cut_is_noticed():
    first = bz2.compress(b"one stream")
    data = first + bz2.compress(b"and another")
    for size in set(range(4, len(data))) - {len(first)}:
        with pytest.raises(EOFError):
            decode(data[:size])


def test_stray_bytes_may_follow_the_last_stream_but_not_stand_between_two():
    stream = bz2.compress(b"text")
    assert decode(stream + b"\0" * 500) == decode(stream + b"\n") == b"text"
    with pytest.raises(InputError, match="damaged"):
        decode(stream + b"\n" + stream)


def test_mutated_files_give_an_error_or_the_right_text():
    rng = random.Random(settings.default.max_examples)
    texts = [b"a", b"ab" * 3000, b"z" * 9000, rng.randbytes(700), b"".join(b"%d " % (k**3) for k in range(900))]
    files = [(text, bz2.compress(text)) for text in texts]
    errors = 0
    for _ in range(runs := 30 * settings.default.max_examples):
        text, original = rng.choice(files)
        data = bytearray(original)
        for _ in range(rng.choice([1, 1, 2, 8])):
            at = rng.randrange(4, min(len(data), rng.choice([40, 200, 10**6])))
            flipped = bytes([data[at] ^ 1 << rng.randrange(8)])
            data[at : at + 1] = rng.choice([flipped, flipped, b"", rng.randbytes(3), b"\xff" * 30, b"\0" * 30])
        try:
            assert decode(bytes(data)) == text
        except (InputError, EOFError):
            errors += 1
    assert errors > 0.9 * runs


@given(st.binary(max_size=150), st.binary(max_size=20), st.integers(0, 7), st.integers(0, 1300))
def test_magics_are_found_at_any_bit(before, after, shift, start):
    bits = as_bits(before) + "0" * shift + f"{BLOCK_MAGIC:048b}" + as_bits(after)
    assert find_magic(padded(from_bits(bits)), start, len(bits), BLOCK_MAGIC) == bits.find(f"{BLOCK_MAGIC:048b}", start)


def test_the_checksum_has_its_published_check_value():
    assert crc32(padded(b"123456789"), 9, crc_tables()) == 0xFC891918
