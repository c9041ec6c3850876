"""Dumps as Wikimedia's newer exports, wikiteam3 and Fandom make them, and wikis with language variants."""

import bz2
import gzip
import subprocess
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minispark.fs import codec
from tests.reference import dump, page, read_rows, rows_of, small_blocks
from wikigraph import InputError, LinkGraph, TruncatedInputError

FOR_LXML = pytest.mark.parametrize("oddity", ["", "<!-- for lxml -->"])


@pytest.fixture
def read(tmp_path):
    def rows(data, context=None, **options):
        (tmp_path / "dump.xml").write_bytes(data)
        return rows_of(LinkGraph(tmp_path / "dump.xml", **options).to_table(context))

    return rows


def dated(title, year, text, oddity=""):
    return page(title, text).replace("<text", f"{oddity}<timestamp>{year}-01-01T00:00:00Z</timestamp><text")


def in_language(language, *pages, **names):
    namespaces = "".join(f'<namespace key="{number}">{name}</namespace>' for name, number in names.items())
    xml = dump(*pages, header=f"<siteinfo><namespaces>{namespaces}</namespaces></siteinfo>")
    return xml.replace(b'xml:lang="en"', f'version="0.11" xml:lang="{language}"'.encode())


@pytest.mark.parametrize(
    ("language", "written", "title"),
    [
        ("zh", "数学", "數學"),
        ("zh", "數學", "数学"),
        ("zh", "台湾", "台灣"),
        ("zh", "软件", "軟體"),
        ("wuu", "中國", "中国"),
        ("sr", "Beograd", "Београд"),
        ("sr", "ljubav", "Љубав"),
        ("sr", "Petar II Karađorđević", "Петар II Карађорђевић"),
        ("sh", "Џез", "Džez"),
    ],
)
def test_a_missing_title_is_tried_in_the_other_variants(read, language, written, title):
    xml = in_language(language, page("1", f"[[{written}]] [[Nowhere]] [[{title}]]"), page(title, ""))
    assert read(xml, rules="mediawiki") == [("1", title)]
    with small_blocks(50) as context:
        assert read(xml, context, rules="mediawiki", redirects="keep", red_links="keep") == [
            ("1", title),
            ("1", "Nowhere"),
        ]
    assert (
        read(xml.replace(f'"{language}"'.encode(), b'"ja"').replace(f"[[{title}]]".encode(), b""), rules="mediawiki")
        == []
    )


def test_a_page_as_written_wins_and_a_variant_may_be_a_redirect_or_a_category(read):
    pages = page("1", "[[Pas]] [[Bg]] [[Category:Gradovi]]"), page("Pas", ""), page("Пас", ""), page("Београд", "")
    xml = in_language("sr", *pages, page("Бг", "", 0, "Београд"), page("Категорија:Градови", "", 14), Категорија=14)
    assert [row[1] for row in read(xml, rules="mediawiki", namespaces="all")] == [
        "Pas",
        "Београд",
        "Категорија:Градови",
    ]


def test_a_language_whose_variants_are_not_known_gets_a_warning(read, caplog):
    read(in_language("crh", page("A", "")), rules="mediawiki")
    assert "language (crh) has variants" in caplog.text


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples // 2)
@given(
    st.lists(
        st.lists(
            st.tuples(st.integers(2001, 2004), st.sampled_from(["", "<!-- for lxml -->"])), min_size=1, max_size=6
        ),
        max_size=5,
    ),
    st.sampled_from([60, 700, 10**6]),
    st.sampled_from([{}, {"sort": True}, {"rules": "mediawiki", "red_links": "keep"}]),
)
def test_a_page_element_for_each_revision(tmp_path, histories, block_bytes, options):
    pages = [
        dated(k, year, f"[[{n}0]]", odd)
        for k, each in zip("12345", histories, strict=False)
        for n, (year, odd) in enumerate(each)
    ]
    (tmp_path / "d.xml").write_bytes(dump(*pages))
    newest = [max((year, n) for n, (year, _) in enumerate(each))[1] for each in histories]
    with small_blocks(block_bytes) as context:
        summary = LinkGraph(tmp_path / "d.xml", **options).write(tmp_path / "g.tsv", context)
    assert read_rows(tmp_path / "g.tsv") == [(str(k), f"{n}0") for k, n in enumerate(newest, 1)]
    assert summary.pages == len(histories)


