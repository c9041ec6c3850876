"""The column `disambiguation`: from page_props, from templates in XML, and from templatelinks."""

import bz2
import re
from unittest.mock import patch
from xml.etree import ElementTree as ET

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reference import files_in, graph_table, page, pages_of, small_blocks
from tests.small_wikis import ids_of, key_of, write_sql, write_xml
from tests.wikigraph.read.sql.test_sql import table
from tests.wikigraph.read.xml.test_mediawiki_kernels import MARKUP, OTHER_WIKI, WIKI, contents, joined
from wikigraph import Index, InputError, UsageError
from wikigraph.native.arrays import padded
from wikigraph.read.wikitext.mediawiki.scanner import MediaWikiScanner, Settings
from wikigraph.read.xml.page_kernels import COLUMNS, index_pages
from wikigraph.read.xml.pages import PlainPages

USING = [
    "{{Set index}}",
    "{{set index}}",
    "{{ set_index |a=[[b]]}}",
    "{{\nSet  index\n|\n}}",
    "{{Template:set index}}",
    "{{ template : Set index }}",
    "{{:Template:Set index}}",
    "{{msg:set index}}",
    "{{SAFESUBST:raw:set index}}",
    "{{Set in<!-- a remark -->dex}}",
    "{{Set&#32;ind&#101;x}}",
    "{{Set index#section}}",
    "{{box|{{set index}}}}",
    "{{{1|{{set index}}}}}",
    "<ref>{{set index}}</ref>",
    "<noinclude>{{set index}}</noinclude>",
    "<gallery>\nf.png|{{set index}}\n</gallery>",
    "<imagemap>\nf.png|{{set index}}\n</imagemap>",
    "{{sia}}",
    "{{list}}",
]
NOT_USING = [
    "",
    "Set index [[Template:Set index]]",
    "{{Set Index}}",
    "{{Set index 2}}",
    "{{Set index/doc}}",
    "{{:Set index}}",
    "{{Help:Set index}}",
    "{{{set index}}}",
    "{{subst:set index}}",
    "{{msgnw:set index}}",
    "{{tl|set index}}",
    "{{set index{{x}}}}",
    "{{set index<nowiki/>}}",
    "{{set index|never closed",
    "<!-- {{set index}} -->",
    "<nowiki>{{set index}}</nowiki>",
    "<pre>{{set index}}</pre>",
    "<includeonly>{{set index}}</includeonly>",
    "<ref> set index </ref>",
    "{{Too far}}",
]
TEXTS = {f"Page {number}": text for number, text in enumerate(USING + NOT_USING)}
REDIRECTS = {"Template:Sia": "Template:Set index", "Template:List": "Template:Sia", "Template:Too far": "Template:List"}


def marked(wiki):
    flags = dict(zip(wiki.pages["title"].to_pylist(), wiki.pages["disambiguation"].to_pylist(), strict=True))
    assert None not in flags.values()
    assert wiki.manifest["totals"]["disambiguation_pages"] == sum(flags.values())
    return {title for title, flag in flags.items() if flag}


@pytest.mark.parametrize("small_bytes", [0, 1 << 20], ids=["by the kernel", "by Python"])
@pytest.mark.parametrize("typed", ["Set index", " template:set_index", "{{set index}}", ["sia"]])
def test_templates_in_xml(tmp_path, typed, small_bytes):
    with patch("wikigraph.read.xml.reader._SMALL_BYTES", small_bytes):
        wiki = Index.build(write_xml(tmp_path, TEXTS, REDIRECTS), tmp_path / "index", disambiguation=typed)
    assert {TEXTS[title] for title in marked(wiki)} == set(USING)
    assert wiki.pages.column_names[-1] == "disambiguation"


@pytest.mark.slow
def test_templates_change_no_link_and_any_blocks_give_the_same_bytes(tmp_path):
    texts = {f"{title} {copy}": f"[[Page 0 0]]{text}" for title, text in TEXTS.items() for copy in range(9)}
    source = write_xml(tmp_path, texts, REDIRECTS)
    plain = Index.build(source, tmp_path / "plain")
    wiki = Index.build(source, tmp_path / "index", disambiguation="set index")
    with small_blocks(2000, workers=3) as context:
        Index.build(source, tmp_path / "small", context, disambiguation="set index")
    assert files_in(tmp_path / "small") == files_in(tmp_path / "index")
    assert len(marked(wiki)) == 9 * len(USING)
    assert wiki.pages.drop_columns("disambiguation") == plain.pages.drop_columns("disambiguation")
    assert plain.pages["disambiguation"].null_count == len(plain)


@given(joined(MARKUP.map(lambda text: page("A", text)), 3), st.sampled_from([WIKI, OTHER_WIKI]))
def test_the_kernel_finds_the_templates_that_python_finds(xml, wiki):
    data, rows = padded(xml.encode()), np.empty((5, COLUMNS), np.int64)
    count, _, _ = index_pages(data, 0, len(xml.encode()), len(data), rows, 0)
    pages = PlainPages(data, rows[:count])

    def scanners(*, reads_templates):
        settings = Settings(wiki, None, resolves=True, drops_red_links=False, reads_templates=reads_templates)
        fast, slow = MediaWikiScanner(settings, None), MediaWikiScanner(settings, None)
        fast.add_plain(pages)
        for each in pages_of(pages):
            slow.add_parsed(each)
        return fast, slow

    def names_by_page(scanner):
        uses = scanner.take()[0].templates
        pages_of_uses = np.repeat(np.arange(count), uses.counts).tolist()
        return sorted(zip(pages_of_uses, map(uses.names.text, uses.places), strict=True))

    fast, slow = scanners(reads_templates=True)
    assert names_by_page(fast) == names_by_page(slow)
    assert contents(scanners(reads_templates=True)[0]) == contents(scanners(reads_templates=False)[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "name"),
    [("wikis/vepwiki-2022.xml.bz2", "Znamoičendad"), ("dumps/enwiki-2016-head.xml.bz2", "Disambiguation")],
)
def test_real_dumps_against_mwparserfromhell(shared, package, tmp_path, path, name):
    parse = package("mwparserfromhell").parse
    may_use = re.compile(r"\{\{[^|{}]*" + name[1:] + r"\s*[|}<]")  # Parsing all pages would take long.
    expected = set()
    with bz2.open(shared / "data" / path) as file:
        for element in ET.parse(file).iterfind("{*}page"):
            text = element.findtext("{*}revision/{*}text")
            if element.findtext("{*}ns") != "0" or element.find("{*}redirect") is not None or not may_use.search(text):
                continue
            if any(template.name.matches(name) for template in parse(text, skip_style_tags=True).ifilter_templates()):
                expected.add(element.findtext("{*}title"))
    assert expected
    assert marked(Index.build(shared / "data" / path, tmp_path / "index", disambiguation=name)) == expected


