"""Which page a typed title means, and what is said about it."""

import pickle
import unicodedata
from pathlib import Path
from unittest.mock import patch
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reference import dump, graph_table, page, rows_of
from wikigraph import Index, PageRank, UnknownTitleError, sample_dump
from wikigraph.errors import MissingPageError, quoted
from wikigraph.store.store import Store
from wikigraph.titles.folding import Folding
from wikigraph.titles.spelling import loose

STORED = Path(__file__).parent.parent / "store/stored"

# Each pair is two words. The stored index `other-words-1` has a page for the first of each.
OTHER_WORDS = [
    ("ハンダ", "パンダ"),  # solder, panda
    ("かぎ", "かき"),  # key, oyster
    ("ป่า", "ปา"),  # forest, to throw
    ("ดู", "ด"),  # to look, a letter
    ("ປ່າ", "ປາ"),  # Lao: forest, fish
    ("한국", "하국"),
    ("कर्म", "करम"),  # with and without a virama
    ("दिल", "दल"),  # heart, party
    ("பல்", "பல"),  # tooth, many
    ("కైలు", "కెలు"),
    ("мой", "мои"),
    ("їх", "іх"),
    ("ўзор", "узор"),
    ("ѓавол", "гавол"),
    ("ཀི", "ཀུ"),
    ("ကျား", "ကျာ့"),
    ("سؤال", "سوال"),
]
SAME_WORDS = [
    ("Zürich", "zurich"),
    ("Ёлка", "елка"),
    ("Замок", "за\u0301мок"),
    ("Αθήνα", "ΑΘΗΝΑ"),
    ("שלום", "שָׁלוֹם"),
    ("أحمد", "احمد"),
    ("كتاب", "كِتَاب"),
    ("می\u200cشود", "میشود"),
    ("パン", "ﾊﾟﾝ"),
    ("ガス", unicodedata.normalize("NFD", "ガス")),
    ("서울", unicodedata.normalize("NFD", "서울")),
]


@pytest.fixture
def build(tmp_path):
    def built(*pages, language="en"):
        (tmp_path / "dump.xml").write_bytes(dump(*pages).replace(b'lang="en"', f'lang="{language}"'.encode()))
        return Index.build(tmp_path / "dump.xml", tmp_path / "index")

    return built


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Index.build(sample_dump(), tmp_path_factory.mktemp("titles") / "index")


@pytest.fixture(scope="module", params=["stored", "new"])
def words(request, tmp_path_factory):
    if request.param == "stored":
        return Index(STORED / "other-words-1")
    rows = [(title, "x") for title, _ in OTHER_WORDS + SAME_WORDS]
    return Index.build(graph_table(rows), tmp_path_factory.mktemp("words") / "index")


def matching(wiki, *texts):
    return sorted(wiki.select(match=texts)["title"].to_pylist())


def test_another_word_is_not_taken(words):
    for title, other in OTHER_WORDS:
        assert words.resolve(title) == (title, None)
        assert other not in words
        assert matching(words, title) == [title]
        assert (title in matching(words, other)) == (other in title)
    assert matching(words, "하") == []


def test_the_same_word_is_taken(words):
    for title, typed in SAME_WORDS:
        assert words.title(typed) == title
        assert matching(words, typed) == [title]


@given(st.text(st.characters(min_codepoint=32, max_codepoint=0x30FF) | st.characters(min_codepoint=32), max_size=8))
def test_loosely_equal_titles_are_neighbours_in_an_index(text):
    assert Folding()(loose(text)) == Folding()(text)


def test_vietnamese_marks_may_be_left_off_but_not_changed(build):
    wiki = build(page("Bán", ""), page("Hòa Bình", ""), language="vi")
    assert [wiki.title(typed) for typed in ("ban", "BÁN", "hoà bình")] == ["Bán", "Bán", "Hòa Bình"]
    assert "Bàn" not in wiki
    assert [matching(wiki, text) for text in ("an", "án", "àn")] == [["Bán"], ["Bán"], []]


