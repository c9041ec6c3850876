"""The order of a search's results."""

import pytest

from tests.reference import graph_table
from wikigraph import Index
from wikigraph.query import title_words

# The highest first.
TITLES = [
    "Computer software", "Warsaw", "Fat", "Fatah", "Cold warrior", "Civil war", "War of 1812", "FAT", "War",
    "Alfred Hitchcock", "Isaac Newton's laws", "Isaac Newton", "Vitamin C", "The C++ language", "パンダ属",
    "ハンダ付け", "Война и мир", "Мировая война", *(f"Many {k:03}" for k in range(600)),
]  # fmt: skip


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Each title links to all those above it among the first twenty."""
    rows = [(title, above) for k, title in enumerate(TITLES) for above in TITLES[: min(k, 20)]]
    Index.build(graph_table(rows), path := tmp_path_factory.mktemp("search") / "index")
    return path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("FAT", ["FAT", "Fat", "Fatah"]),
        ("fat", ["Fat", "FAT", "Fatah"]),
        ("war", ["War", "Civil war", "War of 1812", "Warsaw", "Cold warrior", "Computer software"]),
        ("Newton Isaac", ["Isaac Newton", "Isaac Newton's laws"]),
        ("newton, isa", ["Isaac Newton's laws", "Isaac Newton"]),
        ("мир", ["Война и мир", "Мировая война"]),
        ("Warsaw#History", ["Warsaw"]),
        ("c++", ["The C++ language"]),
        ("パンダ", ["パンダ属"]),
        ("ハン", ["ハンダ付け"]),
        *[(slip, ["Alfred Hitchcock"]) for slip in ("Hitchcok", "hitchkock", "Htichcock", "alfrd hitchcockk")],
        *[(text, []) for text in ("Hichcok", "wer", ",", "\\", "(", "\udc80")],
    ],
)
def test_the_nearest_match_comes_first(path, text, expected):
    assert Index(path).search(text)["title"].to_pylist() == expected


def test_pages_below_those_that_are_scanned_are_found_by_their_start(path, monkeypatch):
    monkeypatch.setattr(title_words, "SCANNED_PAGES", 2)
    wiki = Index(path)
    assert wiki.search("war")["title"].to_pylist() == ["War", "War of 1812", "Warsaw", "Computer software"]
    assert wiki.search("Newton Isaac")["title"].to_pylist() == ["Isaac Newton"]
    assert wiki.search("man", 1000)["title"].to_pylist() == TITLES[-600:]