def test_a_history_over_the_parts_of_a_content_file_export(tmp_path, caplog):
    caplog.set_level("INFO")
    parts = {"p1p4": [dated("A", 2001, "[[X]]")], "p5r1r5": [dated("B", 2002, "[[Old]]")]}
    parts |= {
        "p5r6r9": [dated("B", 2009, "[[New]]")],
        "p5r10r12": [dated("B", 2003, "[[Imported]]")],
        "p10p20": [dated("C", 2001, "[[Y]]")],
    }
    for name, pages in parts.items():
        (tmp_path / f"xwiki-2026-10-01-{name}.xml.bz2").write_bytes(bz2.compress(dump(*pages)))
    assert rows_of(LinkGraph(tmp_path).to_table()) == [("a", "x"), ("b", "new"), ("c", "y")]
    assert "2 <page> elements hold older revisions" in caplog.text


@FOR_LXML
@pytest.mark.parametrize(
    "word", ["#WEITERLEITUNG", "#weiterleitung:", "#перенаправление", "#重定向", "＃転送", "#YÖNLENDİRME"]
)
def test_a_redirect_that_the_dump_does_not_flag(read, word, oddity):
    pages = page("A", "[[R]] [[List]]"), page("R", f"{word} [[B]]"), page("B", ""), page("List", "#Erstens [[B]]")
    xml = in_language("de", *pages).replace(b"<title>", oddity.encode() + b"<title>")
    assert read(xml, rules="mediawiki") == [("A", "B"), ("A", "List"), ("List", "B")]


@FOR_LXML
@pytest.mark.parametrize("title", ["Category:K", "kategorie:K", "Kategorie: K", "Kat:K", "K", "Kategorie:K"])
def test_ns_says_where_a_page_is_however_its_prefix_is_spelled(read, title, oddity):
    xml = in_language("de", page("A", "[[Kategorie:K]]", 0), page(title, "[[A]]", 14), Kategorie=14)
    rows = read(xml.replace(b"<title>", oddity.encode() + b"<title>"), rules="mediawiki", namespaces="all")
    assert rows == [("A", "Kategorie:K"), ("Kategorie:K", "A")]


def test_a_header_under_an_undeclared_prefix(read):
    header = "<m:siteinfo><m:case>case-sensitive</m:case>"
    header += '<m:namespaces><m:namespace key="14">Kat</m:namespace></m:namespaces></m:siteinfo>'
    rows = read(
        dump(page("a", "[[b]] [[Category:c]]"), header=header), rules="mediawiki", red_links="keep", namespaces="all"
    )
    assert rows == [("a", "b"), ("a", "Kat:c")]


BROKEN = page("B", "[[Lost]] & more")


@pytest.mark.parametrize("cut", [9, 18, 30, 45, 55, 75, 85, len(BROKEN) - 9])
@pytest.mark.parametrize("block_bytes", [100, 10**6])
def test_a_page_that_breaks_off_and_starts_again(tmp_path, caplog, cut, block_bytes):
    xml = dump(
        page("A", "[[X]]"),
        BROKEN[:cut],
        page("B", "[[Y]]"),
        page("Bad", "").replace("Bad", "&"),
        page("C", "[[Z]]"),
        BROKEN[:cut],
    )
    (tmp_path / "d.xml").write_bytes(xml)
    with small_blocks(block_bytes) as context:
        with pytest.raises(InputError, match="`skip_damaged=True`"):
            LinkGraph(tmp_path / "d.xml", allow_truncated=True).to_table(context)
        summary = LinkGraph(tmp_path / "d.xml", skip_damaged=True).write(tmp_path / "g.tsv", context)
    assert read_rows(tmp_path / "g.tsv") == [("a", "x"), ("b", "y"), ("c", "z")]
    assert (summary.pages, summary.damaged_pages) == (3, 3)
    assert "damaged pages were left out: 3" in caplog.text


