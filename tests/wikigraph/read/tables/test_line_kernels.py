import numpy as np
from hypothesis import given

from tests.reference import as_list, pieces
from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import padded
from wikigraph.read.tables.line_kernels import count_lines, split_rows


@given(pieces(b"a", b" ", b"\t", b"\n", b"\r\n", b"a\tb\n", b"y" * 60))
def test_rows_are_split_as_plain_python_splits_them(text):
    text += b"\n"
    good, bad = [], 0
    for line in filter(bytes.strip, text.split(b"\n")):
        source, target, *rest = [*line.split(b"\t"), b""]
        if source and target.rstrip(b"\r") and not b"".join(rest).strip():
            good += [source, target.rstrip(b"\r")]
        else:
            bad += 1
    data = padded(text)
    assert count_lines(data, len(text)) == text.count(b"\n")
    left, right = (Spans(data, *bounds) for bounds in np.empty((2, 2, text.count(b"\n")), np.int64))
    assert split_rows(len(text), left, right, np.empty(1, np.int64)) == (len(good) // 2, bad)
    assert [as_list(side.select(slice(len(good) // 2)).packed()) for side in (left, right)] == [good[::2], good[1::2]]
