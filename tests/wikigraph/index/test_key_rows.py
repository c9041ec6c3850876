"""The quick scans and spellings of whole columns of keys, against plain Python."""

import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.index.keys import key_rows, key_spellings
from wikigraph.store.tables import MappedTable

# Few letters, so that many texts are equal, or differ only in their middles.
TEXTS = st.none() | st.text("aé", max_size=3) | st.text("ab", max_size=2).map("12345678{}87654321".format)


def table_of(values, batch_rows):
    rows = pa.table({"text": pa.array(values, pa.large_string())})
    file = pa.BufferOutputStream()
    with pa.ipc.new_file(file, rows.schema) as writer:
        for start in range(0, len(rows), batch_rows):
            writer.write_table(rows.slice(start, batch_rows))
    return MappedTable("texts", file.getvalue(), rows.schema, len(rows), batch_rows)


@given(st.lists(TEXTS), st.lists(TEXTS), st.integers(1, 5))
def test_a_key_finds_the_only_row_that_equals_it(keys, values, batch_rows):
    expected = [values.index(key) if key is not None and values.count(key) == 1 else -1 for key in keys]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(key_rows, "ROWS_IN_A_RUN", 2)
        patch.setattr("wikigraph.store.scanning.ROWS_IN_A_RUN", 2)
        found = key_rows.rows_of_texts(pa.array(keys, pa.large_string()), table_of(values, batch_rows), "text")
    assert found.tolist() == expected


@given(st.lists(st.text("ab _\t\u00a0\u200eé\u0301\u212b", max_size=6)), st.integers(0, 2))
def test_keys_are_normalised_as_one_would_be(keys, skipped):
    def normalised(key):
        return unicodedata.normalize("NFC", " ".join(key.replace("\u200e", "").replace("_", " ").split()))

    column = pa.array(keys, pa.large_string())[skipped:]
    assert key_spellings.normalised(column).to_pylist() == list(map(normalised, keys[skipped:]))
