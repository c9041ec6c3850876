"""Each kernel on columns of strings against a plain version."""

import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.reference import as_list, pieces
from wikigraph.columns.exchange import Dictionary, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.sort import places_among, smallest
from wikigraph.columns.strings import Strings

STRINGS = st.lists(pieces(b"a", b"b", b"\0", b"\xff", b"x" * 31, most=6), max_size=30)


@given(STRINGS, st.data())
def test_strings_are_gathered_joined_and_split(items, data):
    strings = Strings.of(items)
    picks = data.draw(st.permutations(range(len(items))))
    shuffled = strings.take(np.array(picks, int))
    assert as_list(shuffled) == [items[k] for k in picks]
    rows = Strings.lines(strings.spans(), shuffled.spans())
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

    assert Strings.of(items).spans().hashes().tolist() == list(map(plain, items))


def numbers_of(dictionary, items, add=True):
    numbers = np.empty(len(items), np.int64)
    for request in scatter(Strings.of(items).spans(), (0, 0), 1):
        slots, answers = slots_and_numbers(dictionary.number(request, add=add))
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
    assert len(set(Strings.of(items).spans().hashes())) < len(items)
    assert numbers_of(Dictionary(), items * 2) == list(range(len(items))) * 2
