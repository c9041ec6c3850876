"""Accents may be left out of a typed title, but not exchanged."""

import pytest

from tests.reference import graph_table
from wikigraph import Index, UnknownTitleError


def test_another_accent_makes_another_word(tmp_path):
    index = Index.build(graph_table([("Hår", "Crème brûlée")]), tmp_path / "index")
    assert [index.title(typed) for typed in ("har", "crème brulee")] == ["Hår", "Crème brûlée"]
    with pytest.raises(UnknownTitleError, match="Did you mean 'Hår'"):
        index.title("Här")
