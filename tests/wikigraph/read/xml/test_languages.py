"""The MediaWiki rules in other languages, and on wikis that are not Wikimedia's.

The names and keywords here are those of MediaWiki's own languages/messages files.
"""

import gzip
import json
import lzma

import pytest

from tests.reference import page, rows_of
from wikigraph import Index, InputError, LinkGraph

AS_WRITTEN = {"rules": "mediawiki", "namespaces": "all", "redirects": "keep", "red_links": "keep"}
FANDOM, WIKIPEDIA = "https://example.fandom.com/wiki/Main_Page", "https://en.wikipedia.org/wiki/Main_Page"


@pytest.fixture(params=["kernels", "lxml"])
def wiki(tmp_path, request):
    """Writes a dump. Only one of some size is read by the kernels."""
    padding = " " * 70_000 if request.param == "kernels" else ""

    def write(*pages, language="en", base=FANDOM, database="example", names=None):
        namespaces = "".join(f'<namespace key="{key}">{name}</namespace>' for key, name in (names or {}).items())
        header = (
            f"<siteinfo><dbname>{database}</dbname><base>{base}</base><namespaces>{namespaces}</namespaces></siteinfo>"
        )
        root = f'<mediawiki version="0.11" xml:lang="{language}">'
        path = tmp_path / f"{database}-20260101-pages-articles.xml"
        path.write_bytes(f"{root}{header}{padding}{''.join(pages)}</mediawiki>".encode())
        return path

    return write


def links(path, **options):
    return sorted(rows_of(LinkGraph(path, **AS_WRITTEN | options).to_table()))


def targets(path, **options):
    return [target for _, target in links(path, **options)]


def write_siteinfo(dump, **query):
    name = dump.name.replace("pages-articles.xml", "siteinfo-namespaces.json.gz")
    dump.with_name(name).write_bytes(gzip.compress(json.dumps({"query": query}).encode()))


def test_precision_and_recall_in_cornish(shared):
    folder = shared / "data/wikis"
    lines = lzma.decompress((folder / "kwwiki-2022.links.tsv.xz").read_bytes()).decode().splitlines()
    pairs = (tuple(line.split("\t")) for line in lines)
    expected = {(source, target) for source, target in pairs if source != target}
    found = links(folder / "kwwiki-2022.xml.bz2")
    right = len(expected.intersection(found))
    print(f"{right} right of {len(found)} found and {len(expected)} expected", expected.symmetric_difference(found))
    assert right / len(found) >= 0.9999
    assert right / len(expected) >= 0.9999


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("kw", "[[Class:Tir]] [[class : mor]]", ["Klass:Mor", "Klass:Tir"]),
        ("ja", "[[画像:a.png|リンク=東京]] [[:画像:b.png]]", ["ファイル:B.png", "東京"]),
        ("de", "[[Bild:a.png|mini|verweis=Bonn]] [[Benutzerin:Eva]]", ["Benutzer:Eva", "Bonn"]),
        ("de", "[[Datei:a.png|Verweis=Bonn]] [[Datei:a.png|lien=Bonn]] [[Datei:a.png|link=Ulm]]", ["Ulm"]),
        ("de", "<gallery>\na.png|verweis=Bonn\n</gallery>", ["Bonn"]),
        # These have their words from the languages that they fall back to: German, Estonian and Russian.
        ("bar", "[[Bild:a.png|verweis=Minga]]", ["Minga"]),
        ("vep", "[[Pilt:a.png|[[Tallidn]]]]", ["Tallidn"]),
        ("sah", "[[Изображение:a.png|ссылка=Саха]]", ["Саха"]),
        # A dump has the BCP 47 tag, where MediaWiki's code is zh-classical or de-formal.
        ("lzh", "[[分類:甲]]", ["分類:甲"]),
        ("de-x-formal", "[[Bild:a.png]]", []),
        ("sr-Latn", "[[Slika:a.png]]", []),
        ("sr", "[[Kategorija:Град]]", ["Категорија:Град"]),
        ("en", "[[Bild:a.png]] [[File:a.png|verweis=Bonn]]", ["Bild:a.png"]),
        ("qqz", "[[Image:a.png|link=B]]", ["B"]),
    ],
)
def test_aliases_and_keywords(wiki, language, text, expected):
    assert targets(wiki(page("A", text, 0), language=language)) == expected


def test_an_alias_may_hold_the_name_of_the_project(wiki):
    path = wiki(page("A", "[[Kescows Wiki:B]]", 0), language="kw", names={4: "Wiki", 5: "Keskows Wiki"})
    assert targets(path) == ["Keskows Wiki:B"]


def test_members_by_an_alias_are_in_the_category(wiki, tmp_path):
    path = wiki(page("A", "[[Class:Tir]]", 0), page("B", "[[Klass:Tir]]", 0), language="kw", names={14: "Klass"})
    index = Index.build(path, tmp_path / "index")
    assert sorted(index.select(category="Tir")["title"].to_pylist()) == ["A", "B"]
    assert not len(index.wanted())


