"""Answers as wikitext, read back with mwparserfromhell. The expected markup was also rendered by MediaWiki 1.39."""

import html
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.write.documents import document

MARKUP = ["''", "~~~~", "__NOTOC__", "&amp;", "|", "||", "!!", "{{a}}", "[[a]]", "<b>", "<!--", "-{", "}-", "-", "+"]
MARKUP += ["}", "*", "==", "\n", " ", "http://a.org", "mailto:a", "ISBN 0306406152", "a", ":", "/", "\n|}", "\n|-"]


@pytest.fixture(scope="module")
def parse(package):
    return package("mwparserfromhell").parse


def wikitext(table):
    return b"".join(document("wikitext", table.schema, [table])).decode()


def cell(name, value, **metadata):
    column = pa.array([value])
    table = pa.table([column], pa.schema([pa.field(name, column.type, metadata=metadata)]))
    return wikitext(table).splitlines()[3].removeprefix("| ")


def shown(parse, markup):
    """The text of a cell. It must hold nothing but text, character references and line breaks."""
    pieces = []
    # A cell never starts a line, so a bar stands before it.
    for node in parse("|" + markup.strip(" \n")).nodes:
        kind = type(node).__name__
        assert kind in ("Text", "HTMLEntity") or node == "<br>", (kind, markup)
        pieces.append({"Text": str, "HTMLEntity": lambda node: node.normalize(), "Tag": lambda _: "\n"}[kind](node))
    return "".join(pieces).removeprefix("|")


def test_a_whole_table():
    table = pa.table({"title": ["Sun", None], "rank": [4.66011, None], "categories": [["Stars", "Light"], []]})
    assert wikitext(table) == (
        '{| class="wikitable sortable"\n'
        '! data-sort-type="text" | title\n'
        '! data-sort-type="number" | rank\n'
        '! data-sort-type="text" | categories\n'
        "|-\n"
        "| [[Sun]] || 4.660 || [[:Category:Stars|Stars]]; [[:Category:Light|Light]]\n"
        "|-\n"
        "|  ||  || \n"
        "|}\n"
    )


@pytest.mark.parametrize(
    ("title", "markup"),
    [
        ("AT&T", "[[AT&T]]"),
        ("-ism", "[[-ism]]"),
        ("Category:Stars", "[[:Category:Stars]]"),
        ("File:Sun.png", "[[:File:Sun.png]]"),
        ("de:Sonne", "[[:de:Sonne]]"),
        ("/dev/null", "[[:/dev/null]]"),
        ("a''b", "[[a'&#39;b]]"),
        ("__NOTOC__", "[[:_&#95;NOTOC_&#95;]]"),
        ("!!!", "[[!&#33;&#33;]]"),
        ("ISBN 0306406152", "[[ISBN 0306406152]]"),
        # MediaWiki takes none of the rest for the title of a page.
        ("C#", "C#"),
        ("a|b", "a&#124;b"),
        ("a&amp;b", "a&#38;amp;b"),
        ("100%25", "100%25"),
        ("~~~~", "~&#126;&#126;&#126;"),
        ("../up", "../up"),
        (":)", ":)"),
        ("_", "_"),
        ("Talk:", "Talk&#58;"),
        ("Talk:File:a", "Talk&#58;File&#58;a"),
        ("Media:a.png", "Media&#58;a.png"),
        ("é" * 128, "é" * 128),
    ],
)
def test_titles(title, markup):
    assert cell("title", title) == markup


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("ISBN\u00a00306406152, RFC 12, PMID 1", "&#73;SBN\u00a00306406152, &#82;FC 12, &#80;MID 1"),
        ("-{zh:a}-", "-&#123;zh&#58;a&#125;-"),
        ("＿＿目次＿＿", "＿&#65343;目次＿&#65343;"),
        ("mailto: ", "mailto&#58;&#32;"),
        ("Note: R&D at 12:30", "Note: R&D at 12:30"),
    ],
)
def test_markup_that_only_mediawiki_itself_knows(text, markup):
    assert cell("note", text) == markup


@given(texts=st.lists(st.lists(st.sampled_from(MARKUP), max_size=4).map("".join), min_size=2, max_size=2))
def test_any_text_stays_text_in_a_cell_and_in_the_header(parse, texts):
    code = wikitext(pa.table([[text] for text in texts], texts))
    (table,) = parse(code).filter_tags(recursive=False)
    for tag in ("th", "td"):
        cells = [node for node in table.contents.filter_tags() if node.tag == tag]
        assert [shown(parse, str(each.contents)) for each in cells] == texts
    assert "~~" not in code and "__" not in code and "ISBN " not in code


@given(title=st.lists(st.sampled_from(MARKUP), min_size=1, max_size=3).map("".join))
def test_a_title_is_one_link_to_itself_or_else_text(parse, title):
    markup = cell("title", title)
    links = parse(markup).filter_wikilinks()
    if links:
        assert links == [markup]
        assert html.unescape(str(links[0].title)).removeprefix(":") == title
    else:
        assert shown(parse, markup) == title


def test_a_columns_name_or_its_metadata_says_what_it_holds():
    for name in ("title", "Title", "old_title", "page", "source", "target"):
        assert cell(name, "Sun") == "[[Sun]]"
    assert cell("redirects", ["Sol", None]) == "[[Sol]]; "
    assert cell("parent", "A") == cell("name", "A", wikigraph="category") == "[[:Category:A|A]]"
    assert cell("name", "Sun") == cell("title", "Sun", wikigraph="text") == "Sun"
    assert cell("page", 7) == "7"
    assert cell("redirect", "Sol") == '<span class="plainlinks">[{{fullurl:Sol|redirect=no}} Sol]</span>'


def test_numbers_have_no_groups_and_floats_have_three_decimals():
    numbers = [1234567, -1, 1234.5, 0.0, 0.00012345, Decimal("1.50")]
    assert [cell("n", number) for number in numbers] == ["1234567", "-1", "1234.500", "0.000", "1.234e-04", "1.50"]


def test_a_table_too_large_for_a_page_gets_a_warning(caplog):
    wikitext(pa.table({"note": ["x" * 1000] * 2000}))
    assert not caplog.text
    wikitext(pa.table({"note": ["x" * 1000] * 2100}))
    assert "larger than the 2 MB" in caplog.text
