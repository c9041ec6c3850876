"""What a new build takes for the earlier index's, and what it says."""

import pytest

from tests.reference import dump, graph_table, page
from wikigraph import Index, InputError, OutputError

PAIR = graph_table([("a", "b")])


@pytest.fixture
def index(tmp_path):
    Index.build(graph_table([("a", "b"), ("b", "c")]), tmp_path / "index")
    return tmp_path / "index"


@pytest.mark.parametrize("text", ["my notes", '{"totals": 3, "files": {}}', '{\n "format": "mine"\n}\n', "[]"])
def test_someones_own_manifest_in_an_index_stays(index, text):
    (index / "manifest.json").write_text(text)
    with pytest.raises(OutputError, match=r"manifest\.json that is not"):
        Index.build(PAIR, index)
    assert (index / "manifest.json").read_text() == text


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: text[:5],
        lambda text: text[:-2],
        lambda text: bytes(len(text)),
        lambda text: b"x" + text[1:],
        lambda text: text.replace(b"batch_rows", b"batch_rowz"),
        lambda text: text.replace(b"\n", b"\r\n"),
    ],
)
def test_a_damaged_manifest_is_replaced(index, damage):
    (index / "manifest.json").write_bytes(damage((index / "manifest.json").read_bytes()))
    assert len(Index.build(PAIR, index)) == 2


def test_a_directory_that_a_killed_build_set_aside_is_named_and_kept(index, caplog):
    earlier = index.rename(index.with_name(".index.earlier"))
    with pytest.raises(InputError, match=r"Rename .*\.index\.earlier to"):
        Index(index)
    Index.build(PAIR, index)
    assert ".index.earlier" in caplog.text
    assert len(Index(earlier)) == 3


def test_the_summary_says_what_orphans_and_dead_ends_are(job, tmp_path):
    (tmp_path / "d.xml").write_bytes(dump(page("A", "[[B]] [[C]]"), page("B", "[[Gone]]"), page("C", "")))
    summary = job("index", "d.xml").stderr
    assert "1 orphan (no link from these pages), 2 dead ends (no link to these pages; red links do not" in summary
    assert "templates" in summary