@pytest.mark.parametrize(("name", "alias", "yes"), [("*", "*", ""), ("name", "alias", True)], ids=["1", "2"])
def test_a_siteinfo_file_adds_the_wikis_own_names_and_content(wiki, name, alias, yes):
    pages = page("A", "[[AX:B]] [[Annex:C]] [[Ayuda:D]] [[File:f|goto=E]]", 0), page("Anexo:B", "[[A]]", 104)
    path = wiki(*pages, page("Ayuda:D", "[[A]]", 12), language="es", names={104: "Anexo"})
    assert links(path, namespaces=None) == [("A", "AX:B"), ("A", "Annex:C")]
    write_siteinfo(
        path,
        namespaces={
            "0": {"id": 0, name: "", "content": yes},
            "12": {"id": 12, name: "Ayuda"} | ({"content": False} if yes else {}),
            "104": {"id": 104, name: "Anexo", "canonical": "Annex", "content": yes},
        },
        namespacealiases=[{"id": 104, alias: "AX"}],
        magicwords=[{"name": "img_link", "aliases": ["goto=$1"]}],
    )
    assert links(path, namespaces=None) == [("A", "Anexo:B"), ("A", "Anexo:C"), ("A", "E"), ("Anexo:B", "A")]
    assert links(path, namespaces=0) == [("A", "E")]


@pytest.mark.parametrize("file", ["2022-siteinfo-namespaces.json.gz", "2026-siteinfo2-namespacesv2.json.gz"])
def test_the_german_wikipedias_siteinfo(shared, wiki, file):
    path = wiki(page("A", "[[WP:B]] [[P:C]] [[BD:D]]", 0), language="de", database="dewiki")
    found = targets([path, shared / f"data/downloads/dewiki-{file}"])
    assert found == ["Benutzer Diskussion:D", "Portal:C", "Wikipedia:B"]


def test_the_siteinfo_of_another_wiki_is_refused(wiki):
    path = wiki(page("A", "", 0))
    write_siteinfo(path, general={"wikiid": "other"}, namespaces={})
    with pytest.raises(InputError, match="different wikis"):
        links(path)


@pytest.mark.parametrize("base", [FANDOM, WIKIPEDIA])
def test_a_page_wins_over_the_list_of_prefixes(wiki, base):
    text = "[[Tardis: Type 40]] [[wikt:Page]] [[wikt:word]] [[de:Seite]] [[Talk:Tardis: Type 40]] [[Talk:wikt:word]]"
    titles = "Tardis: Type 40", "Wikt:Page", "Talk:Tardis: Type 40"
    path = wiki(page("A", text), *(page(title, "") for title in titles), base=base)
    assert targets(path) == sorted(titles)
    assert LinkGraph(path, **AS_WRITTEN).write(path.with_name("out.tsv")).ignored == {"to another site": 3}


def test_a_page_shows_that_a_guessed_prefix_is_none(wiki, tmp_path):
    titles = "Tardis: Type 40", "It: Chapter Two", "Wikipedia:Copied"
    text = "[[Tardis: Type 50]] [[It: Chapter Two]] [[it:Roma]] [[wikipedia:Rome]] [[Out]] [[In]]"
    redirects = page("Out", "#REDIRECT [[wikt:out]]", 0), page("In", "#REDIRECT [[Tardis: Type 40]]", 0)
    path = wiki(page("A", text, 0), *(page(title, "", 0) for title in titles), *redirects)
    assert targets(path, redirects="resolve") == ["It: Chapter Two", "Tardis: Type 40", "Tardis: Type 50"]
    index = Index.build(path, tmp_path / "index")
    assert index.wanted()["title"].to_pylist() == ["Tardis: Type 50"]
    assert index.manifest["ignored"] == {"to a broken redirect": 1, "to another site": 2}


def test_the_wikis_own_list_of_prefixes_replaces_wikimedias(wiki):
    path = wiki(page("A", "[[sister:B]] [[Tardis: Type 50]]", 0))
    write_siteinfo(path, namespaces={}, interwikimap=[{"prefix": "sister"}])
    assert targets(path) == ["Tardis: Type 50"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[Capital of::norway]] [[Near:: Sweden|next door]] [[Old:=Denmark]]", ["Denmark", "Norway", "Sweden"]),
        ("[[Uses::std::vector]] [[:a::b]]", ["A::b", "Std::vector"]),
        ("[[Unseen::Norway| ]] [[Empty::]] [[SMW::off]]", []),
        ("{{#ask: [[Category:City]] [[In::{{PAGENAME}}]] }} {{box|[[In::Norway]]}}", ["Norway"]),
    ],
)
@pytest.mark.parametrize("names", [{102: "Property"}, {302: "Attribut"}, {112: "smw/schema"}])
def test_annotations_of_semantic_mediawiki(wiki, text, expected, names):
    assert targets(wiki(page("Oslo", text, 0), names=names)) == expected


def test_two_colons_are_part_of_a_title_without_that_extension(wiki):
    assert targets(wiki(page("A", "[[std::vector]]", 0), names={102: "Portal"})) == ["Std::vector"]


def test_wikidatas_xml_points_to_the_tables(wiki, caplog):
    path = wiki(page("Q1", "{}", 0), page("Help:A", "[[Help:B]]", 12), database="wikidatawiki")
    with pytest.raises(InputError, match="--kind sql"):
        links(path, namespaces=None)
    assert targets(path, namespaces="Help") == ["Help:B"]
    assert "--kind sql" not in caplog.text
    LinkGraph(path).to_table()
    assert "--kind sql" in caplog.text


@pytest.mark.parametrize(
    ("language", "written", "title"), [("uz", "Фарғона вилояти", "Fargʻona viloyati"), ("tg", "НАТО", "NATO")]
)
def test_a_link_in_cyrillic_finds_its_page_in_latin_letters(wiki, language, written, title):
    assert targets(wiki(page("A", f"[[{written}]]", 0), page(title, "", 0), language=language)) == [title]


def test_variants_without_tables_point_to_the_sql_tables(wiki, caplog):
    links(wiki(page("A", "", 0), language="crh"))
    assert "--kind sql" in caplog.text
