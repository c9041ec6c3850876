"""An edge list is numbered a few splits at a time, which must not change a byte."""

import random
from unittest.mock import patch

import pytest

from tests.reference import small_blocks
from wikigraph import PageRank
from wikigraph.graph.dictionary import TitleDictionary

OPTIONS = [{}, {"weights": "weight"}, {"where": "kind=link"}]


@pytest.fixture
def graph(tmp_path):
    rng = random.Random(1)
    rows = (
        f"page {rng.randrange(60)}\tpage {rng.randrange(90)}\t{rng.random():.3f}\t{rng.choice(['link', 'other'])}\n"
        for _ in range(3000)
    )
    (tmp_path / "graph.tsv").write_text("source\ttarget\tweight\tkind\n" + "".join(rows))
    return tmp_path / "graph.tsv"


def ranked(graph, options, context, caplog):
    """The ranks, what is said of rows that were left out, and the number of waves before the last."""
    caplog.clear()
    with (
        caplog.at_level("INFO", "wikigraph"),
        patch.object(TitleDictionary, "add_links", autospec=True, side_effect=TitleDictionary.add_links) as add_links,
    ):
        ranks = PageRank(graph, **options).to_table(context).to_pylist()
    return ranks, [message for message in caplog.messages if "leaves out" in message], add_links.call_count


@pytest.mark.slow
@pytest.mark.parametrize("options", OPTIONS)
def test_several_waves_give_what_one_gives(graph, options, caplog):
    *in_one_wave, earlier_waves = ranked(graph, options, None, caplog)
    assert earlier_waves == 0
    if "where" in options:
        assert in_one_wave[1] == [f"rows that `where=` leaves out: {graph.read_text().count('other'):,}"]
    with small_blocks(1000) as context:
        *in_waves, earlier_waves = ranked(graph, options, context, caplog)
    assert earlier_waves > 1 and in_waves == in_one_wave


@pytest.mark.spark
def test_on_spark_too(graph, spark, caplog):
    *in_one_wave, _ = ranked(graph, {"weights": "weight", "iterations": 1}, None, caplog)
    copies = []
    header, *rows = graph.read_text().splitlines(keepends=True)
    for part in range(3):
        copies.append(graph.with_name(f"part-{part}.tsv"))
        copies[-1].write_text(header + "".join(rows[1000 * part : 1000 * (part + 1)]))
    with patch("wikigraph.graph.builder._wave_length", return_value=1):
        *in_waves, earlier_waves = ranked(copies, {"weights": "weight", "iterations": 1}, spark, caplog)
    assert earlier_waves == 2 and in_waves == in_one_wave