LINKS = {"A": ["B"], "B": [], "C": [], "D": [], "Help:H": []}
IDS = ids_of(LINKS)
# MediaWiki lists both a redirect and its target.
USES = [("A", "Template:Set index"), ("B", "Template:Sia"), ("B", "Template:Set index"), ("C", "Help:Set index")]
USES += [("Help:H", "Template:Set index"), ("D", "Template:Other")]
TARGETS = {title: 70 + number for number, title in enumerate(dict.fromkeys(title for _, title in USES))}
LINK_TARGET = table(
    "linktarget", "lt_id lt_namespace lt_title", [(key, *key_of(title)) for title, key in TARGETS.items()], "enwiki"
)
PAGE_PROPS = table(
    "page_props",
    "pp_page pp_propname pp_value",
    [(IDS["C"], "disambiguation", ""), (IDS["D"], "wikibase_item", "Q4"), (IDS["Help:H"], "disambiguation", "")],
    "enwiki",
)


def template_links(schema):
    by_title = [(IDS[source], *key_of(title)) for source, title in USES]
    by_id = [(IDS[source], TARGETS[title]) for source, title in USES]
    if schema == "titles":
        return table("templatelinks", "tl_from tl_namespace tl_title", by_title, "enwiki")
    if schema == "ids":
        return table("templatelinks", "tl_from tl_target_id", by_id, "enwiki") + LINK_TARGET
    rows = [(*by_title[0], None), *((source, 0, "", target) for source, target in by_id[1:])]
    return table("templatelinks", "tl_from tl_namespace tl_title tl_target_id", rows, "enwiki") + LINK_TARGET


@pytest.mark.parametrize("schema", ["titles", "ids", "both"])
@pytest.mark.parametrize("typed", ["set_index", "Sia"])
def test_templatelinks(tmp_path, schema, typed):
    source = write_sql(tmp_path, LINKS, REDIRECTS, template_links(schema))
    assert marked(Index.build(source, tmp_path / "index", disambiguation=typed)) == {"A", "B"}


def test_page_props_beside_sql_or_xml_alone_or_with_templates(tmp_path):
    sql = write_sql(tmp_path, LINKS, REDIRECTS, PAGE_PROPS)
    assert marked(Index.build(sql, tmp_path / "index")) == {"C"}
    with pytest.raises(InputError, match=r"templatelinks is missing.*page_props marks.*templatelinks\.sql\.gz"):
        Index.build(sql, tmp_path / "index", disambiguation="Sia")

    (tmp_path / "page_props.sql").write_bytes(PAGE_PROPS)
    sources = [write_xml(tmp_path, dict.fromkeys(LINKS, "") | {"A": "{{sia}}"}, {}), tmp_path / "page_props.sql"]
    assert marked(Index.build(sources, tmp_path / "index")) == {"C"}
    both = Index.build(sources, tmp_path / "index", disambiguation="sia")
    assert (marked(both), both.manifest["disambiguation_by"]) == ({"A", "C"}, ["page_props", "Template:Sia"])


@pytest.mark.spark
def test_spark_gives_the_same_bytes(tmp_path, spark):
    sql = write_sql(tmp_path, LINKS, REDIRECTS, template_links("ids"), PAGE_PROPS)
    for source in (write_xml(tmp_path, TEXTS, REDIRECTS), sql):
        Index.build(source, tmp_path / "here", disambiguation="sia")
        Index.build(source, tmp_path / "spark", spark, disambiguation="sia")
        assert files_in(tmp_path / "spark") == files_in(tmp_path / "here")


@pytest.mark.parametrize("typed", ["", "a|b", "Category:Lists", ":Article", "subst:Disambig"])
def test_what_is_no_template_is_refused(tmp_path, typed):
    with pytest.raises(UsageError, match="not the name of a template"):
        Index.build(write_xml(tmp_path, TEXTS, {}), tmp_path / "index", disambiguation=typed)


def test_a_graph_has_no_templates(tmp_path):
    with pytest.raises(UsageError, match="this is a graph"):
        Index.build(graph_table([("a", "b")]), tmp_path / "index", disambiguation="Disambig")


def test_the_command_counts_them_and_warns_of_an_unused_template(tmp_path, job):
    source = write_xml(tmp_path, TEXTS | {"Help:H": "{{unused}}"}, REDIRECTS)
    said = job("index", source, "--disambiguation", "unused", "--disambiguation", "sia").stderr
    assert f"{len(USING)} disambiguation pages, by Template:Sia or Template:Unused\n" in said
    assert re.findall("no page of the index uses '(.*)'", said) == ["Template:Unused"]