@pytest.mark.parametrize(
    "names",
    [
        ("w-20260101-pages-articles.xml", "w-20260201-pages-articles.xml"),
        ("w-20260101-pages-articles1.xml-p1p9.gz", "w-20260101-pages-meta-current1.xml-p1p9.gz"),
        ("w-latest-pages-articles-multistream.xml", "w-2026-01-01-p1p9.xml"),
        ("w-2026-01-01-p1p9.xml", "w-2026-01-01-p1p4.xml"),
        ("w.fandom.com-20260101-current.xml", "w.fandom.com-20260101-history.xml"),
    ],
)
def test_two_dumps_of_one_wiki_in_a_directory(tmp_path, names):
    for name in names:
        (tmp_path / name).write_bytes(dump(page("A", "[[B]]")))
    with pytest.raises(InputError, match="Name the files of one"):
        LinkGraph(tmp_path).to_table()


@pytest.mark.parametrize(
    ("sums", "present", "absent", "unrelated"),
    [
        ("SHA256SUMS", "w-2026-10-01-p1p9.xml.bz2", "w-2026-10-01-p10r1r5.xml.bz2", "README"),
        (
            "w-20261001-sha1sums.txt",
            "w-20261001-pages-articles1.xml-p1p9.bz2",
            "w-20261001-pages-articles2.xml-p10p20.bz2",
            "w-20261001-pages-articles.xml.bz2",
        ),
    ],
)
def test_a_part_that_the_sums_list_is_absent(tmp_path, caplog, sums, present, absent, unrelated):
    (tmp_path / present).write_bytes(bz2.compress(dump(page("A", "[[B]]"))))
    (tmp_path / sums).write_text("".join(f"{'0' * 40}  {name}\n" for name in (present, absent, unrelated)))
    LinkGraph(tmp_path).to_table()
    assert f"lacks {absent}, which {sums} lists" in caplog.text


XML = dump(*(page(f"P{k}", f"[[T{k * 7919 % 1000}]]") for k in range(300)))


@pytest.mark.parametrize("pack", [bytes, bz2.compress, gzip.compress])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_download_padded_with_zeros(read, pack, share):
    with pytest.raises(TruncatedInputError, match="unfinished"):
        read(pack(XML)[: int(share * len(pack(XML)))] + bytes(100_000))


def test_zstd_with_a_long_window(read):
    zstd = codec(".zst")
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    assert read(packer.compress(XML) + packer.flush()) == read(XML)


def test_7z_archives(read, program, tmp_path, monkeypatch):
    def archive(*names):
        for name in names:
            (tmp_path / name).write_bytes(XML if name.endswith(".xml") else b"Titles")
        subprocess.run([program("7z"), "a", f"{len(names)}.7z", *names], cwd=tmp_path, check=True, capture_output=True)
        return (tmp_path / f"{len(names)}.7z").read_bytes()

    one = archive("w.xml")
    assert read(one) == read(archive("titles.txt", "w [1].xml")) == read(XML)
    for data, message in {
        archive("a.xml", "b.xml", "c"): "holds 3 files",
        one[:200]: "damaged",
        one[:99] + b"?" + one[100:]: "damaged",
    }.items():
        with pytest.raises(InputError, match=message):
            read(data)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="Install 7-Zip"):
        read(one)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"rules": "mediawiki", "red_links": "keep"}])
def test_a_long_title_is_not_held_once_for_each_link(tmp_path, options):
    title, count = "1" * 4000, 100_000
    (tmp_path / "d.xml").write_bytes(
        dump(page("0", "[[2]]"), page(title, "".join(f"[[{k}]]" for k in range(count))), page("3", "[[4]]"))
    )
    with small_blocks(1 << 20, workers=1, memory="20M") as context:
        LinkGraph(tmp_path / "d.xml", limit=1, **options).write(tmp_path / "g.tsv", context)
        tracemalloc.start()
        LinkGraph(tmp_path / "d.xml", **options).write(tmp_path / "g.tsv", context)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 0.7 * len(title) * count
    with open(tmp_path / "g.tsv") as file:
        assert [line.replace(title, "T") for line in file] == ["0\t2\n", *(f"T\t{k}\n" for k in range(count)), "3\t4\n"]
    (tmp_path / "g.tsv").unlink()