def test_a_missing_title_is_never_another_page(build):
    wiki = build(page("ISIS", "[[Isis]] [[Cafe]]"), page("Café", "[[Isis]]"))
    for typed in ("Isis", "isis", "Isis#Cult", "https://example.org/wiki/Isis"):
        with pytest.raises(MissingPageError, match=r"missing page.* 2 links to it. Did you mean 'ISIS'") as caught:
            wiki.related(typed)
        assert typed not in wiki
    assert pickle.loads(pickle.dumps(caught.value)).title == "Isis"
    with pytest.raises(MissingPageError):
        wiki.page("CAFE")
    with pytest.raises(UnknownTitleError, match="could be 'ISIS' or the missing page 'Isis'"):
        wiki.page("IsiS")
    assert [wiki.title(typed) for typed in ("ISIS", "iSIS", "CAFÉ")] == ["ISIS", "ISIS", "Café"]


def test_every_missing_title_is_found(build, tmp_path):
    letters = "AZaÄéИй中"
    titles = [first + second + third for first in "AZÄИ中" for second in letters for third in ["", *letters]]
    links = {title: 1 + number % 4 for number, title in enumerate(titles)}
    pages = [page(f"P{k}", " ".join(f"[[{title}]]" for title in titles if links[title] > k)) for k in range(4)]
    with patch("wikigraph.store.layout.BATCH_ROWS", 64):
        build(*pages)
    store = Store(tmp_path / "index")
    in_order = sorted(titles, key=lambda title: (-links[title], title))
    expected = {title: (title, links[title], row) for row, title in enumerate(in_order)}
    assert {title: store.missing(title) for title in titles} == expected
    assert store.missing("иЙЙ") == expected["Ийй"]
    assert [store.missing(text) for text in ("P0", "A", "AAAA", "", "\U0010ffff", "\udcff")] == [None] * 6


def test_a_missing_title_far_down_the_list(build, tmp_path):
    build(page("ZEBRA", " ".join(f"[[N{number}]]" for number in range(70_000)) + "[[Zebra]]"))
    assert Store(tmp_path / "index").missing("zebra") == ("Zebra", 1, 70_000)


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("Apollo_11", None),
        ("https://example.org/wiki/Moon#Orbit", None),
        ("MOON", "'MOON' is taken for 'Moon'."),
        ("Moon#Orbit", "'Moon#Orbit' is taken for 'Moon'."),
        ("Luna", "'Luna' is a redirect to 'Moon'."),
        ("luna", "'luna' is taken for 'Luna', which is a redirect to 'Moon'."),
    ],
)
def test_what_is_followed_is_said(sample, caplog, typed, note):
    assert sample.resolve(typed)[1] == note
    assert not caplog.messages
    for ask in (sample.page, sample.related, sample.explain, sample.links_to, lambda goal: sample.path("Sun", goal)):
        caplog.clear()
        ask(typed)
        assert caplog.messages == ([note] if note else [])


def test_a_loose_category_is_said(sample, caplog):
    assert sample.count(category="Category:Planets") == sample.count(category="PLANETS")
    assert caplog.messages == ["'PLANETS' is taken for 'Planets'."]


@pytest.mark.slow
def test_commands_print_the_note_even_when_quiet(job):
    job("index")
    for command in (("related", "index"), ("pages", "index", "--links-to"), ("pagerank", "index", "--from")):
        assert job(*command, "Luna", "-q").stderr == "note: 'Luna' is a redirect to 'Moon'.\n"


