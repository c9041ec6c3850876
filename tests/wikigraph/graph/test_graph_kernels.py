"""Each kernel on edges against a plain version."""

from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.compute.summing import add_up, segmented
from wikigraph.graph import sorting
from wikigraph.graph.edge_kernels import count_pages, gather_lists
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.partitions import SHARDS, Partitions

PAGES = 20
EDGES = st.lists(st.tuples(st.integers(0, PAGES - 1), st.integers(0, PAGES - 1)))


@given(st.lists(st.sampled_from([0, 1, 5, 3000]), min_size=SHARDS, max_size=SHARDS).filter(any), st.data())
def test_edges_and_pages_go_to_their_partitions_in_order(sizes, data):
    partitions = Partitions.of(sizes, data.draw(st.sampled_from([4, 64])))
    page = st.integers(0, partitions.pages - 1)
    edges = data.draw(st.lists(st.tuples(st.sampled_from([0, partitions.pages - 1]), page), min_size=1))
    ids = np.array(edges, np.uint32)
    ids[1:, 0][ids[1:, 0] == ids[:-1, 0]] = ABSENT
    expected = {}
    for source, target in edges:
        expected.setdefault(sum(target >= partitions.starts[1:]), []).append(target << 32 | source)
    assert {partition: a.tolist() for partition, a in partitions.route_links(ids.ravel())} == expected
    routed = partitions.route_pages(ids[:, 1].copy())
    assert {partition: a.tolist() for partition, a in routed} == {
        b: [e >> 32 for e in es] for b, es in expected.items()
    }


@given(
    EDGES, st.booleans(), st.sampled_from([0, 10**6]), st.sampled_from([0, 1, 2**24, 2**27 + 9]), st.integers(8, 999)
)
def test_backlinks_by_either_sort(edges, keep_repeats, least, stretch, room):
    first = 2**31 + 5  # Ids past the range of a signed int.
    edges = [(source * stretch, target) for source, target in edges]
    packed = np.array([(first + target) << 32 | source for source, target in edges], np.uint64)
    with patch.multiple(sorting, LEAST_EDGES=least, LEAST_A_BUCKET=0):
        span = slice(first, first + PAGES)
        links = sorting.backlinks_of(np.array_split(packed, 3), span, room, keep_repeats=keep_repeats)
    kept = sorted(edges if keep_repeats else set(edges))
    assert [links.sources[links.offsets[page] : links.offsets[page + 1]].tolist() for page in range(PAGES)] == [
        [source for source, target in kept if target == page] for page in range(PAGES)
    ]


@given(EDGES, st.sampled_from([0, 1, 2**27 + 9]))
def test_the_order_of_edges(edges, stretch):
    packed = [(5 + target * stretch) << 32 | source * stretch for source, target in edges]
    order = sorting.order_of(np.array(packed, np.uint64), slice(5, 6 + PAGES * stretch))
    assert order.tolist() == sorted(range(len(packed)), key=packed.__getitem__)


@given(st.lists(st.integers(0, PAGES - 1)))
def test_pages_are_counted(pages):
    counts = np.zeros(PAGES, np.uint32)
    count_pages(np.array(pages, np.uint32) + 7, 7, counts)
    assert counts.tolist() == [pages.count(page) for page in range(PAGES)]


@given(st.lists(st.lists(st.integers(0, 511)).map(sorted)), st.booleans())
def test_both_layouts_add_in_the_order_of_the_sources(lists, weighted):
    rng, sources = np.random.default_rng(1), [source for each in lists for source in each]
    values, weights = rng.lognormal(0, 9, 512), rng.random(len(sources)) if weighted else None
    expected, factors = [], iter(weights if weighted else [1.0] * len(sources))
    for each in lists:
        expected.append(0.0)
        for source in each:
            expected[-1] += values[source] * next(factors)
    links = Backlinks(np.cumsum([0, *map(len, lists)]), np.array(sources, np.uint32), weights)
    for layout in (links, segmented(512, links)):
        assert add_up(SimpleNamespace(value=values), layout).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, PAGES), st.integers(0, PAGES)).map(sorted)))
def test_lists_are_gathered_end_to_end(spans):
    pages = np.arange(100, 100 + PAGES, dtype=np.uint32)
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    out = np.empty((ends - starts).sum(), np.uint32)
    gather_lists(pages, starts, np.append(0, np.cumsum(ends - starts)), out)
    assert out.tolist() == [100 + at for start, end in spans for at in range(start, end)]
