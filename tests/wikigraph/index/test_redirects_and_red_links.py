"""Who links to each missing page, and each redirect's own target, from XML and from SQL."""

import gzip
import lzma
import random
import re
from collections import defaultdict
from unittest.mock import patch

import pyarrow as pa
import pytest

from tests import small_wikis
from tests.reference import dump, files_in, graph_table, page, rows_of, small_blocks
from wikigraph import Index
from wikigraph.store.store import Store

LINKS = {"A": ["Far", "Gone", "Loop"], "B": ["A", "To gone", "Lost", "Gone"], "C": ["Lost", "To gone"], "Help:H": ["X"]}
# Each redirect's own target, and the page at the end of its chain.
LISTED = {
    "Far": ("Near", "B"),
    "Near": ("B", "B"),
    "Help:To a": ("A", "A"),
    "By help": ("Help:To a", "A"),
    "To gone": ("Gone", None),
    "Far from gone": ("To gone", None),
    "Loop": ("Loop", None),
    "To help": ("Help:H", None),
    "To talk": ("Talk:One", None),
    "Talk:One": ("Talk:Two", None),
    "Talk:Two": ("Talk:One", None),
    "Abroad": ("de:Bad Ems", None),
    "To special": ("Special:All pages", None),
    "Untold": (None, None),
}
# No chain from an article passes these, and they reach none.
UNLISTED = {"Talk:Three": "Talk:One", "Help:I": "Help:H"}
REDIRECTS = {title: target for title, (target, _) in LISTED.items()} | UNLISTED


def as_xml(folder, links, redirects):
    texts = {title: " ".join(f"[[{target}]]" for target in targets) for title, targets in links.items()}
    return small_wikis.write_xml(folder, texts, redirects)


WRITERS = [as_xml, small_wikis.write_sql]


def built(source, folder, context=None, **options):
    Index.build(source, folder / "index", context, **options)
    return Store(folder / "index")


def redirects_in(store):
    rows = [row for batch in store.redirect_batches() for row in rows_of(pa.table(batch))]
    assert len(rows) == len({title for title, _, _ in rows})
    return {title: (target, None if row is None else store.pages.title(row)) for title, target, row in rows}


def red_links_in(store):
    """The titles that link to each missing page."""
    lists = {store.wanted.title(row): store.red_links_in.of(row).tolist() for row in range(len(store.wanted))}
    assert all(rows == sorted(set(rows)) for rows in lists.values())
    return {title: set(store.pages.titles(rows)) for title, rows in lists.items()}


@pytest.mark.parametrize("write", WRITERS)
def test_by_hand(tmp_path, write):
    store = built(write(tmp_path, LINKS, REDIRECTS), tmp_path)
    assert redirects_in(store) == LISTED
    assert red_links_in(store) == {"Gone": {"A", "B", "C"}, "Lost": {"B", "C"}}
    assert (store.manifest["totals"]["redirects"], store.manifest["totals"]["broken_redirects"]) == (4, 10)
    assert not store.has("Far from gone")


@pytest.mark.parametrize(
    ("text", "named", "target"),
    [
        ("#REDIRECT [[b_c#Section|label]]", None, "B c"),
        ("#REDIRECT [[wrong]]", "Right & proper", "Right & proper"),
        ("#REDIRECT [[:de:Bad_Ems#Lage|x]]", None, "de:Bad Ems"),
        ("", "fr:Paris", "fr:Paris"),
        ("#REDIRECT [[wikt:word]]", None, "Wikt:word"),
        ("#REDIRECT [[a<b]]", "", "a<b"),
        ("#REDIRECT [[#Section]]", "", None),
    ],
)
def test_targets_as_xml_gives_them(tmp_path, text, named, target):
    (tmp_path / "wiki.xml").write_bytes(dump(page("A", ""), page("R", text, redirect=named), header=small_wikis.HEADER))
    assert redirects_in(built(tmp_path / "wiki.xml", tmp_path)) == {"R": (target, None)}


def test_of_two_redirects_with_one_title_the_first_counts(tmp_path):
    pages = [page("A", ""), page("R", "#REDIRECT [[A]]"), page("R", "#REDIRECT [[Gone]]"), page("R", "text")]
    (tmp_path / "wiki.xml").write_bytes(dump(*pages))
    assert redirects_in(built(tmp_path / "wiki.xml", tmp_path)) == {"R": ("A", "A")}


def test_a_plain_graph_has_neither(tmp_path):
    store = built(graph_table([("a", "b")]), tmp_path)
    assert (redirects_in(store), red_links_in(store), store.red_links_in.total) == ({}, {}, 0)


