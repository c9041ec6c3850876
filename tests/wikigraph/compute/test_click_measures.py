"""`bow-tie`, `depth` and `harmonic` as an index offers them."""

import logging
import re
import subprocess
import sys
from collections import Counter
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest

from minispark import SparkContext
from tests.added_columns import values_in
from tests.click_graphs import bow_tie_by_igraph, depths_by_igraph, harmonic_by_igraph, lists_of, relative_errors
from tests.reference import files_in
from wikigraph import Index, InputError, UnknownTitleError, UsageError, sample_dump
from wikigraph.compute.harmonic import RunResources, harmonic_centrality
from wikigraph.store.column_files import AddedColumn

VEPS = "wikis/vepwiki-2022.xml.bz2"
REAL_WIKIS = [
    VEPS,
    "wikis/kwwiki-2022.xml.bz2",
    "dumps/enwiki-2006-100mb.xml.bz2",
    "dumps/tnwiki-2019-multistream.xml.bz2",
    "graphs/wikispeedia.tsv",
    "graphs/scowiki.tsv",
    "sql/mtwiki-20160111/*.gz",
]


@pytest.fixture
def sample(tmp_path):
    return Index.build(sample_dump(), tmp_path / "index")


def table_of(*links):
    return pa.table(list(zip(*links, strict=True)), ["source", "target", "weight"][: len(links[0])])


