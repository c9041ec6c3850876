"""Memberships of categories, where there are many more of them than pages."""

import random
from unittest.mock import patch

import pytest

from tests.reference import dump, files_in, page, rows_of, small_blocks
from wikigraph import Index

# By their bytes, these are in another order than folded.
NAMES = ["Zebra", "Äpfel", "Apple", "APPLE", "Apple pie", *(f"Number {k}" for k in range(20))]
rng = random.Random(1)
FILED = {f"Page {k}": rng.choices(NAMES, k=rng.randrange(15)) for k in range(600)}


@pytest.fixture
def source(tmp_path):
    pages = [page(title, "".join(f"[[Category:{name}]]" for name in names), 0) for title, names in FILED.items()]
    pages.append(page("User:Someone", "[[Category:Without an article]]", 2))
    (tmp_path / "dump.xml").write_bytes(dump(*pages))
    return tmp_path / "dump.xml"


@patch("wikigraph.index.storing._BATCH_BYTES", 1000)
def test_batches_shrink_to_hold_the_categories_whatever_the_engine(source, tmp_path):
    index = Index.build(source, tmp_path / "usual")
    assert index.manifest["batch_rows"] < len(FILED)
    assert index.manifest["totals"]["categories"] == len(NAMES)
    expected = {title: sorted(set(names)) for title, names in FILED.items()}
    assert dict(rows_of(index.select(columns="title,categories"))) == expected
    members = index.select(category="Zebra", columns="title")["title"].to_pylist()
    assert sorted(members) == sorted(title for title, names in FILED.items() if "Zebra" in names)
    with small_blocks(3000, workers=3, memory="100K") as context:
        Index.build(source, tmp_path / "tight", context)
    assert files_in(tmp_path / "tight") == files_in(tmp_path / "usual")


def test_categories_without_any_article(tmp_path):
    (tmp_path / "dump.xml").write_bytes(dump(page("Category:Low", "[[Category:Top]]", 14)))
    totals = Index.build(tmp_path / "dump.xml", tmp_path / "index").manifest["totals"]
    assert (totals["pages"], totals["categories"]) == (0, 2)
