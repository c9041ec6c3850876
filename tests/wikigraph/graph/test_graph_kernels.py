"""Each kernel on edges against a plain version."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.compute.pagerank_kernels import pull_sums
from wikigraph.graph.edge_kernels import compress_edges, count_pages, gather_lists, route_edges, route_pages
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
    assert {
        partition: a.tolist() for partition, a in partitions.route(route_edges, ids.ravel(), 2, np.uint64)
    } == expected
    routed = partitions.route(route_pages, ids[:, 1].copy(), 1, np.uint32)
    assert {partition: a.tolist() for partition, a in routed} == {
        b: [e >> 32 for e in es] for b, es in expected.items()
    }


@given(EDGES, st.booleans())
def test_in_links_degrees_and_sums(edges, keep_repeats):
    first = 2**31 + 5  # Ids past the range of a signed int.
    packed = np.array(sorted((first + target) << 32 | source for source, target in edges), np.uint64)
    offsets, sources = np.zeros(PAGES + 1, np.int64), np.empty(len(edges), np.uint32)
    sources = sources[: compress_edges(packed, first, keep_repeats, offsets, sources)]
    kept = sorted(edges if keep_repeats else set(edges))
    in_links = [[source for source, target in kept if target == page] for page in range(PAGES)]
    assert [sources[offsets[page] : offsets[page + 1]].tolist() for page in range(PAGES)] == in_links

    degrees = np.zeros(PAGES, np.uint32)
    count_pages(sources, 0, degrees)
    assert degrees.tolist() == [sum(source == page for source, _ in kept) for page in range(PAGES)]

    shares, sums = 2.0 ** np.arange(PAGES), np.empty(PAGES)
    pull_sums(offsets, sources, shares, sums)
    assert sums.tolist() == [sum(2.0**source for source in each) for each in in_links]


@given(st.lists(st.tuples(st.integers(0, PAGES), st.integers(0, PAGES)).map(sorted)))
def test_lists_are_gathered_end_to_end(spans):
    pages = np.arange(100, 100 + PAGES, dtype=np.uint32)
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    out = np.empty((ends - starts).sum(), np.uint32)
    gather_lists(pages, starts, np.append(0, np.cumsum(ends - starts)), out)
    assert out.tolist() == [100 + at for start, end in spans for at in range(start, end)]
