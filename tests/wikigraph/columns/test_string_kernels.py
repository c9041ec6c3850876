"""Each kernel on text against a plain version."""

import random
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core import config

from wikigraph.columns.exchange import Dictionary, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.sort import places_among, smallest
from wikigraph.columns.strings import Strings
from wikigraph.links.rules.lowercase import case_table, copy_lowered
from wikigraph.native import jit
from wikigraph.native.arrays import new_bytes, padded
from wikigraph.native.spans import hash_spans
from wikigraph.native.utf8 import find_bad_utf8
from wikigraph.tables.line_kernels import count_lines, split_rows


def pieces(*choices, most=40):
    return st.lists(st.sampled_from(choices), max_size=most).map(b"".join)


STRINGS = st.lists(pieces(b"a", b"b", b"\0", b"\xff", b"x" * 31, most=6), max_size=30)


def as_list(strings):
    return [strings[k : k + 1].joined().tobytes() for k in range(len(strings))]


@jit.kernel
def lower(data, size, table, out):
    return copy_lowered(data, 0, size, table, out, 0)


def lowered(text):
    data = text.replace("&", "&amp;").replace("'", "&#039;").encode()
    out = new_bytes(2 * len(data))
    return out[: lower(padded(data), len(data), case_table(), out)].tobytes().decode()


@pytest.mark.parametrize("shape", ["{} ", "{}Σ ", "A{}Σ ", "AΣ{} ", "AΣ{}A "])
def test_every_character_is_lowered_as_python_does(shape):
    text = "".join(shape.format(chr(code)) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000)
    assert lowered(text) == text.lower()


@given(st.text("ΣΟς.'&İ \u0301a1\U000e0001"))
def test_final_sigma_in_any_company(text):
    assert lowered(text) == text.lower()


@given(
    st.integers(0, 70),
    pieces(
        b"a",
        *(bytes([b]) for b in b"\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5"),
        "é€😀".encode(),
        most=6,
    ),
)
def test_bad_utf8_is_found_where_python_finds_it(lead, rest):
    data = b"x" * lead + rest + b"\n"
    found = find_bad_utf8(padded(data), len(data))
    try:
        data.decode()
    except UnicodeDecodeError as error:
        assert error.start <= found <= error.start + 3
    else:
        assert found == -1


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
    starts, ends = np.empty((2, 2 * text.count(b"\n")), np.int64)
    assert split_rows(data, len(text), starts, ends, np.empty(1, np.int64)) == (len(good) // 2, bad)
    assert [text[a:b] for a, b in zip(starts[: len(good)], ends, strict=False)] == good


@given(STRINGS, st.data())
def test_strings_are_gathered_joined_and_split(items, data):
    strings = Strings.of(items)
    picks = data.draw(st.permutations(range(len(items))))
    shuffled = strings.take(np.array(picks, int))
    assert as_list(shuffled) == [items[k] for k in picks]
    rows = Strings.rows(strings.spans(), shuffled.spans())
    assert as_list(rows) == [items[i] + b"\t" + items[k] + b"\n" for i, k in enumerate(picks)]
    assert [as_list(field.packed()) for field in rows.fields()] == [items, as_list(shuffled)]


@given(STRINGS, STRINGS, st.integers(0, 30))
def test_order_is_that_of_bytes(items, bounds, count):
    assert as_list(smallest(count, Strings.of(items))) == sorted(items)[:count]
    places = places_among(Strings.of(sorted(bounds)), Strings.of(items))
    assert places.tolist() == [sum(bound <= item for bound in bounds) for item in items]


@given(st.integers(0, 2**32), st.integers(0, 600), st.integers(0, 700))
def test_many_strings_with_long_common_starts_are_sorted(seed, size, count):
    choose = random.Random(seed)
    parts = [b"\0", b"\xff", b"a", b"\0" * 7, b"list of", b"list of ", b"\xff" * 14, b"x" * 70]
    items = [b"".join(choose.choices(parts[seed % 6 :], k=choose.randrange(6))) for _ in range(size)]
    assert as_list(smallest(count, Strings.of(items))) == sorted(items)[:count]


def hashes_of(strings):
    hashes = np.empty(len(strings), np.uint32)
    hash_spans(*strings.spans(), hashes)
    return hashes


@given(STRINGS)
def test_the_hash_is_the_plain_formula(items):
    keys = 0x6A09E667F3BCC909, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1

    def mix(a, b):
        return (a * b ^ a * b >> 64) % 2**64

    def plain(item):
        state = len(item)
        for at in range(0, max(1, len(item)), 32):
            a, b, c, d = (int.from_bytes(item[at + 8 * k :][:8], "little") ^ keys[k] for k in range(4))
            state = mix(state ^ mix(a, b) ^ mix(c, d), keys[1])
        return state >> 32

    assert hashes_of(Strings.of(items)).tolist() == list(map(plain, items))


def numbers_of(dictionary, items, add=True):
    numbers = np.empty(len(items), np.int64)
    for request in scatter(Strings.of(items).spans(), (0, 0), 1):
        slots, answers = slots_and_numbers(dictionary.number(request, add))
        numbers[slots] = answers
    return numbers.tolist()


@given(STRINGS, STRINGS)
def test_strings_are_numbered_by_first_appearance(items, questions):
    expected = {item: k for k, item in enumerate(dict.fromkeys(items))}
    dictionary = Dictionary()
    assert numbers_of(dictionary, items) == [expected[item] for item in items]
    assert numbers_of(dictionary, questions, add=False) == [expected.get(item, ABSENT) for item in questions]
    assert as_list(dictionary.strings()) == list(expected)


def test_strings_with_one_hash_get_two_numbers_and_the_dictionary_grows():
    items = [b"title %07d" % k for k in range(300_000)] + [b"long" * 100_000]
    assert len(set(hashes_of(Strings.of(items)))) < len(items)
    assert numbers_of(Dictionary(), items * 2) == list(range(len(items))) * 2


@pytest.mark.skipif(not config.BOUNDSCHECK, reason="runs with NUMBA_BOUNDSCHECK=1")
def test_vector_loads_are_checked_too():
    with pytest.raises(IndexError):
        count_lines(np.zeros(63, np.uint8), 10)


def test_the_cache_key_covers_every_kernel_source(monkeypatch):
    def key():
        return count_lines._cache._index_key((), count_lines.targetctx.codegen())

    before = key()
    monkeypatch.setattr(jit, "_sources_digest", lambda _: "after an edit to a helper")
    assert key() != before