@pytest.mark.slow
@pytest.mark.parametrize("files", REAL_WIKIS)
def test_real_wikis_against_igraph(shared, package, tmp_path, files):
    wiki = Index.build(sorted((shared / "data").glob(files)), tmp_path / "index")
    pages = len(wiki.pages)
    links = np.column_stack(wiki.to_scipy().nonzero())
    graph = package("igraph").Graph(pages, links, directed=True)
    starts = [3, pages // 2]
    titles = wiki.pages["title"].take(starts).to_pylist()
    wiki.measure("bow-tie", "depth", "harmonic", from_titles=titles)

    parts = bow_tie_by_igraph(graph)
    assert wiki.pages["bow_tie"].to_pylist() == parts
    assert Counter(wiki.overview().bow_tie) == Counter(parts)
    assert wiki.pages["depth"].to_pylist() == depths_by_igraph(graph, starts)

    exact = harmonic_by_igraph(graph)
    harmonic = wiki.pages["harmonic"].to_numpy()
    assert np.median(relative_errors(harmonic, exact)) < 0.03
    for seed in range(1, 6):  # The bound is no luck of the seed.
        estimates = harmonic_centrality(lists_of(pages, links), RunResources(), lambda done: None, seed)
        assert np.median(relative_errors(estimates, exact)) < 0.04

    if files == VEPS:  # A few high pages pass all their rank to this one.
        assert wiki.pages["links_in"][2].as_py() == 7
        assert (harmonic > harmonic[2]).sum() > 50


def test_harmonic_has_the_same_bits_in_scratch_files(tmp_path):
    pairs = np.random.default_rng(1).integers(0, 10_000, (2, 30_000)).astype(str)
    wiki = Index.build(pa.table(list(pairs), ["source", "target"]), tmp_path / "index")
    reports = []
    wiki.measure("harmonic", progress=reports.append)
    assert reports[-1] == ("counting distances", 16, 16, "run")
    in_memory = wiki.pages["harmonic"]
    with SparkContext("local[3]", memory=1 << 20) as context, patch("numpy.memmap", wraps=np.memmap) as memmap:
        wiki.measure("harmonic", context=context)
    assert memmap.call_count == 1
    assert wiki.pages["harmonic"].equals(in_memory)


def test_an_overview_counts_only_the_computed_bow_tie(tmp_path):
    wiki = Index.build(table_of(("a", "b"), ("b", "c"), ("c", "b"), ("a", "d")), tmp_path / "index")
    assert wiki.overview().bow_tie is None
    wiki.attach(pa.table({"title": ["a"], "bow_tie": ["core"]}))
    assert wiki.overview().bow_tie is None
    wiki.attach(remove="bow_tie")
    wiki.measure("bow-tie")
    assert list(wiki.overview().bow_tie.items()) == [("in", 1), ("core", 2), ("out", 0), ("other", 1)]


def test_depth_finds_its_page_as_every_question_does(sample, caplog):
    sample.measure("depth", from_titles=["Luna", "Moon"])
    assert "'Luna' is a redirect to 'Moon'" in caplog.text
    assert [title for title, depth in values_in(sample, "depth").items() if depth == 0] == ["Moon"]
    with pytest.raises(UnknownTitleError, match="Jupiter"):
        sample.measure("hits", "depth", from_titles="Jupitre")
    assert "hub" not in sample.pages.schema.names


def test_depth_and_its_titles_need_each_other(sample, job, tmp_path):
    before = files_in(tmp_path / "index")
    with pytest.raises(UsageError, match="Name that page with `from_titles=`"):
        sample.measure("hits", "depth")
    with pytest.raises(UsageError, match="only for the measure depth"):
        sample.measure("harmonic", from_titles="Moon")
    assert files_in(tmp_path / "index") == before
    assert "Name that page with --from" in job("measure", "no-index", "depth", status=2).stderr


@pytest.mark.parametrize("weights", [None, "weight"])
def test_weights_are_ignored_aloud(tmp_path, caplog, weights):
    wiki = Index.build(table_of(("a", "b", 9.0), ("b", "c", 0.5)), tmp_path / "index", weights=weights)
    with caplog.at_level(logging.INFO, "wikigraph"):
        wiki.measure("cheirank", "bow-tie", "depth", "harmonic", from_titles="a")
    assert re.findall(r"(\S+) ignores the weights", caplog.text) == (
        ["bow-tie", "depth", "harmonic"] if weights else []
    )
    assert wiki.pages.schema.names[-4:] == ["cheirank", "bow_tie", "depth", "harmonic"]
    assert values_in(wiki, "depth") == {"a": 0, "b": 1, "c": 2}
    assert values_in(wiki, "harmonic") == pytest.approx({"a": 0, "b": 1, "c": 1.5}, rel=0.01)


def test_damaged_links_are_refused(sample, tmp_path):
    with open(tmp_path / "index/links_out.uint32", "r+b") as file:
        file.write(b"\x30\0\0\0")
    with pytest.raises(InputError, match="damaged"):
        Index(tmp_path / "index").measure("harmonic")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_notice_after_a_build_is_a_command_that_runs(tmp_path, caplog):
    titles = ["Solar System", "it's", 'The "Sun"', "$HOME", "-ism", "--from", "- a b", "a\\b; c & (d)!", "*", "Ülo"]
    links = table_of(*((title, "end") for title in titles))
    index = tmp_path / "my $index"
    Index.build(links, index).measure("depth", from_titles=titles)
    Index.build(links, index)
    (command,) = re.findall(r"`(wikigraph measure .*)` computes it again", caplog.text)
    define = 'wikigraph() { "$0" -m jobs "$@"; }'
    subprocess.run(["sh", "-c", f"{define}; {command}", sys.executable], check=True)
    assert values_in(Index(index), "depth") == dict.fromkeys(titles, 0) | {"end": 1}


@pytest.mark.parametrize(
    ("on_windows", "index", "command", "expected"),
    [
        (False, "my index", "measure depth --from 'A b'", '"my index" depth --from "A b"'),
        (False, "i", "measure depth --from 'A$ b'", "i depth --from 'A$ b'"),
        (True, r"C:\wikis\en", "measure depth --from 'A & \"b\"'", r'C:\wikis\en depth --from "A & ""b"""'),
        (False, "i", "measure depth --from 'cut", "i NAME"),
    ],
)
def test_a_command_is_quoted_for_the_system(on_windows, index, command, expected):
    column = AddedColumn("depth", pa.int64(), False, command)
    with patch("wikigraph.shell._ON_WINDOWS", on_windows):
        assert column.command_for(index) == f"wikigraph measure {expected}"
