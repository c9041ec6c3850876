import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.native import jit
from wikigraph.native.arrays import new_bytes, padded
from wikigraph.read.wikitext.lowercase import case_table, copy_lowered


@jit.kernel
def lower(data, size, table, out):
    return copy_lowered(data, 0, size, table, out, 0)


def lowered(text):
    data = text.replace("&", "&amp;").replace("'", "&#039;").encode()
    out = new_bytes(2 * len(data))
    return out[: lower(padded(data), len(data), case_table(), out)].tobytes().decode()


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["{} ", "{}Σ ", "A{}Σ ", "AΣ{} ", "AΣ{}A "])
def test_every_character_is_lowered_as_python_does(shape):
    text = "".join(shape.format(chr(code)) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000)
    assert lowered(text) == text.lower()


@given(st.text("ΣΟς.'&İ \u0301a1\U000e0001"))
def test_final_sigma_in_any_company(text):
    assert lowered(text) == text.lower()
