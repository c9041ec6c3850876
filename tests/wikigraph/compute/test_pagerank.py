import math
import random

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minispark import SparkContext
from tests import reference
from tests.reference import read_ranks, rows_of, small_blocks
from wikigraph import PageRank, UsageError, WikigraphError

TITLES = st.sampled_from(["a", "b", "c", "a b", "a\x01", '"', "NaN", "é", "😀", "\uff5e", "long " * 20])
ROWS = st.lists(st.tuples(TITLES, TITLES), max_size=25)
STANDARD = {"dangling": "spread", "normalize": True}


def table(rows):
    return pa.table(
        list(map(pa.array, zip(*rows, strict=True))) or [pa.array([], pa.string())] * 2, ["source", "target"]
    )


def ranks_of(graph, context=None, **options):
    return dict(rows_of(PageRank(table(graph) if isinstance(graph, list) else graph, **options).to_table(context)))


def random_rows(count, pages):
    rng = random.Random(1)
    return sorted((f"page {rng.randrange(pages // 2)}", f"page {int(pages * rng.random() ** 3)}") for _ in range(count))


def test_sparks_own_example(shared):
    graphs = shared / "data/graphs"
    expected = read_ranks(graphs / "scowiki.spark-ranks.tsv")
    assert ranks_of(graphs / "scowiki.tsv", unlinked="drop") == pytest.approx(expected, rel=1e-12)


def test_the_published_top_of_wikispeedia(shared):
    graphs = shared / "data/graphs"
    top = ranks_of(graphs / "wikispeedia.tsv", tolerance=1e-12, limit=6, **STANDARD)
    assert [(t, round(rank, 6)) for t, rank in top.items()] == list(read_ranks(graphs / "wikispeedia.top6.tsv").items())


def test_ldbc_graphalytics(shared):
    graphs = shared / "data/graphs"
    expected = read_ranks(graphs / "ldbc-directed.ranks.tsv")
    assert ranks_of(graphs / "ldbc-directed.tsv", iterations=14, **STANDARD) == pytest.approx(expected, rel=1e-4)


def test_a_chain_of_three():
    ranks = ranks_of([("A", "B"), ("B", "C")], tolerance=1e-12, **STANDARD)
    assert ranks == pytest.approx({"A": 0.184417, "B": 0.341171, "C": 0.474412}, abs=5e-7)


@settings(max_examples=settings.default.max_examples // 2)
@given(
    ROWS,
    st.fixed_dictionaries(
        {
            "iterations": st.integers(0, 4),
            "damping": st.sampled_from([0.0, 0.5, 0.85]),
            "count_repeats": st.booleans(),
            "dangling": st.sampled_from(["drop", "spread"]),
            "unlinked": st.sampled_from(["keep", "drop"]),
            "normalize": st.booleans(),
        }
    ),
)
def test_every_variant_against_a_plain_program(rows, options):
    assert ranks_of(rows, **options) == pytest.approx(reference.pagerank(rows, **options), rel=1e-12)


@settings(max_examples=settings.default.max_examples // 4)
@given(ROWS, st.sampled_from(["title", "rank", None]), st.integers(0, 12))
def test_sort_and_limit(rows, sort, limit):
    ranks = ranks_of(rows, iterations=1).items()
    expected = sorted(ranks) if sort == "title" else sorted(ranks, key=lambda row: (-row[1], row[0]))
    with small_blocks(200) as context:
        assert list(ranks_of(rows, context, iterations=1, sort=sort, limit=limit).items()) == expected[:limit]


@pytest.mark.slow
def test_the_bytes_are_the_same_for_any_workers_splits_and_memory(tmp_path):
    (tmp_path / "g.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in random_rows(20_000, 3000)))
    outputs = set()
    for block_bytes, workers, memory in [(10**7, 1, "1G"), (20_000, 3, "1G"), (3000, 2, "100K")]:
        with small_blocks(block_bytes, workers, memory=memory) as context:
            PageRank(tmp_path / "g.tsv", iterations=3, **STANDARD).write(tmp_path / "r.tsv", context)
            assert any(stage.spilled_bytes for stage in context.stageMetrics()) == (memory == "100K")
        outputs.add((tmp_path / "r.tsv").read_bytes())
    assert len(outputs) == 1


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["minispark", pytest.param("spark", marks=pytest.mark.spark)])
def test_a_graph_too_large_for_the_cache_has_the_same_ranks(request, monkeypatch, engine):
    rows = random_rows(5000, 900)
    expected = ranks_of(rows, iterations=3, **STANDARD)
    monkeypatch.setattr("wikigraph.compute.summing.CACHED_PAGES", 0)
    context = request.getfixturevalue("spark") if engine == "spark" else None
    assert ranks_of(rows, context, iterations=3, **STANDARD) == expected


def test_rounds_shuffle_nothing_and_leave_nothing_cached(tmp_path):
    def shuffles(iterations):
        with SparkContext(memory="1K", scratch=tmp_path) as context:
            ranks_of([("a", "b")], context, iterations=iterations)
            context.range(1).count()
            assert not list(tmp_path.glob("*/*"))
            return sum(stage.writes_shuffle for stage in context.stageMetrics())

    assert shuffles(1) == shuffles(8) == 4


def test_digits_are_the_shortest_and_an_unlinked_page_reads_0_15(tmp_path):
    PageRank(table([("a", "b"), ("c", "c")]), sort="title").write(tmp_path / "r.tsv")
    assert (tmp_path / "r.tsv").read_text() == f"a\t0.15\nb\t{0.15 + 0.85 * 0.15!r}\nc\t1\n"


def test_the_tolerance_means_the_same_on_a_million_pages_as_on_three():
    copies = 350_000
    ids = pa.array(range(3 * copies))
    large = pa.table([ids[: 2 * copies], ids[copies:]], ["source", "target"])
    few = ranks_of([("a", "b"), ("b", "c")], tolerance=1e-6, dangling="spread")
    assert max(ranks_of(large, tolerance=1e-6, dangling="spread", limit=1).values()) == pytest.approx(
        few["c"], rel=1e-9
    )


def test_not_converging_is_an_error_that_writes_nothing(tmp_path):
    with pytest.raises(WikigraphError, match="did not converge in 3 rounds"):
        PageRank(table(random_rows(50, 20)), tolerance=1e-9, iterations=3).write(tmp_path / "ranks")
    assert not list(tmp_path.iterdir())


def test_the_summary(tmp_path):
    summary = PageRank(table([("a", "b"), ("a", "b"), ("a", "c")]), iterations=1).write(tmp_path / "r.tsv", top=2)
    assert (summary.pages, summary.links, summary.rows, summary.top) == (3, 2, 3, [("b", 0.575), ("c", 0.575)])
    assert summary.changes == [pytest.approx((0.85 + 2 * 0.425) / 1.3)]


@pytest.mark.parametrize(
    "options", [{"damping": 1.5}, {"damping": math.nan}, {"tolerance": 0}, {"iterations": -1}, {"sort": "size"}]
)
def test_senseless_options_are_refused(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        PageRank("graph.tsv", **options)


def test_one_row_many_times_among_others():
    rows = [("a", "b")] * 5000 + random_rows(300, 40)
    with small_blocks(600) as context:
        assert ranks_of(rows, context) == pytest.approx(reference.pagerank(rows), rel=1e-12)
