"""The tables of known forms."""

import pytest

from tests.reference import as_list
from wikigraph import InputError, TextOptions
from wikigraph.native.arrays import padded
from wikigraph.read.tables import forms
from wikigraph.read.tables.layout import find_layout
from wikigraph.read.tables.lines import Lines
from wikigraph.read.tables.list_forms import LIST_FORMS


def links_in(text, name="g", **options):
    data = text.encode()
    layout = find_layout(name, data, True, "graph", TextOptions(**options))
    rows = data[layout.top_bytes :]
    links = Lines(name, padded(rows), len(rows), lambda: layout.top_lines, layout.dialect).links()
    return list(zip(as_list(links.source.packed()), as_list(links.target.packed()), strict=True))


@pytest.mark.parametrize("form", LIST_FORMS, ids=lambda form: form.name)
def test_the_example_of_each_list_form_is_read_by_that_form(form):
    """A row that an earlier one hides would fail here."""
    layout = find_layout("g", f"{form.example}\n".encode(), True, "graph", TextOptions(adjacency=True))
    assert layout.dialect.list_pattern == form.pattern
    assert links_in(f"{form.example}\n", adjacency=True) == [(b"1", b"2"), (b"1", b"3")]


def test_one_more_row_teaches_the_reader_a_form(monkeypatch):
    text = "// made by a tool\nSun~Moon\n"
    with pytest.raises(InputError):
        links_in(text, "g.tilde")
    comment = forms.TopLine("a comment of C", "//", forms.LineRole.COMMENT)
    tildes = forms.KnownForm("tildes", forms.file_is_named(r".*\.tilde"), forms.read_with(separator="~"))
    monkeypatch.setattr(forms, "TOP_LINES", [*forms.TOP_LINES, comment])
    monkeypatch.setattr(forms, "SEPARATOR_FORMS", [tildes, *forms.SEPARATOR_FORMS])
    assert links_in(text, "g.tilde") == [(b"Sun", b"Moon")]
