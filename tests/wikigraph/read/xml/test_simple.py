import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import as_list, dump, links, page, read_rows, rows_of, small_blocks
from wikigraph import LinkGraph, LinkSummary
from wikigraph.columns.strings import Strings
from wikigraph.engine.choice import open_engine

TITLES = st.sampled_from(["a", "A", "a b", "ab", "é", "z", "😀", "\uff5e", "long title " * 9])


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[[File:x.png|thumb|A [[Pear]] on a plate]]", ["pear"]),
        ("[[a\tb]] [[]] [[|x]] [[a\nb]] [[ ]]", []),
        ("[[C Sharp|C#]] [[C#]] [[Paris#History]]", ["c sharp"]),
        ("[[Category:Fruit|key]] [[:Category:Fruit]] [[de:Birne]]", ["category:fruit"]),
        ("[[[A]]] [[B]c]] [[D[e]]", ["a", "b]c", "d[e"]),
        ("[[ \n A_b  c\t|x]] [[A]] [[A]] [[Page]]", ["a_b  c", "a", "a", "page"]),
        ('[[ΟΔΟΣ]] [[İ]] [[ẞ]] [["Heroes"]]', ["οδος", "i\u0307", "ß", '"heroes"']),
        ("[[" * 1_000_000 + "[[End]]" + "[ ]" * 300_000, ["end"]),
        ("[[" + "Ab" * 3_000_000 + "]]", ["ab" * 3_000_000]),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("oddity", ["", "<!-- for lxml -->"])
def test_the_simple_rules(tmp_path, text, targets, oddity):
    (tmp_path / "d.xml").write_bytes(dump(page(" Page ", text).replace("<title>", oddity + "<title>")))
    assert rows_of(LinkGraph(tmp_path / "d.xml").to_table()) == [("page", target) for target in targets]


def test_the_summary_counts_pages_links_and_reasons(tmp_path):
    (tmp_path / "d.xml").write_bytes(
        dump(page("A", "[[B]] [[B]] [[]] [[#x]] [[a#b]] [[a\nb]] [[de:X]]"), page("B", ""))
    )
    ignored = {"with '#'": 2, "empty": 1, "with a tab or line break": 1, "with ':'": 1}
    assert LinkGraph(tmp_path / "d.xml", distinct=True).write(tmp_path / "g.tsv") == LinkSummary(2, 2, 1, ignored)


@settings(max_examples=settings.default.max_examples // 2)
@given(
    st.lists(st.tuples(TITLES, st.lists(TITLES, max_size=8)), max_size=12),
    st.booleans(),
    st.booleans(),
    st.none() | st.integers(0, 30),
    st.sampled_from([200, 1000, 10**6]),
    st.booleans(),
)
def test_distinct_sort_and_limit(tmp_path, pages, distinct, sort, limit, block_bytes, false_starts):
    comment = "<!-- <page> -->" * false_starts
    xml = dump(*(comment + page(title, "".join(f"[[{t}]]" for t in targets)) for title, targets in pages))
    (tmp_path / "d.xml").write_bytes(xml)
    expected = list(dict.fromkeys(links(xml))) if distinct else links(xml)
    with small_blocks(block_bytes) as context:
        LinkGraph(tmp_path / "d.xml", distinct=distinct, sort=sort, limit=limit).write(tmp_path / "g.tsv", context)
    assert read_rows(tmp_path / "g.tsv") == (sorted(expected) if sort else expected)[:limit]


def test_sort_and_distinct_past_the_memory_budget(shared, tmp_path):
    path = shared / "data/dumps/enwiki-2016-head.xml.bz2"
    expected = sorted(set(rows_of(LinkGraph(path).to_table())))
    with small_blocks(100_000, memory="500K") as context:
        assert rows_of(LinkGraph(path, sort=True, distinct=True).to_table(context)) == expected
        assert sum(stage.spilled_bytes for stage in context.stageMetrics()) > 2e6


def test_equal_rows_are_sorted_by_many_tasks():
    lines = [b"a\tb\n"] * 3000 + [b"a\ta\n", b"a\tbb\n"] * 20
    with small_blocks(1000) as context, open_engine(context) as engine:
        blocks = context.parallelize([Strings.of(lines[k::20]) for k in range(20)], 20)
        ranges = engine.sort(blocks).collect()
    assert [line for each in ranges for line in as_list(each)] == sorted(lines)
    assert max(map(len, ranges)) < 600
