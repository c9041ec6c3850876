"""Following redirects and choosing links by number, against plain versions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.read.xml_wiki.redirects import follow_chains
from wikigraph.read.xml_wiki.resolving_kernels import Kept, keep_links

TITLES = st.integers(0, 5) | st.integers(0, 2**31 - 65)


@given(st.lists(st.tuples(TITLES, st.lists(TITLES | st.integers(-4, -1)))), st.booleans())
def test_which_links_stay(pages, keep_repeats):
    every = [(page, end) for page, (_, ends) in enumerate(pages) for end in ends]
    expected = [
        (link, page, end)
        for link, (page, end) in enumerate(every)
        if end >= 0 and end != pages[page][0] and (keep_repeats or (page, end) not in every[:link])
    ]
    leads = np.array([end for _, end in every], np.int32)
    room = int((leads >= 0).sum())
    kept = Kept(*np.empty((5, room), np.uint32), np.zeros(4, np.int64))
    counts, titles = np.array([len(ends) for _, ends in pages], int), np.array([t for t, _ in pages], np.uint32)
    table = np.full(1 << room.bit_length(), -1, np.int32)
    count, distinct, to_itself = keep_links(leads, counts, titles, table, keep_repeats, kept)
    assert list(zip(kept.links[:count], kept.sources[:count], kept.ends[kept.targets[:count]], strict=True)) == expected
    assert sorted(kept.ends[:distinct]) == sorted({end for _, _, end in expected})
    assert to_itself == sum(end == pages[page][0] for page, end in every)
    assert kept.dropped.tolist() == [(leads == -1 - reason).sum() for reason in range(4)]


@given(st.dictionaries(st.integers(0, 19), st.integers(0, 19)) | st.just({k: k + 1 for k in range(19)}))
def test_chains_end_at_a_title_that_is_no_redirect_or_in_a_loop(redirects):
    leads = np.array([redirects.get(title, title) for title in range(20)], np.int32)
    follow_chains(leads, np.array([title in redirects for title in range(20)]))
    for title, found in enumerate(leads):
        for _ in range(20):
            title = redirects.get(title, title)
        assert found in redirects if title in redirects else found == title