def random_wiki():
    rng = random.Random(3)
    titles = [f"T{number}" for number in range(1500)]
    popular = [1 / (1 + number % 300) for number in range(1500)]
    links = {title: sorted(set(rng.choices(titles, popular, k=12))) for title in titles[:400]}
    return links, {title: rng.choice(titles) for title in titles[400:700]}


def end_of(title, redirects):
    """The title on which a chain stops, or None for a loop."""
    for _ in redirects:
        if title not in redirects:
            return title
        title = redirects[title]
    return None


@pytest.mark.parametrize("write", WRITERS)
def test_any_blocks_workers_and_memory_give_the_same_right_bytes(tmp_path, write):
    links, redirects = random_wiki()
    source = write(tmp_path, links, redirects)
    with patch("wikigraph.store.layout.BATCH_ROWS", 50):
        store = built(source, tmp_path)
        with small_blocks(3000, workers=3) as context, patch("wikigraph.index.contents.KEYS_AT_A_TIME", 70):
            Index.build(source, tmp_path / "small", context)
    assert files_in(tmp_path / "small") == files_in(tmp_path / "index")

    ends = {title: end_of(title, redirects) for title in redirects}
    assert redirects_in(store) == {
        title: (redirects[title], end if end in links else None) for title, end in ends.items()
    }
    expected = defaultdict(set)
    for title, targets in links.items():
        for end in {ends.get(target, target) for target in targets} - {None, *links}:
            expected[end].add(title)
    assert red_links_in(store) == expected


@pytest.mark.spark
@pytest.mark.parametrize("write", WRITERS)
def test_spark_gives_the_same_bytes(tmp_path, spark, write):
    source = write(tmp_path, LINKS, REDIRECTS)
    Index.build(source, tmp_path / "here")
    Index.build(source, tmp_path / "spark", spark)
    assert files_in(tmp_path / "spark") == files_in(tmp_path / "here")


def test_cornish_against_mediawiki(shared, tmp_path):
    """MediaWiki's parser has given each page's links, among which a redirect's target is."""
    store = built(shared / "data/wikis/kwwiki-2022.xml.bz2", tmp_path)
    lines = lzma.decompress((shared / "data/wikis/kwwiki-2022.links.tsv.xz").read_bytes()).decode().splitlines()
    pairs = {tuple(line.split("\t")) for line in lines}
    targets = {title: target for title, (target, _) in redirects_in(store).items()}
    assert len(targets) > 1300
    assert {(title, target) for title, target in targets.items() if ":" not in target} <= pairs

    pages = set(store.pages.titles(range(len(store.pages))))
    ends = {(source, end_of(target, targets)) for source, target in pairs if source in pages}
    expected = {(source, end) for source, end in ends if end and end not in pages and ":" not in end}
    found = {(source, end) for end, sources in red_links_in(store).items() for source in sources if ":" not in end}
    assert len(expected) > 15_000
    assert len(found ^ expected) <= len(expected) // 1000


@pytest.mark.slow
def test_maltese_against_a_plain_reading_of_its_tables(shared, tmp_path):
    folder = shared / "data/sql/mtwiki-20160111"

    def articles_in(table, after_title):
        """The id and the title of each row in namespace 0."""
        text = gzip.decompress((folder / f"mtwiki-20160111-{table}.sql.gz").read_bytes()).decode(errors="replace")
        rows = re.findall(rf"\((\d+),0,'((?:[^'\\]|\\.)*)',{after_title}", text)
        return [(row_id, re.sub(r"\\(.)", r"\1", title).replace("_", " ")) for row_id, title in rows]

    articles = dict(articles_in("page", r"'[^']*',\d+,0,"))
    redirects = dict(articles_in("page", r"'[^']*',\d+,1,"))
    targets = {redirects[key]: title for key, title in articles_in("redirect", "(?:''|NULL),") if key in redirects}
    store = built(sorted(folder.glob("*.gz")), tmp_path)
    found = redirects_in(store)
    pages = set(articles.values())
    ends = {title: end_of(title, targets) for title in targets}
    assert len(targets) > 1000
    assert found.items() >= {(title, (targets[title], end if end in pages else None)) for title, end in ends.items()}
    assert found.keys() >= set(redirects.values())

    known = {None, *pages, *redirects.values()}
    expected = defaultdict(set)
    for page_id, target in articles_in("pagelinks", ""):
        if page_id in articles and (end := ends.get(target, target)) not in known:
            expected[end].add(articles[page_id])
    assert red_links_in(store) == expected
