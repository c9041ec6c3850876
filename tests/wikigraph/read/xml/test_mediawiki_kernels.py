"""The wikitext kernels against the statement of the rules, on generated markup."""

import sys
import unicodedata
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.reference import page, pages_of
from wikigraph.columns.strings import Strings
from wikigraph.native import PADDING
from wikigraph.native.arrays import new_bytes, padded
from wikigraph.read.wikitext.mediawiki.kernels.encodings import NORMAL_RANGES
from wikigraph.read.wikitext.mediawiki.kernels.prefixes import MOST_PREFIX_BYTES, find_likely_prefixes
from wikigraph.read.wikitext.mediawiki.scanner import MediaWikiScanner, Settings
from wikigraph.read.wikitext.mediawiki.tables import prefix_of_row
from wikigraph.read.xml.page_kernels import COLUMNS, index_pages
from wikigraph.read.xml.pages import PlainPages
from wikigraph.wiki.conventions import TALK, Conventions
from wikigraph.wiki.site import Namespace, Site

NAMESPACES = [Namespace(6, "Αρχείο", None), Namespace(4, "Wikipedia", None), Namespace(12, "Help", "case-sensitive")]
WIKI = Conventions.of(Site(base="https://en.wikipedia.org/wiki/Main_Page", namespaces=NAMESPACES))
# Greek has another word for `link=`. This wiki is not Wikimedia's, and has Semantic MediaWiki.
OTHER_WIKI = Conventions.of(
    Site(language="el", base="https://example.org/", namespaces=[*NAMESPACES, Namespace(102, "Property", None)])
)
SETTINGS = [
    Settings(OTHER_WIKI, None, resolves=False, drops_red_links=True),
    Settings(OTHER_WIKI, None, resolves=True, drops_red_links=True, reads_labels=True),
    Settings(WIKI, None, resolves=False, drops_red_links=True),
    Settings(WIKI, frozenset({0, 14}), resolves=True, drops_red_links=True),
    Settings(WIKI, frozenset({0}), resolves=True, drops_red_links=True, reads_categories=True),
    Settings(WIKI, None, resolves=True, drops_red_links=True, reads_labels=True),
]


def joined(choices, most):
    return st.lists(choices, max_size=most).map("".join)


