"""gzip is unpacked with ISA-L, and without it. The standard library's zlib says what is in a file."""

import gzip
import io
import random
import struct
import sys
import zlib

import pytest

from wikigraph.io.inflate import GzipReader

CONTENT = b"".join(b"%d\n" % number for number in random.Random(1).sample(range(10**9), 300_000))
PACKED = gzip.compress(CONTENT, 1)


@pytest.fixture(autouse=True, params=["isal", "zlib"])
def library(request, monkeypatch):
    if request.param == "zlib":
        monkeypatch.setitem(sys.modules, "isal", None)


class Trickle(io.BytesIO):
    """Gives a few bytes at a time, as a pipe may."""

    def read(self, size=-1):
        return super().read(min(size, 3))


def test_a_file_is_unpacked_in_bounded_pieces():
    reader = GzipReader(io.BytesIO(PACKED))
    pieces = list(iter(lambda: reader.read(100_000), b""))
    assert (b"".join(pieces), max(map(len, pieces))) == (CONTENT, 100_000)


def test_members_and_zeros_after_them():
    data = PACKED + gzip.compress(b"") + bytes(600_000) + gzip.compress(b"last") + bytes(9)
    assert io.BufferedReader(GzipReader(io.BytesIO(data))).read() == CONTENT + b"last"


@pytest.mark.parametrize("kept", [2, 9, 5000, 1 << 19, len(PACKED) - 9, len(PACKED) - 1])
def test_all_before_a_cut_is_given(kept):
    reader = GzipReader(io.BytesIO(PACKED[:kept]))
    content = bytearray()
    with pytest.raises(EOFError):
        while piece := reader.read(2 << 20):
            content += piece
    assert content == zlib.decompressobj(31).decompress(PACKED[:kept])


def test_a_header_with_every_optional_field_may_come_in_pieces():
    plain = gzip.compress(b"content")
    header = plain[:3] + b"\x1e" + plain[4:10] + b"\6\0BC\2\0xx" + b"name\0" + b"comment\0"
    member = header + struct.pack("<H", zlib.crc32(header) & 0xFFFF) + plain[10:]
    assert GzipReader(Trickle(member * 2)).read() == gzip.decompress(member * 2) == b"content" * 2


@pytest.mark.parametrize(
    "data", [PACKED[:-8] + bytes(4) + PACKED[-4:], PACKED + b"junk"], ids=["wrong checksum", "junk at the end"]
)
def test_damage_is_an_os_error(data):
    with pytest.raises(OSError):
        GzipReader(io.BytesIO(data)).read()
