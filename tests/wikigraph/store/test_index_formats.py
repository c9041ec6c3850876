"""A stored index of format 2, and what becomes of one of format 1."""

import shutil
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pytest

from tests.added_columns import values_in
from tests.reference import graph_table, rows_of
from wikigraph import Index, OutputError, UsageError
from wikigraph.errors import OldIndexError
from wikigraph.store import layout
from wikigraph.store.store import Store

STORED = Path(__file__).parent / "stored"
SAME_PAGES = graph_table([("C", "Á"), ("Á", "B")])


@pytest.fixture
def old_index(tmp_path):
    return shutil.copytree(STORED / "index-1", tmp_path / "index")


def test_format_2():
    """C links to Á, and that to B. C and Á link to the missing Gone, and C also to the missing Lost."""
    wiki = Index(STORED / "index-2")
    wiki.verify()
    assert rows_of(wiki.select(columns="title,links_in,red_links,redirects,disambiguation")) == [
        ("B", 1, 0, ["Far", "To B"], False),
        ("Á", 1, 1, [], False),
        ("C", 0, 2, [], True),
    ]
    store = Store(STORED / "index-2")
    assert rows_of(wiki.wanted()) == [("Gone", 2), ("Lost", 1)]
    assert [store.red_links_in.of(row).tolist() for row in (0, 1)] == [[1, 2], [2]]
    assert rows_of(pa.Table.from_batches(store.redirect_batches())) == [
        ("Far", "To B", 0),
        ("To B", "B", 0),
        ("Broken", "Gone", None),
        ("Untold", None, None),
    ]
    facts = dict(rows_of(wiki.about()))
    assert (facts["version"], facts["disambiguation by"]) == ("0.1.0", "Template:Disambig")
    assert facts["source published sum"] == "SHA-1 b5d367fdb7982f73f5451dee252c9d855adca18c"


def test_format_1_says_to_build_it_again_for_what_it_lacks():
    store = Store(STORED / "index-1")
    assert "disambiguation" not in store.pages.schema.names
    assert store.missing("gone") == ("Gone", 1, 0)
    for ask in (lambda: store.red_links_in, store.redirect_batches):
        with pytest.raises(OldIndexError, match="Build it again"):
            ask()


def test_an_attached_column_with_the_name_of_the_new_one_is_carried_over_under_another(old_index, caplog):
    table = pa.table({"title": ["B"], "disambiguation": ["mine"], "Disambiguation_attached": [7]})
    with pytest.raises(UsageError, match="one of the index's own"):
        Index(old_index).attach(table)
    with patch.object(layout, "COLUMNS", layout.FORMAT_1_COLUMNS):  # As a release that knew only format 1 did.
        Index(old_index).attach(table)
    assert values_in(Index(old_index), "disambiguation") == {"B": "mine"}

    wiki = Index.build(SAME_PAGES, old_index)
    wiki.verify()
    assert wiki.manifest["format"] == 2
    assert {name: values_in(wiki, name) for name in wiki.pages.column_names[12:]} == {
        "disambiguation": {},
        "disambiguation_attached_": {"B": "mine"},
        "Disambiguation_attached": {"B": 7},
    }
    assert "'disambiguation' is now named 'disambiguation_attached_'" in caplog.text


def test_a_users_file_with_the_name_of_a_new_one_is_not_replaced(old_index):
    (old_index / "broken_redirects.arrow").write_text("mine")
    with pytest.raises(OutputError, match=r"broken_redirects\.arrow that is not its index's"):
        Index.build(SAME_PAGES, old_index)
    assert (old_index / "broken_redirects.arrow").read_text() == "mine"
