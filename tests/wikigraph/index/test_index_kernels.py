"""The index's kernels and keys, against plain Python."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.reference import as_list, pieces
from wikigraph.columns import keys
from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.strings import Strings
from wikigraph.graph.edge_kernels import renumber_links
from wikigraph.index.sorting import folded, split_at_zero
from wikigraph.titles.folding import Folding, rows_containing

TEXTS = st.lists(pieces(b"a", b"\0", b"b" * 40, most=3), max_size=12)
TITLES = st.lists(st.text("aA_ ßéЯςΣ\u0301\u200eǄ한\0", max_size=5), max_size=8)


@given(TEXTS, st.integers(0, 12))
def test_runs(texts, cut):
    runs = keys.Runs()
    found = [flag for part in (texts[:cut], texts[cut:]) for flag in runs.firsts(Strings.of(part).spans())]
    assert found == [not k or text != texts[k - 1] for k, text in enumerate(texts)]


@given(TEXTS)
def test_what_follows_the_first_zero(texts):
    strings = Strings.of(text + b"\0z" for text in texts)
    before, after = (as_list(part.packed()) for part in split_at_zero(strings.spans()))
    assert list(map(list, zip(before, after, strict=True))) == [(text + b"\0z").split(b"\0", 1) for text in texts]


@given(TEXTS)
def test_keys_come_apart_again(texts):
    numbers = np.arange(len(texts)).astype(">u4")
    joined = keys.joined(numbers, Strings.of(texts).spans(), numbers.astype("<i2"))
    assert as_list(joined) == [k.to_bytes(4) + text + k.to_bytes(2, "little") for k, text in enumerate(texts)]
    first, rest = keys.head(joined.spans(), ">u4")
    middle, last = keys.tail(rest, "<i2")
    assert (first.tolist(), as_list(middle.packed()), last.tolist()) == (numbers.tolist(), texts, numbers.tolist())


@given(st.lists(st.lists(st.integers(0, 9), max_size=4), max_size=7), st.permutations(range(10)), st.booleans())
def test_renumbering(lists, numbers, reverse):
    sources = np.array([source for each in lists for source in each], np.uint32)
    ids = np.empty(2 * len(sources), np.uint32)
    renumber_links(offsets_of(list(map(len, lists))), sources, 3, np.array(numbers, np.uint32), reverse, ids)
    pairs = [[numbers[source], numbers[3 + page]] for page, each in enumerate(lists) for source in each]
    assert ids.reshape(-1, 2).tolist() == [pair[::-1] if reverse else pair for pair in pairs]


@given(TITLES, st.text("as é", max_size=2))
def test_folding_many_titles_is_folding_each(titles, text):
    fold, strings = Folding(), Strings.of(title.encode() for title in titles)
    assert as_list(folded(fold, strings).packed()) == [fold(title).encode() for title in titles]
    found = rows_containing(fold.all(strings.data, strings.offsets), fold(text))
    assert found.tolist() == [k for k, title in enumerate(titles) if fold(text) in fold(title)]


@given(TEXTS, st.booleans(), st.booleans())
def test_a_layout_puts_its_parts_in_order_and_gives_them_back(texts, has_lead, has_rider):
    layout = keys.KeyLayout(lead=">u2" if has_lead else None, rider="<i4" if has_rider else None)
    numbers = np.arange(len(texts))
    spans = Strings.of(texts).spans()
    packed = layout.pack(spans, spans, lead=numbers, rider=-numbers)
    both = [text + b"\0" + text for text in texts]
    leads = [k.to_bytes(2) if has_lead else b"" for k in range(len(texts))]
    endings = [b"\0" + (-k).to_bytes(4, "little", signed=True) if has_rider else b"" for k in range(len(texts))]
    assert as_list(packed) == [b"".join(parts) for parts in zip(leads, both, endings, strict=True)]
    parts = layout.unpack(packed)
    assert as_list(parts.text.packed()) == both
    assert parts.lead.tolist() == (numbers.tolist() if has_lead else [])
    assert parts.rider.tolist() == ((-numbers).tolist() if has_rider else [])
