"""The prose of a page: by hand, and for pages that are put together of parts whose place is known."""

import re
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.wikitext.prose.line_kernels import GROWTH
from wikigraph.read.wikitext.prose.scanner import TOO_DEEP, ProseScanner
from wikigraph.read.xml.pages import Page
from wikigraph.wiki import prose as marks
from wikigraph.wiki.conventions import Conventions
from wikigraph.wiki.site import Site

SETTINGS = Settings(
    Conventions.of(Site(database="enwiki")), None, resolves=True, drops_red_links=True, reads_labels=True
)
SCANNER = ProseScanner(SETTINGS, None)
SHOWN = {
    marks.GAP: "…", marks.SEAM: "~", marks.LINK_START: "⟦", marks.LINK_END: "⟧", marks.ITALIC: "ⓘ", marks.BOLD: "ⓑ",
    marks.ENTITY: "ⓔ", marks.CELL: "¦", marks.ITEM: "•", marks.CITATION: "©", marks.HEADING: "§",
    marks.BREAK: "↵",
}  # fmt: skip


def prose_of(text, model=None):
    SCANNER.add_parsed(Page("A", text, model=model))
    scanned, _ = SCANNER.take()
    return scanned.prose.text(0)


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("One\ntwo.\n\nThree", "One~ two.\nThree"),
        ("a {{t|b {{c}}}} d<ref>e {{f}}</ref> <math>g</math> h<!-- i -->j<ref name=k/>", "a … d~ … h~j~"),
        ("[[a]]s [[b|c ''d'']] [[:Category:E|f]]", "⟦a⟧s ⟦c ⓘdⓘ⟧ ⟦f⟧"),
        ("a[[File:B.png|thumb|c\n\n[[d]] e]] [[Category:F|g]][[de:H]] [[wikt:i|j]]", "a~ ~~ ⟦j⟧"),
        ("'''a''' '''''b''''' l''''c'''", "ⓑaⓑ ⓑⓘbⓑⓘ l'ⓑcⓑ"),
        ("a [http://b.org/c d] (https://e.org/F_g), h@i.org [j] k: l", "a … … … [j] k: l"),
        ("<!-- a -->== B c == <!-- d -->\ne", "§2Bc\ne"),
        ("* a\n#: b\n* [//c.org d]\n* e ISBN 0-12-3 f", "•a\n•b\n©…\n©e … f"),
        (
            '{| class="a"\n|+ b\n|-\n! c !! style="d" | e\n|-\n| f || g=1\n| [[h|i]]\n|}\nj',
            "¦ b\n¦ c ¦ e\n¦ f ¦¦ ⟦i⟧\nj",
        ),
        ("{{open table}}\n| a\n b\nc", "…\nc"),
        ('a<br/>b <span title="c">d</span> <code>e <b>f</b></code> <H2>g</H2> 1 < 2', "a↵b ~d~ … … 1 < 2"),
        ("Caf&eacute; &#x41;&#3;&nbsp;&nosuch; a & b", "Cafⓔé ⓔAⓔ ⓔ\xa0… a & b"),
        ("a __NOTOC__ b_c -{zh-hans:d}- e", "a ~ b_c … e"),
        ("a<gallery>\nB.png|c\n</gallery><includeonly>d</includeonly><noinclude>e</noinclude>", "a~~~~e~"),
        ("a [[b c", "a ~"),
        ("[{{url}}/a b] http://c.org/{{d}}/e<!-- f -->g h", "… … h"),
        ("* [[a|b<br>c\nd]] ISBN 1", "©⟦b↵c↵d⟧ …"),
        ("{{open table}}\n| [[File:A.png|b\nc]]\n <code>d\ne</code>\n=== f [[g|h\ni]] j ===\nk", "…\n§3f[[g|h\nk"),
        ("[http://a.org b [[c]] d] e -{f}é", "… e …é"),
    ],
)
def test_by_hand(text, prose):
    assert prose_of(text).translate(SHOWN) == f"\n{prose}"


@pytest.mark.parametrize("opening", ["[[", "[[a", "<tt>", "<tt>a", "[//a", "-{"])
def test_what_never_closes_is_left_out_up_to_a_lines_end(opening):
    assert prose_of(f"a {opening}{'é' * 5000} [[b|c\n\nd").split() in (["a", "\x03", "d"], ["a", "\x06", "d"])


def test_a_page_that_is_no_wikitext_has_no_prose():
    assert prose_of("a b", model="json") == ""


def test_a_page_that_nests_too_deeply_is_counted():
    SCANNER.add_parsed(Page("A", "a " + "{{b|" * 2000 + "}}" * 2000))
    scanned, counts = SCANNER.take()
    assert (scanned.prose.texts(), counts[TOO_DEEP]) == ([""], 1)


# In these, P stands for a word that is prose, and H for one that is hidden.
INLINE = [
    "P", "P, P.", "''P''", "'''P'''", "[[H|P]]", "[[P]]", "{{H|H=[[H]]\n|H}}", "<ref>H [[H]]</ref>", '<ref name="H" />',
    "<!-- H\n{{H -->", "<math>H}}</math>", "<nowiki>[[H</nowiki>", "[http://H.org H H]", "http://H.org/H?H=H",
    "[[File:H.png|H [[H|H]] H]]", "[[Category:H]]", '<span class="H">P</span>', "<code>H</code>", "H@H.org", "日本 P",
]  # fmt: skip
LINES = ["{}", "* {}", ": {}", "== H ==\n{}", "\n{}", '{{| H="H"\n|-\n| H="H" | P {}\n|}}', " H\n{}"]


@given(st.lists(st.tuples(st.sampled_from(LINES), st.lists(st.sampled_from(INLINE), max_size=5)), max_size=8))
def test_just_the_words_of_prose_come_out_in_order(lines):
    numbers = count()
    text = "\n".join(line.format(" ".join(["P", *parts])) for line, parts in lines)
    text = re.sub("[PH]", lambda letter: f"{letter[0]}{next(numbers)}", text)
    without_headings = re.sub(f"{chr(marks.HEADING)}.*", "", prose_of(text))
    assert re.findall(r"[PH]\d+", without_headings) == re.findall(r"P\d+", text)


SCRAPS = [
    *"[]{}|!<>'&#;:@=*_-/ \n\tax1é日",
    "[[",
    "]]",
    "{{",
    "}}",
    "{|",
    "|}",
    "<ref>",
    "</ref>",
    "<!--",
    "-->",
    "://",
]
SCRAPS += ["<b>", "<tt>", "</tt>", "&amp;", "&#x", "ISBN 1", "RFC 1", "File:", "''", "__", "-{", "<gallery>", "\n|"]


@given(st.lists(st.sampled_from(SCRAPS), max_size=60).map("".join))
def test_any_text_gives_prose_that_stands_in_it(text):
    prose = prose_of(text)
    assert len(prose.encode()) <= GROWTH * len(text.encode())
    assert re.fullmatch("(?:\x0e\x0f)*", re.sub("[^\x0e\x0f]", "", prose))
    as_written = re.sub(f"{chr(marks.HEADING)}.*|{chr(marks.ENTITY)}.", "\n", prose)
    assert [stretch for stretch in re.split("[\x00-\x08\x0a-\x1f]", as_written) if stretch.strip() not in text] == []
