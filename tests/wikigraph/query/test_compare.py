"""Which pages `compare` takes for the same, and what it takes for a change."""

import pyarrow as pa
import pytest

from tests.reference import dump, page
from wikigraph import Index, InputError
from wikigraph.query.compare import Ranked, compare
from wikigraph.wiki.origin import Origin

FRUIT = Origin("my_wiki", "https://example.org/fruit/wiki/Main_Page", "Fruit", "en")


def ranked(titles, origin=None, ranks=None, items=None):
    """The pages have the ids 1, 2 and so on."""
    count = len(titles)
    columns = {
        "title": pa.array(titles, pa.large_string()),
        "rank": pa.array(ranks or range(count, 0, -1), pa.float64()),
        "page_id": pa.array(range(1, count + 1)),
        "wikidata": pa.array(items or [None] * count, pa.large_string()),
    }
    return Ranked(pa.table(columns), origin or Origin())


def titles(comparison, only):
    return sorted(comparison.table(only=only)["title"].to_pylist())


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        (Origin("my_wiki", "https://cars.example.net/fruit/wiki/Main_Page", "Fruit"), False),
        (Origin("my_wiki", "https://example.org/cars/wiki/Main_Page", "Fruit"), False),
        (Origin("other", FRUIT.address, "Fruit"), False),
        (Origin(name="Fruit"), False),
        (Origin("my_wiki", "http://www.Example.org/fruit/index.php?title=Start", "Fruits"), True),
        (Origin("my_wiki", "https://example.org/fruit/w/index.php/Help:Start/en"), True),
        (Origin("my_wiki"), True),
        (Origin(address="http://example.org/fruit/Main_Page"), True),
    ],
)
def test_a_wiki_is_told_by_its_database_and_its_address(other, is_same):
    both = compare(ranked(["Apple", "Pear"], FRUIT), ranked(["Car", "Pear"], other))
    assert both.is_one_wiki == is_same
    assert titles(both, "came") == ([] if is_same else ["Car"])


def test_ids_that_name_other_pages_are_not_trusted(caplog):
    both = compare(ranked(["Main Page", *"ABCDEF"], FRUIT), ranked(["Main Page", *"FEDCBX"], FRUIT))
    assert (both.matched_by, titles(both, "came"), titles(both, "went")) == ("title", ["X"], ["A"])
    assert "another title" in caplog.text


def test_spellings_of_one_title_are_one_page():
    old = ranked(["Solar wind", "Åland", "Café", "100%", "a b", "a_b", "%FF", "Red meat"])
    new = ranked(["a_b", "Solar_wind", "%C3%85land", "Cafe\u0301", " 100%25 ", "a b", "%FE", "Red_Meat"])
    rows = compare(old, new).table().to_pylist()
    places = {row["new_place"]: row["old_place"] for row in rows if row["new_place"]}
    assert places == {1: 6, 2: 1, 3: 2, 4: 3, 5: 4, 6: 5, 7: None, 8: None}


def test_two_languages_need_wikidata_items(tmp_path):
    english = dump(
        page("Moon", "[[Berlin]]"), page("Berlin", ""), header="<siteinfo><dbname>enwiki</dbname></siteinfo>"
    )
    german = english.replace(b'"en"', b'"de"').replace(b"enwiki", b"dewiki").replace(b"Moon", b"Mond")
    for name, xml in (("en", english), ("de", german)):
        (tmp_path / f"{name}.xml").write_bytes(xml)
        Index.build(tmp_path / f"{name}.xml", tmp_path / name)
    with pytest.raises(InputError, match=r"different languages, en and de.*neither index has any.*page_props"):
        Index(tmp_path / "en").compare(tmp_path / "de")

    moon = ranked(["Moon"], Origin("enwiki", language="en"), items=["Q405"])
    with pytest.raises(InputError, match="the new index has none"):
        compare(moon, ranked(["Mond"], Origin("dewiki", language="de")))
    assert compare(moon, ranked(["Mond"], Origin("dewiki", language="de"), items=["Q405"])).shared == 1
    assert compare(moon, ranked(["Moon"], Origin("simplewiki", language="simple"))).shared == 1


def test_two_wiktionaries_share_their_titles():
    old, new = (ranked(["moon"], Origin(f"{code}wiktionary", language=code)) for code in ("en", "de"))
    assert compare(old, new).shared == 1


def test_rounding_is_no_rise_or_fall():
    old = ranked([*"ABCD"], ranks=[90.0, 2.0, 0.15, 3e-14])
    new = ranked([*"ABCD"], ranks=[90.0 + 3e-14, 2.000001, 0.15 - 3e-16, 1e-14])
    both = compare(old, new)
    assert (titles(both, "rose"), titles(both, "fell")) == (["B"], ["D"])
    assert both.table()["change"].to_pylist()[2:] == [0, 0]


def test_a_renamed_page_carries_its_old_title():
    both = compare(ranked(["Apple", "Pear"], FRUIT), ranked(["Apple", "Pyrus", "Plum"], FRUIT))
    rows = both.table(old_titles=True).to_pylist()
    assert {row["title"]: row["old_title"] for row in rows} == {"Apple": None, "Pyrus": "Pear", "Plum": None}
    assert both.table(only="went", old_titles=True).to_pylist() == []


def test_each_file_can_have_its_own_columns(job, tmp_path):
    (tmp_path / "top.csv").write_text("rank,title,views\n1,Solar_wind,900\n2,Moon,20\n")
    (tmp_path / "mine.tsv").write_text("Moon\t900\nSolar wind\t10\n")
    result = job("compare", "top.csv", "mine.tsv", "--old-columns", "title,views", "--old-titles")
    assert result.stdout.splitlines()[1:] == [
        "Solar wind\t1\t2\t900\t10\t-890\tSolar_wind",
        "Moon\t2\t1\t20\t900\t880\t",
    ]


def test_two_wikis_in_folders_under_wiki_are_two():
    old, new = (Origin("my_wiki", f"https://example.org/wiki/{each}/index.php/Main_Page") for each in "ab")
    assert not compare(ranked(["Apple"], old), ranked(["Car"], new)).is_one_wiki
