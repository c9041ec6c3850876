"""gzip is unpacked with ISA-L, and without it."""

import gzip
import sys

import pytest

from wikigraph.io.inflate import gzip_inflater


@pytest.mark.parametrize("hides_isal", [False, True])
def test_a_member_is_unpacked_in_bounded_pieces(monkeypatch, hides_isal):
    if hides_isal:
        monkeypatch.setitem(sys.modules, "isal", None)
    content = bytes(range(256)) * 100
    member = gzip_inflater()
    pieces = [member.decompress(gzip.compress(content) + b"next", 1000)]
    while not member.eof:
        pieces.append(member.decompress(member.unconsumed_tail, 1000))
    assert (b"".join(pieces), max(map(len, pieces)), member.unused_data) == (content, 1000, b"next")
