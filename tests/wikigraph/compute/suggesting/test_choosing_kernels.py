"""The kernels between a mention and a stored suggestion, against plain versions and by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.strings import Strings
from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.suggesting import nearness_kernels as near
from wikigraph.compute.suggesting.articles import Articles, CompressedStrings
from wikigraph.compute.suggesting.keeping import ScoredCandidates, kept_of, mark_beaten, note_best, with_sentences
from wikigraph.compute.suggesting.list_kernels import are_listed, fill_lists, places_in_lists
from wikigraph.compute.suggesting.mention_kernels import MENTION

PAGES = 8
SETS = st.lists(st.sets(st.integers(0, PAGES - 1)), min_size=PAGES, max_size=PAGES)


def adjacency(sets):
    items = [item for each in sets for item in sorted(each)]
    return AdjacencyLists(offsets_of(list(map(len, sets))), np.array(items, np.uint32))


@given(SETS, st.lists(st.tuples(st.integers(0, PAGES - 1), st.integers(0, PAGES))))
def test_lists(sets, asked):
    offsets, items = adjacency(sets)
    lists, sought = np.array(asked, np.int64).reshape(-1, 2).T
    assert are_listed(offsets, items, lists, sought).tolist() == [item in sets[owner] for owner, item in asked]
    owners, places = places_in_lists(offsets, lists)
    expected = [(place, item) for place, owner in enumerate(lists) for item in sorted(sets[owner])]
    assert list(zip(owners, items[places], strict=True)) == expected
    order = np.empty(len(lists), np.int64)
    fill_lists(lists.astype(np.int32), offsets_of(np.bincount(lists, minlength=PAGES))[:-1], order)
    assert order.tolist() == sorted(range(len(lists)), key=lists.__getitem__)


@given(SETS, SETS, SETS)
def test_nearness(links, members, candidates):
    links = [targets - {page} for page, targets in enumerate(links)]
    fans = [{source for source in range(PAGES) if page in links[source]} for page in range(PAGES)]
    by_size = sorted(range(PAGES), key=lambda category: len(members[category]))
    categories = np.full((PAGES, 2), -1, np.int32)
    near.note_smallest_categories(adjacency(members), np.array(by_size), categories)
    offsets, targets = adjacency(candidates)
    lists = near.CandidateLists(
        np.arange(PAGES, dtype=np.int32), offsets, targets.astype(np.int32), (targets + 1).astype("f4")
    )
    graph = near.PageGraph(adjacency(links), adjacency(fans), adjacency(members), categories)
    measured = np.zeros((len(near.NEARNESS), len(targets)), np.float32)
    near.measure_nearness(lists, graph, np.zeros(PAGES, np.int32), np.zeros(PAGES, np.bool_), measured)

    def share(asked, page, target):
        answers = [target in links[other] for other in asked if other != page and links[other]]
        return sum(answers) / (len(answers) + 1) if answers else -1

    expected = []
    for page, others in enumerate(candidates):
        own = [members[category] for category in by_size if page in members[category] and len(members[category]) > 2]
        smallest, wider = [*own, set(), set()][:2]
        for target in sorted(others):
            expected += [
                sum(other + 1 for other in others & links[target]),
                sum(other + 1 for other in others & fans[target]),
                len(links[target] & fans[page]),
                *(share(asked, page, target) for asked in (fans[page], smallest, wider)),
                (target in smallest) + (target in wider),
            ]
    assert measured.T.ravel().tolist() == pytest.approx(expected)


@given(st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 2)), st.sampled_from([0, 0.01, 0.05, 0.1, 0.7])))
def test_the_likely_and_the_best_three_of_each_target_are_kept(scores):
    sources, targets = np.array(list(scores), np.int32).reshape(-1, 2).T.copy()
    scored = ScoredCandidates(sources, targets, np.array(list(scores.values()), np.float32), sources, sources)
    best = np.zeros(3 * 3, np.int64)
    note_best(scored.target, scored.standings(), best)
    kept = kept_of(scored, best)
    expected = {pair for pair, score in scores.items() if score >= 0.1}
    for target in range(3):
        expected.update(sorted((pair for pair in scores if pair[1] == target), key=lambda p: (-scores[p], p))[:3])
    assert set(zip(kept.source, kept.target, strict=True)) == expected


@pytest.mark.parametrize(
    ("spans", "beaten"),
    [
        ([(0, 8, 0.9), (0, 13, 0.6), (13, 15, 0.9)], [True, False, False]),
        ([(0, 8, 0.9), (0, 13, 0.4)], [False, False]),
        ([(0, 8, 0.6), (0, 8, 0.7), (0, 8, 0.7)], [True, False, True]),
        ([(0, 8, 0.2), (0, 8, 0.3)], [False, False]),
    ],
)
def test_two_likely_links_never_share_a_word(spans, beaten):
    mentions = np.zeros(len(spans), MENTION)
    mentions["start"], mentions["end"], scores = zip(*spans, strict=True)
    mentions["letters"] = mentions["end"] - mentions["start"]
    is_beaten = np.zeros(len(spans), np.bool_)
    mark_beaten(mentions, np.array(scores, np.float32), is_beaten)
    assert is_beaten.tolist() == beaten


def sentences_around(text, prose, times=1):
    data = f"\n{prose}".encode()
    start = data.index(text.encode())
    same = np.ones(times, np.int32)
    scored = ScoredCandidates(same, same, same, start * same, (start + len(text.encode())) * same)
    articles = Articles(None, CompressedStrings.of(Strings.of([data, b"\nThe next page"])), None)
    return with_sentences(articles, scored).sentences.texts()


@pytest.mark.parametrize(
    ("prose", "before", "after"),
    [
        ("One. Two \x0eand\x0f Ash here.\x06 Three.", "Two and ", " here."),
        ("By J. Elm of St. Ives, 3.5 km etc. from Ash", "By J. Elm of St. Ives, 3.5 km etc. from ", ""),
        ("One\n\x14\x03 \x11Ash\x11 (\x03)  is \x03\nTwo", "", " (…) is"),
        ("\x13 a \x13\x13 Ash \x13b", "a · ", " · b"),
        ("一。二Ash三。四", "二", "三。"),
    ],
)
def test_sentences(prose, before, after):
    assert sentences_around("Ash", prose) == [before, "Ash", after]


@pytest.mark.parametrize("filler", ["word ", "日", "\x13a"])
def test_a_long_sentence_is_cut_and_many_fit(filler):
    parts = sentences_around("Ash", filler * 500 + "Ash " + filler * 500, times=15_000)
    before, _, after = parts[:3]
    assert parts == [before, "Ash", after] * 15_000
    assert before.startswith("…") and after.endswith("…")
    assert 50 < len(before) < 500 and 50 < len(after) < 500