def test_a_title_in_another_script(build):
    wiki = build(page("數學", "[[Category:科學]]"), language="zh")
    assert wiki.resolve("数学") == ("數學", "'数学' is taken for '數學'.")
    assert wiki.count(category="科学") == 1
    assert matching(wiki, "数") == matching(wiki, "數") == ["數學"]
    assert "\udcff" not in wiki
    assert "数学\n物理" not in wiki
    wiki = build(page("Чај", ""), page("Caj", ""), language="sr")
    assert [wiki.title(typed) for typed in ("Čaj", "čaj", "CAJ")] == ["Чај", "Чај", "Caj"]
    assert sorted(matching(wiki, "aj")) == ["Caj", "Чај"]


ENCODED = {
    "Åland": "%C3%85land",
    "éire": "%c3%89ire",
    "Mercury (planet)": "Mercury_%28planet%29",
    "São Paulo (state)": "S%C3%A3o_Paulo_(state)",
    "New York": "New%20York",
    "C#": "C%23",
    "Qué?": "Qué%3F",
    "東京": quote("東京"),
}


def test_titles_that_a_graph_has_percent_encoded(tmp_path, caplog):
    graph = graph_table([(title, "C") for title in ENCODED.values()] + [("Aland", "C")])
    wiki = Index.build(graph, tmp_path / "index")
    for typed, title in ENCODED.items():
        assert wiki.title(typed) == wiki.title(title) == title
        assert rows_of(PageRank(graph, from_titles=typed, iterations=0, limit=1).to_table()) == [(title, 1)]
    assert "'Åland' is taken for '%C3%85land'." in caplog.messages
    assert matching(wiki, "Åland") == ["%C3%85land", "Aland"]


def test_search_in_an_encoded_graph(tmp_path):
    rows = [("%C3%89ire", "Fire"), ("%C3%85land", "New_Zealand"), ("Albrecht_D%C3%BCrer", "Dune")]
    wiki = Index.build(graph_table(rows), tmp_path / "index")
    for typed, title in [("Éire", "%C3%89ire"), ("aland", "%C3%85land"), ("Dürer", "Albrecht_D%C3%BCrer")]:
        assert wiki.search(typed)["title"][0].as_py() == title


def test_a_path_in_an_encoded_graph_that_is_no_index(job, tmp_path):
    (tmp_path / "g.tsv").write_text("%C3%85land\tBaltic_Sea\nBaltic_Sea\tSweden\n")
    assert job("path", "g.tsv", "Åland", "Sweden").stdout == "%C3%85land\nBaltic_Sea\nSweden\n"


def test_ranking_a_plain_graph_from_another_word():
    with pytest.raises(UnknownTitleError, match="Did you mean 'ハンダ'"):
        PageRank(graph_table([("ハンダ", "x")]), from_titles="パンダ").to_table()


def test_messages_show_titles_as_text(sample):
    with pytest.raises(UnknownTitleError, match="no page 'می\u200cشود'"):
        sample.page("می\u200cشود")
    assert quoted("a\x1b[2J\n\u202eb\udcff") == r"'a\x1b[2J\n\u202eb\udcff'"
    assert quoted("it's") == '"it\'s"'


def test_a_filter_given_twice_applies_both(build):
    wiki = build(
        page("Ann", "[[Category:Poets]] [[Category:Pilots]] [[Bob]] [[Dan]]"),
        page("Bob", "[[Category:Pilots]] [[Dan]] [[Ann]]"),
        page("Dan", "[[Category:Poets]] [[Bob]]"),
    )
    asked = [
        ({"category": ["Poets", "Pilots"]}, ["Ann"]),
        ({"links_to": ["Bob", "Dan"]}, ["Ann"]),
        ({"links_from": ("Ann", "Bob")}, ["Dan"]),
        ({"match": ["d", "an"]}, ["Dan"]),
        ({"match": ["b", "an"]}, []),
        ({"match": "an", "category": None}, ["Ann", "Dan"]),
    ]
    for filters, titles in asked:
        assert wiki.select(sort="title", **filters)["title"].to_pylist() == titles
        assert wiki.count(**filters) == len(titles)
