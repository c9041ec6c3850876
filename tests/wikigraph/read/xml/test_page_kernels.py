"""The scan kernels against lxml and expat: at any split size, on any shape of XML, and on mutated files."""

import bz2
import random
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import reference
from wikigraph import InputError, LinkGraph
from wikigraph.native.arrays import padded
from wikigraph.read.wikitext.simple import SimpleScanner
from wikigraph.read.xml.page_kernels import COLUMNS, NEEDS_MORE, index_pages
from wikigraph.read.xml.pages import PlainPages
from wikigraph.read.xml.xml_reader import DumpProblem, XmlReader


def joined(*choices, most):
    return st.lists(st.sampled_from(choices), max_size=most).map("".join)


WORDS = "A", "Bc", "ΟΔΟΣ", "İ", "Ж😀", " ", "&amp;", "&lt;", "&quot;", "&#039;", "Category:", "x" * 61
MARKS = "[[", "[[", "]]", "]]", "[", "]", "|", "#", ":", "\n", "\t", "\r\n"
ODDITIES = "<![CDATA[<page>[[In]]</page>]]>", "<!-- </page><page> -->", "&#91;", "&#x3a3;", "<?pi x?>", "&#13;"


def pages(oddities):
    text = joined(*WORDS, *MARKS, "[[Link]]", *oddities, most=25)
    revision = st.builds(
        "<revision><id>1</id>{}<comment>[[No]]</comment>{}{}</revision>".format,
        st.sampled_from(["", *(f"<timestamp>200{k}-01-01T00:00:00Z</timestamp>" for k in range(3))]),
        st.one_of(
            text.map("<text>{}</text>".format),
            text.map('<model>m</model><text bytes="1" xml:space="preserve">{}</text>'.format),
            st.sampled_from(
                ["", '<text bytes="0" />', "<text/>", *(["<text a='>'>[[Q]]</text >"] if oddities else [])]
            ),
        ),
        st.sampled_from(["", "<content><model>slot</model><text>[[Slot]]</text></content>"]),
    )
    page = st.builds(
        "{}<page><title>{}</title>{}{}</page>\n".format,
        st.sampled_from(["", "\n  ", *(["<!-- <page> -->", "<other><page/></other>"] if oddities else [])]),
        joined(*WORDS, *(["\n", *oddities] if oddities else []), most=3),
        st.sampled_from(["", "<ns>4</ns>", "<redirect />", '<ns>0</ns><redirect title="A &amp; B" />']),
        st.lists(revision, max_size=4).map("\n".join),
    )
    return st.lists(page, max_size=6).map("".join)


def by_kernel(xml):
    table = np.empty((50, COLUMNS), np.int64)
    data = padded(xml)
    count, at, reason = index_pages(data, 0, len(xml), len(xml), table, 0)
    return PlainPages(data, table[:count]), at, reason


def by_lxml(xml):
    return XmlReader(b"<mediawiki>", None).feed(xml)


@given(pages(()))
def test_the_kernels_take_every_plain_page_and_agree_with_lxml(text):
    plain, at, reason = by_kernel(text.encode())
    assert (at, reason) == (len(text.encode()), NEEDS_MORE)
    assert reference.pages_of(plain) == by_lxml(text.encode())
    fast, slow = SimpleScanner(None), SimpleScanner(None)
    fast.add_plain(plain)
    for page in reference.pages_of(plain):
        slow.add_parsed(page)
    (fast_rows, fast_counts), (slow_rows, slow_counts) = fast.take(), slow.take()
    assert (fast_rows.lines.joined(), fast_counts) == (slow_rows.lines.joined(), slow_counts)


@given(pages(()), st.floats(0, 1))
def test_a_plain_page_that_is_cut_anywhere_asks_for_more(text, share):
    assert by_kernel(text.encode()[: int(share * len(text.encode()))])[2] == NEEDS_MORE


@pytest.mark.slow
@given(st.one_of(pages(()), pages(ODDITIES)), st.integers(40, 3000), st.sampled_from([8, 200]), st.integers(0, 5))
def test_rows_are_the_same_for_any_splits_and_reads(tmp_path, text, block_bytes, read_bytes, streams):
    xml = reference.dump(text, header="<siteinfo><case>first-letter</case></siteinfo>")
    step = len(xml) // max(streams, 1) + 1
    stored = b"".join(bz2.compress(xml[at : at + step]) for at in range(0, len(xml), step)) if streams else xml
    (tmp_path / "dump").write_bytes(stored)
    with patch("wikigraph.read.xml.window.READ_BYTES", read_bytes), reference.small_blocks(block_bytes) as context:
        assert reference.rows_of(LinkGraph(tmp_path / "dump").to_table(context)) == reference.links(xml)


SAMPLE = "".join(reference.page(f"Ж & {k}", f"a [[B{k}|c]] <b> é€😀 [[Σ]] " * 3, 0, "T") for k in range(3)).encode()
DAMAGE = (
    b"<",
    b">",
    b"&",
    b'"',
    b"/",
    b" ",
    b"\0",
    b"\xff",
    b"\xc3",
    b"]]>",
    b"\xef\xbf\xbf",
    b"<page>",
    b"</text>",
    b"",
)


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3])):
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 1, 9])] = rng.choice([*DAMAGE, rng.randbytes(1), data[at - 20 : at]])
    return bytes(data)


def test_whatever_the_kernel_takes_from_a_mutated_file_lxml_reads_alike():
    rng = random.Random(settings.default.max_examples)
    taken = Counter()
    for _ in range(50 * settings.default.max_examples):
        xml = mutated(rng, SAMPLE)
        plain, at, _ = by_kernel(xml)
        try:
            assert reference.pages_of(plain) == by_lxml(xml[:at])
        except DumpProblem as problem:
            assert "redefined" in str(problem), xml  # The kernel does not compare attributes' names.
        SimpleScanner(None).add_plain(plain)
        taken[len(plain.table)] += 1
    assert all(taken[count] for count in range(4))


def test_a_mutated_dump_gives_the_right_rows_or_an_error(tmp_path):
    rng = random.Random(settings.default.max_examples)
    with reference.small_blocks(1000) as context:
        for _ in range(3 * settings.default.max_examples):
            xml = b"<mediawiki>" + mutated(rng, SAMPLE) + b"</mediawiki>"
            (tmp_path / "dump").write_bytes(xml)
            try:
                expected = reference.links(xml)
            except (SyntaxError, AttributeError):
                with pytest.raises(InputError):
                    LinkGraph(tmp_path / "dump").to_table(context)
            else:
                assert reference.rows_of(LinkGraph(tmp_path / "dump").to_table(context)) == expected


def test_an_undeclared_prefix_loses_no_link(tmp_path):
    pages = (
        '<page><title>A</title><revision><mw:text ml:space="preserve">[[B]]</mw:text></revision></page>'
        "<mw:page><mw:title>C</mw:title><mw:revision><mw:text>[[D]]</mw:text></mw:revision></mw:page>"
    )
    (tmp_path / "dump").write_bytes(reference.dump(pages, reference.page("E", "[[F]]")))
    assert reference.rows_of(LinkGraph(tmp_path / "dump").to_table()) == [("a", "b"), ("c", "d"), ("e", "f")]
