"""Added columns on disk: read with the page table, replaced, removed, killed, damaged and stored by a release."""

import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest

from tests.reference import graph_table
from wikigraph import Index
from wikigraph.store.column_files import AddedColumn
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.store import Store

STORED = Path(__file__).parent / "stored"
# In a ring all pages have one rank, and so are in the order of their titles.
RING = graph_table(list(zip("abcde", "bcdea", strict=True)))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "index"
    with patch("wikigraph.store.layout.BATCH_ROWS", 2):
        Index.build(RING, path)
    return path


@pytest.fixture
def index(built, tmp_path):
    return shutil.copytree(built, tmp_path / "index")


def test_added_columns_are_read_and_sorted_like_the_others(index):
    with changing_columns(Store(index)) as writer:
        writer.attach("views", pa.array([5, None, 9, 5, -1]))
        writer.attach("note", pa.array([None, "y", "z", None, "x"], pa.large_string()))
        writer.attach("good", pa.array([False, None, True, None, False]))
        writer.add_computed("hub", pa.array([0.5, 0.25, 1.0, 0.0, 2.0]), "measure hits")
    store, wiki = Store(index), Index(index)
    assert store.pages.schema.names[-5:] == ["wikidata", "views", "note", "good", "hub"]
    assert store.added_columns[0] == AddedColumn("views", pa.int64(), True, "attach")
    assert store.added_columns[3] == AddedColumn("hub", pa.float64(), False, "measure hits")
    assert store.pages.numbers("hub")[np.array([4, 1])].tolist() == [2.0, 0.25]
    assert [wiki.page("c")[name] for name in ("views", "note", "good", "hub")] == [9, "z", True, 1.0]

    def order(column, **options):
        return "".join(wiki.select(sort=column, **options)["title"].to_pylist())

    assert [order(column) for column in ("views", "note", "good", "hub")] == ["cadeb", "ebcad", "caebd", "ecabd"]
    assert [order(column, reverse=True) for column in ("views", "note")] == ["eadcb", "cbead"]
