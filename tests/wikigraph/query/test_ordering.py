"""The first rows of a sorted list are picked run by run. Python's stable sort says which they must be."""

import random
from unittest.mock import patch

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph import Index, sample_dump

UPWARDS = {"title", "page_id", "word"}
COLUMNS = [*sorted(UPWARDS), "links_out", "redirects", "namespace", "few", "rare", "flag"]


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    with patch("wikigraph.store.layout.BATCH_ROWS", 16):
        wiki = Index.build(sample_dump(), tmp_path_factory.mktemp("ordering") / "index")
    rng = random.Random(1)
    choices = {
        "word": ["a", "é", "ab", None],
        "few": [1, 2, 3],
        "rare": [0.5, -1.5, *[None] * 9],
        "flag": [True, False],
    }
    added = {name: rng.choices(values, k=len(wiki)) for name, values in choices.items()}
    wiki.attach(pa.table({"title": wiki.pages["title"], **added}))
    return wiki


@given(st.sampled_from(COLUMNS), st.booleans(), st.integers(1, 6), st.integers(2, 9), st.sampled_from([None, "a"]))
def test_the_first_rows_are_those_of_a_stable_sort(wiki, column, reverse, limit, rows_in_a_run, match):
    rows = wiki.select(match=match).to_pylist()
    key = (lambda row: len(row[column])) if column == "redirects" else (lambda row: row[column])
    has_value = [row for row in rows if row[column] is not None]
    expected = sorted(has_value, key=key, reverse=(column in UPWARDS) == reverse)
    expected += [row for row in rows if row[column] is None]
    with (
        patch("wikigraph.query.ordering.ROWS_IN_A_RUN", rows_in_a_run),
        patch("wikigraph.store.scanning.ROWS_IN_A_RUN", rows_in_a_run),
    ):
        assert wiki.select(sort=column, reverse=reverse, limit=limit, match=match).to_pylist() == expected[:limit]
