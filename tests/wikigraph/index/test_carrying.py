"""What becomes of added columns when an index is built again."""

import logging
from unittest.mock import patch

import pyarrow as pa
import pytest

from tests.added_columns import values_in, wiki_of
from tests.reference import files_in, graph_table
from wikigraph import Index, InputError

PAGES = {"A": 1, "B": 2, "C": 3, "D": 4, "E": 5, "F": 6}
VALUES = {title: title.lower() for title in PAGES}
REORDERED = dict(reversed(PAGES.items()))


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def build(tmp_path, index, caplog):
    caplog.set_level(logging.INFO, "wikigraph")

    def built(*arguments, **options):
        (tmp_path / "wiki.xml").write_bytes(wiki_of(*arguments, **options))
        return Index.build(tmp_path / "wiki.xml", index)

    return built


def with_values(wiki):
    titles = wiki.pages["title"].to_pylist()
    wiki.attach(pa.table({"title": titles, "v": [title.lower() for title in titles]}))
    return wiki


def test_a_value_follows_its_page_id(build, caplog):
    before = with_values(build(PAGES))
    # A is moved and another page takes its title, B is merged into C, and D is deleted.
    after = build({"F": 6, "E": 5, "C": 3, "A": 7, "Moved": 1}, {"B": "C"})
    assert values_in(after, "v") == {"Moved": "a", "C": "c", "E": "e", "F": "f"}
    assert "with 4 of its 6 values. Values whose pages are gone: 2, such as 'B', 'D'" in caplog.text
    assert values_in(before, "v") == VALUES
    after.verify()


def test_without_ids_a_move_is_followed_and_a_merge_is_not(build):
    with_values(build(dict.fromkeys(PAGES)))
    after = build(dict.fromkeys(["F", "Both", "C", "Moved"]), {"A": "Moved", "B": "C", "D": "Both", "E": "Both"})
    assert values_in(after, "v") == {"Moved": "a", "C": "c", "F": "f"}


@pytest.mark.parametrize("ids", [[2, 3, 4, 5, 6, 1], [11, 12, 13, 14, 15, 16], [1, 1, 3, 4, 5, 6]])
def test_ids_that_were_given_anew_are_not_trusted(build, ids):
    with_values(build(PAGES))
    assert values_in(build(dict(zip(PAGES, ids, strict=True))), "v") == VALUES


def test_plain_graphs_go_by_titles(index):
    with_values(Index.build(graph_table([("A", "B"), ("B", "C_1")]), index))
    after = Index.build(graph_table([("C 1", "A"), ("b", "A")]), index)
    assert values_in(after, "v") == {"A": "a", "C 1": "c_1"}


def test_computed_columns_are_dropped_with_their_command(build, index, caplog):
    build(PAGES).measure("hits")
    assert build(PAGES).pages.column_names[13:] == []
    assert "the columns 'hub', 'authority' were computed for the earlier index" in caplog.text
    assert caplog.text.count(f"`wikigraph measure {index} hits` computes them again") == 1
    assert not list(index.glob("added-*"))


def test_the_same_pages_keep_the_same_files_and_the_users_own_stay(build, index):
    with_values(build(PAGES))
    (index / "added-0001-notes.arrow").write_text("mine")
    before = files_in(index)
    build(PAGES)
    assert files_in(index) == before
    assert values_in(build(REORDERED), "v") == VALUES
    assert (index / "added-0001-notes.arrow").read_text() == "mine"
    assert len(list(index.glob("added-*"))) == 3


@pytest.mark.parametrize(
    ("pages", "site", "why"),
    [(REORDERED, "yy", "it is for another wiki, xxwiki"), ({"Z": 26}, "xx", "none of its pages is in the new index")],
)
def test_a_column_that_fits_no_page_waits_for_its_wiki(build, caplog, pages, site, why):
    with_values(build(PAGES))
    assert "v" not in build(pages, site=site).pages.column_names
    assert f"'v' is not carried over, as {why}" in caplog.text
    assert values_in(build(REORDERED), "v") == VALUES


def test_a_build_by_a_release_that_knows_no_added_columns(build, index, caplog):
    with_values(build(PAGES)).measure("cheirank")
    with patch("wikigraph.index.building.is_column_file", return_value=False):
        assert build(REORDERED).pages.column_names[13:] == []
    assert "'v' was made for an earlier build, and is not shown" in caplog.text
    assert f"`wikigraph measure {index} cheirank` computes it again" in caplog.text
    Index(index).attach(pa.table({"title": ["A"], "w": [1]}))
    after = build(PAGES | {"G": 7})
    assert (values_in(after, "v"), values_in(after, "w")) == (VALUES, {"A": 1})


def test_a_damaged_index_still_gives_its_columns(build, index):
    with_values(build(PAGES))
    (index / "pages.arrow").unlink()
    (index / "manifest.json").write_bytes(b"")
    assert values_in(build(REORDERED), "v") == VALUES


@pytest.mark.parametrize("damaged", [0, 1], ids=["keys", "column"])
def test_a_damaged_column_is_neither_carried_nor_deleted(build, index, caplog, damaged):
    with_values(build(PAGES))
    path = sorted(index.glob("added-*"))[damaged]
    whole = path.read_bytes()
    path.write_bytes(whole[:6] + b"\1" + whole[7:])
    assert "v" not in build(REORDERED).pages.column_names
    assert "is damaged" in caplog.text
    path.write_bytes(whole)
    assert values_in(build(REORDERED), "v") == VALUES


def test_a_build_that_fails_keeps_the_columns(build, index):
    with_values(build(PAGES))
    with pytest.raises(InputError):
        Index.build(index.parent / "absent.xml", index)
    assert values_in(Index(index), "v") == VALUES


def test_a_file_system_whose_files_cannot_be_mapped(build):
    with_values(build(PAGES))
    with patch("wikigraph.index.added_columns.carrying.LocalFileSystem", type("Other", (), {})):
        assert values_in(build(REORDERED), "v") == VALUES


def test_a_plain_graph_that_shares_a_few_titles_does_not_cost_a_wikis_column(tmp_path, caplog):
    (tmp_path / "wiki.xml").write_bytes(wiki_of({"Sun": 1, "Moon": 2, "Mars": 3}))
    values = {"Sun": 1, "Moon": 2, "Mars": 3}
    Index.build(tmp_path / "wiki.xml", tmp_path / "i").attach(pa.table({"k": list(values), "v": list(values.values())}))
    assert Index.build(graph_table([("Mars", "Venus")]), tmp_path / "i").added_columns == []
    assert "most of its pages are not in the new index" in caplog.text
    assert values_in(Index.build(tmp_path / "wiki.xml", tmp_path / "i"), "v") == values
