"""Following redirects and choosing links by number, against plain versions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import FIRST_MISSING, code_of, new_drop_counts, tally_of
from wikigraph.wiki.id_map import IdMap
from wikigraph.wiki.joining import IdPairs, join
from wikigraph.wiki.link_kernels import Kept, keep_links
from wikigraph.wiki.redirects import Redirects, follow_chains, resolve_titles
from wikigraph.wiki.titles import MissingOrder

PAGES = st.integers(0, 5) | st.integers(0, 2**31 - 65)
MISSING = PAGES.map(lambda title: FIRST_MISSING - title)
REASONS = [Drop.OTHER_NAMESPACE, Drop.LOOP, Drop.BROKEN_REDIRECT, Drop.RED_LINK]
DROPPED = st.sampled_from(REASONS).map(code_of)
ELSEWHERE = code_of(Drop.FROM_ELSEWHERE)


def is_dropped(code):
    return code in map(code_of, Drop)


@given(st.lists(st.tuples(PAGES | st.just(ELSEWHERE), st.lists(PAGES | MISSING | DROPPED))), st.booleans())
def test_which_links_stay(pages, keep_repeats):
    every = [(page, end) for page, (_, ends) in enumerate(pages) for end in ends]
    counted = [(page, end) for page, end in every if pages[page][0] != ELSEWHERE]
    expected = [
        (link, page, end)
        for link, (page, end) in enumerate(every)
        if (page, end) in counted and not is_dropped(end) and end != pages[page][0]
        if keep_repeats or (page, end) not in every[:link]
    ]
    leads = np.array([end for _, end in every], np.int32)
    room = sum(not is_dropped(end) for _, end in every)
    links, sources, targets, last_pages = np.empty((4, room), np.uint32)
    kept = Kept(links, sources, targets, np.empty(room, np.int32), last_pages, new_drop_counts())
    counts, ids = np.array([len(ends) for _, ends in pages], int), np.array([each for each, _ in pages], np.int32)
    table = np.full(1 << room.bit_length(), -1, np.int32)
    count, distinct, red = keep_links(leads, counts, ids, table, keep_repeats, kept)
    assert list(zip(kept.links[:count], kept.sources[:count], kept.ends[kept.targets[:count]], strict=True)) == expected
    assert sorted(kept.ends[:distinct]) == sorted({end for _, _, end in expected})
    assert red == sum(end <= FIRST_MISSING for _, end in counted)
    tally = tally_of(kept.drop_counts)
    assert tally[Drop.TO_ITSELF] == sum(end == pages[page][0] for page, end in counted)
    assert [tally[reason] for reason in REASONS] == [[end for _, end in counted].count(code_of(r)) for r in REASONS]


IDS = st.integers(-1, 6) | st.just(2**40)
NO_ROW = code_of(Drop.WITHOUT_A_ROW)


@given(
    st.dictionaries(IDS, st.integers(0, 3) | st.just(ELSEWHERE)),
    st.dictionaries(IDS, st.integers(0, 3) | DROPPED | st.integers(FIRST_MISSING - 2, FIRST_MISSING)),
    st.lists(st.lists(st.tuples(IDS, IDS))),
)
def test_joining_by_ids(pages, targets, blocks):
    maps = (
        IdMap.from_arrays(*(np.array(list(c), np.int64) for c in (each, each.values())), absent=NO_ROW)
        for each in (pages, targets)
    )
    links, red, tallied = [], [], 0
    for joined in join((IdPairs(*np.array(rows, np.int64).reshape(-1, 2).T.copy()) for rows in blocks), *maps, room=2):
        links += joined.links.reshape(-1, 2).tolist()
        red += joined.red_links.reshape(-1, 2).tolist()
        tallied += joined.drop_counts.sum()
    rows = [(pages.get(a, NO_ROW), targets.get(b, NO_ROW)) for block in blocks for a, b in block]
    assert links == [[a, b] for a, b in rows if min(a, b) >= 0 and a != b]
    assert red == [[a, FIRST_MISSING - b] for a, b in rows if a >= 0 and b <= FIRST_MISSING]
    assert len(links) + len(red) + tallied == len(rows)


@given(st.dictionaries(st.integers(0, 19), st.integers(0, 19)) | st.just({k: k + 1 for k in range(19)}))
def test_chains_end_at_a_title_that_is_no_redirect_or_in_a_loop(redirects):
    leads = np.array([redirects.get(title, title) for title in range(20)], np.int32)
    follow_chains(leads, np.array([title in redirects for title in range(20)]))
    for title, found in enumerate(leads):
        for _ in range(20):
            title = redirects.get(title, title)
        assert found in redirects if title in redirects else found == title


def test_a_link_to_a_redirect_ends_where_its_chain_does():
    # Title 0 is a page, 1 is missing, and 7 is in another namespace. 2 -> 3 -> 0, 4 -> 1, 5 -> 6 -> 6, and 8 -> 7.
    redirects = Redirects(np.array([2, 3, 4, 5, 6, 8], np.uint32), np.array([3, 0, 1, 6, 6, 7], np.uint32))
    wiki = MissingOrder(1, 9), np.array([0], np.uint32), redirects, [(np.array([7]), Drop.OTHER_NAMESPACE)]
    ends = resolve_titles(*wiki, keeps_red_links=True)
    assert np.flatnonzero(ends.reach_a_page()).tolist() == [0, 2, 3]
    assert ends.pages(ends.reach_a_page()).tolist() == [0, 0, 0]
    assert ends.missing_titles(np.array([1, 4])).tolist() == [1, 1]
    assert np.flatnonzero(ends.are_dropped_for(Drop.LOOP)).tolist() == [5, 6]
    assert np.flatnonzero(ends.are_dropped_for(Drop.OTHER_NAMESPACE)).tolist() == [7, 8]
    without_red = resolve_titles(*wiki, keeps_red_links=False)
    assert np.flatnonzero(without_red.are_dropped_for(Drop.RED_LINK)).tolist() == [1, 4]


def test_missing_titles_are_counted_shard_by_shard():
    order = MissingOrder(shards=2, shard_size=3)
    missing = order.all_missing().missing_titles(np.arange(6))
    assert missing.tolist() == [0, 3, 1, 4, 2, 5]
    assert order.title_numbers(missing).tolist() == [0, 1, 2, 3, 4, 5]