PREFIX = st.sampled_from(
    [
        "",
        "",
        "",
        ":",
        " :",
        "File:",
        "αρχείο :",
        "talk:",
        "Help_:_",
        "User:",
        "Category:",
        "de:",
        "wikt:",
        "Talk:wikt:",
        "Εικόνα:",
        "Has part::",
        "en:",
        "Media:",
        "Special:",
        "http://",
        "news:",
        "/",
        "../",
    ]
)
LETTERS = [*"abi1 _#:./;&%~<>'ßǆﬁя𐐨\xa0\u200e\ufffd\x7f", "%41", "&amp;", "__TOC__", "x" * 62, "1.2.3.04", "File:"]
TARGET = st.builds(str.__add__, PREFIX, joined(st.sampled_from(LETTERS + ["a", "b"] * 9), 5))
TAGS = ["ref", "REF ", "poem", "nowiki", "includeonly", "noinclude", "gallery", "imagemap", "references", "b"]
MARKS = [
    "[[",
    "[[",
    "]]",
    "]]",
    "[",
    "]",
    "|",
    "|",
    "{{",
    "}}",
    "{",
    "}",
    "<!--",
    "-->",
    "\n",
    "\r\n",
    "|link=",
    "<ref",
    "/>",
    ">",
]
NOISE = st.sampled_from(MARKS + [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")])
WRAPPERS = [
    "[[File:f|{}]]",
    "[[a|{}]]",
    "{{{{t|{}}}}}",
    "<ref>{}</ref>",
    "<gallery>f|{}</gallery>",
    "[[File:f|link={}]]",
    "[[File:f|σύνδεσμος={}]]",
    "{{{{#ask:{}}}}}",
    "<gallery>f|σύνδεσμος={}</gallery>",
    "[[File:f|x| link={} |alt=y]]",
    "<gallery caption='{}'>f|[[c]]</gallery>",
    "<gallery>f|link<!-- -->={}</gallery>",
]


def galleries(captions):
    lines = joined(st.builds("{}|{}\n".format, TARGET | st.just("f"), captions), 4)
    return lines.map("<gallery>\n{}</gallery>".format)


MARKUP = st.recursive(
    NOISE | TARGET | TARGET.map("[[{}]]".format),
    lambda inner: joined(inner, 6) | st.builds(str.format, st.sampled_from(WRAPPERS), inner) | galleries(inner),
    max_leaves=15,
)
START = st.builds(
    str.format,
    st.sampled_from(["", "", "", "#REDIRECT [[{}]]", "#redirect[[{}|x]]", " #Redirect: [[{}]]", "#UM [[{}]]"]),
    TARGET,
)
PAGE = st.builds(
    page,
    st.sampled_from(["A", "A&B: c", " B ", "Talk:A/b", "Category:C", "De:x", ""]),
    st.builds(str.__add__, START, joined(MARKUP, 4)),
    st.sampled_from([None, 0, 1, " 14"]),
    st.sampled_from([None, None, None, "", "B", "Αρχείο:F", "wikt:b", "Special:S"]),
)


def contents(scanner):
    block, counts = scanner.take()
    heads, targets = ([strings.text(k) for k in range(len(strings))] for strings in (block.heads, block.targets))
    targets += [block.labels.text(k) for k in range(len(targets))] if block.labels is not None else []
    # A size is known only of a page that is read.
    return heads, block.facts[:, [0, 1, 3]].tolist(), block.link_counts.tolist(), targets, +counts


@settings(max_examples=6 * settings.default.max_examples)
@given(joined(PAGE, 3), st.sampled_from(SETTINGS))
def test_the_kernels_find_what_the_rules_find(xml, shared_settings):
    check_against_the_rules(xml, shared_settings)


def check_against_the_rules(xml, shared_settings):
    data, table = padded(xml.encode()), np.empty((5, COLUMNS), np.int64)
    count, _, _ = index_pages(data, 0, len(xml.encode()), len(data), table, 0)
    assert count == xml.count("<page>")
    pages = PlainPages(data, table[:count])
    fast, slow = MediaWikiScanner(shared_settings, None), MediaWikiScanner(shared_settings, None)
    fast.add_plain(pages)
    for each in pages_of(pages):
        slow.add_parsed(each)
    assert contents(fast) == contents(slow)


ENCODED = st.sampled_from(
    [
        *("a", "B", " ", "_", ":", "#", "é", "e\u0301", "\xa0", "\u3000", "\u200e", "File", "Category", "de"),
        *("%", "%4", "%41", "%2C", "%25", "%26", "%3A", "%23", "%7C", "%5B", "%20", "%0A", "%C3%A9", "%c3", "%C0%80"),
        *("%E2%80%93", "%E0%81%81", "%ED%A0%80", "%F0%9F%98%80", "%CC%81", "%EF%BF%BD"),
        *(
            "&",
            "&amp;",
            "amp;",
            "&nbsp;",
            "&ndash;",
            "&eacute;",
            "&#",
            "&#;",
            "&#39;",
            "&#58;",
            "&#124;",
            "&#37;",
            "41",
        ),
        *("&#0;", "&#127;", "&#233;", "&#769;", "&#8206;", "&#8491;", "&#44032;", "&#4449;", "&#000065;", "&#x41;"),
    ]
)


@pytest.mark.slow
@settings(max_examples=10 * settings.default.max_examples)
@given(joined(ENCODED, 5), st.sampled_from(SETTINGS))
def test_the_kernels_decode_a_target_as_the_rules_do(target, shared_settings):
    check_against_the_rules(page("A", f"[[{target}]] [[{target}|b]]"), shared_settings)


@pytest.mark.parametrize(
    ("target", "title"),
    [("AT&amp;T", "AT&T"), ("caf%C3%A9", "Café"), ("1&ndash;2", "1–2"), ("a&nbsp;b", "A b"), ("O&#39;Hara", "O'Hara")],
)
def test_the_kernel_decodes_the_usual_targets_itself(target, title):
    data, table = padded(page("A", f"[[{target}]]").encode()), np.empty((1, COLUMNS), np.int64)
    index_pages(data, 0, len(data) - PADDING, len(data), table, 0)
    scanner = MediaWikiScanner(SETTINGS[2])
    with patch.object(scanner, "_replacement_for", None), patch.object(scanner, "add_parsed", None):
        scanner.add_plain(PlainPages(data, table))
        block, _ = scanner.take()
    assert block.targets.texts() == [f"+{title}"]


def test_no_text_of_the_normal_ranges_is_changed_by_normalising():
    characters = {chr(code) for start, stop in NORMAL_RANGES.reshape(-1, 2) for code in range(start, stop)}
    assert all(unicodedata.is_normalized("NFC", each) and not unicodedata.combining(each) for each in characters)
    # Two characters are joined only if they are the parts of a third. The second parts of Hangul come out here too.
    all_parts = (unicodedata.normalize("NFD", chr(code)) for code in range(sys.maxunicode + 1))
    assert not characters & {later for parts in all_parts for later in parts[1:]}


def likely_prefix(title, wiki):
    """The interwiki prefix that a title may have, or that its article may have if it is a talk page; else ""."""
    *prefixes, _name = title.split(":")
    prefixes = [prefix.removesuffix(" ").lower() for prefix in prefixes]
    if prefixes and wiki.numbers.get(prefixes[0]) == TALK:
        del prefixes[0]
    if prefixes and prefixes[0] in wiki.likely_prefixes - wiki.own_prefixes - set(wiki.numbers):
        return prefixes[0]
    return ""


TITLE_PREFIX = st.sampled_from(
    [
        *("Wikt", "WIKT ", "Wikt  ", "Wik", "Wikt&amp;", "Tardis", "Nds-NL", "De", "W", "Wikipedia", "Help"),
        *("Talk", "Talk ", "Συζήτηση", "User talk", "", " ", "İ" * 127, "x" * MOST_PREFIX_BYTES),
    ]
)
TITLE = st.lists(TITLE_PREFIX, min_size=1, max_size=4).map(":".join)


@given(st.lists(TITLE), st.sampled_from(SETTINGS))
@example(["Tardis: Type 40", "Talk:Wikt :a", "Talk:Talk:Wikt:a", "Help:Wikt:a", "Wikt", ":a", "De:a"], SETTINGS[0])
def test_the_kernel_finds_the_likely_prefixes_that_python_finds(titles, shared_settings):
    marked = Strings.of(shared_settings.marked(0, title) for title in titles)
    rows = np.empty(len(titles), np.uint32)
    find_likely_prefixes(marked.spans(), shared_settings.tables, new_bytes(2 * MOST_PREFIX_BYTES), rows)
    found = [prefix_of_row(shared_settings.tables, row) for row in rows]
    assert found == [likely_prefix(title, shared_settings.wiki) for title in titles]
