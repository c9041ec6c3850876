"""The filters, against plain sets that are worked out from the text of a small wiki."""

import operator
import random
from unittest.mock import patch

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.added_columns import wiki_of, write_items
from tests.reference import dump, graph_table, page
from wikigraph import Index, UnknownTitleError, UsageError

WORDS = ["river", "Évian", "town", "war"]
TITLES = [f"{first.capitalize()} {second} {number}" for first in WORDS for second in WORDS for number in (1, 2)]
MISSING = ["Atlantis", "Lemuria"]
# A, B and C form a circle.
SUBCATEGORIES = {"A": ["B"], "B": ["C", "D"], "C": ["A"], "D": [], "E": []}

rng = random.Random(4)
LINKS = {title: set(rng.sample(TITLES + MISSING, rng.choice([0, 1, 4]))) - {title} for title in TITLES}
LINKS[TITLES[0]] |= set(MISSING)  # Without a link to it, a title is no missing page.
CATEGORIES = {title: set(rng.sample(sorted(SUBCATEGORIES), rng.choice([0, 1, 2]))) for title in TITLES}
TEXTS = {
    title: "".join([*(f"[[{each}]]" for each in LINKS[title]), *(f"[[Category:{each}]]" for each in CATEGORIES[title])])
    for title in TITLES
}
COLUMNS = {
    "bytes": {title: len(TEXTS[title].encode()) for title in TITLES},
    "categories": {title: len(CATEGORIES[title]) for title in TITLES},
    "grade": {title: rng.choice(["FA", "GA", "a|b", None]) for title in TITLES},
    "score": {title: rng.choice([-1.5, 0.0, 2.0, None]) for title in TITLES},
    "seen": {title: rng.choice([True, False, None]) for title in TITLES},
}
# For each column, values as they are typed and as they are meant.
VALUES = {
    "bytes": {"0": 0, "30": 30, "30.5": 30.5, "1e2": 100, "99999999999999999999": 10**20},
    "categories": {"0": 0, "1": 1},
    "grade": {"FA": "FA", "'GA'": "GA", r"a\|b": "a|b", '"null"': "null"},
    "score": {"-1.5": -1.5, "0": 0, "2": 2},
    "seen": {"true": True, "False": False},
}
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filters")
    pages = [page(title, text, 0) for title, text in TEXTS.items()]
    for name in SUBCATEGORIES:
        parents = [parent for parent, children in SUBCATEGORIES.items() if name in children]
        pages.append(page(f"Category:{name}", "".join(f"[[Category:{parent}]]" for parent in parents), 14))
    (folder / "dump.xml").write_bytes(dump(*pages))
    with patch("wikigraph.store.layout.BATCH_ROWS", 8):
        index = Index.build(folder / "dump.xml", folder / "index")
    added = {name: list(COLUMNS[name].values()) for name in ("grade", "score", "seen")}
    index.attach(pa.table({"title": TITLES} | added))
    return index


def titles(wiki, **filters):
    return set(wiki.select(**filters)["title"].to_pylist())


def below(category, depth):
    names = {category}
    for _ in range(depth):
        names |= {child for name in names for child in SUBCATEGORIES[name]}
    return names


def meets(title, column, comparison, typed):
    cell = COLUMNS[column][title]
    return cell is not None and COMPARISONS[comparison](cell, VALUES[column][typed])


CONDITIONS = st.sampled_from(
    [(column, sign, typed) for column in VALUES for sign in COMPARISONS for typed in VALUES[column]]
)
# For each filter: its alternatives, and whether a page passes one of them.
FILTERS = {
    "match": (
        st.sampled_from(["RIVER", "evian", "n w", "_1", "q"]),
        lambda title, text, depth: text.lower().replace("_", " ") in title.lower().replace("é", "e"),
    ),
    "category": (
        st.sampled_from(sorted(SUBCATEGORIES)),
        lambda title, name, depth: CATEGORIES[title] & below(name, depth),
    ),
    "links_to": (st.sampled_from(TITLES + MISSING), lambda title, target, depth: target in LINKS[title]),
    "links_from": (st.sampled_from(TITLES), lambda title, source, depth: title in LINKS[source]),
    "where": (CONDITIONS, lambda title, condition, depth: meets(title, *condition)),
}
ONE_FILTER = st.sampled_from(sorted(FILTERS)).flatmap(
    lambda name: st.tuples(st.just(name), st.booleans(), st.lists(FILTERS[name][0], min_size=1, max_size=3))
)


@pytest.mark.slow
@given(st.lists(ONE_FILTER, max_size=3), st.integers(0, 3), st.integers(0, 5))
def test_any_filters_together(wiki, chosen, depth, limit):
    expected, filters = set(TITLES), {}
    for name, is_negated, alternatives in chosen:
        passes = FILTERS[name][1]
        kept = {title for title in TITLES if any(passes(title, each, depth) for each in alternatives)}
        expected = expected - kept if is_negated else expected & kept
        value = "|".join("".join(each) for each in alternatives)
        filters.setdefault(f"not_{name}" if is_negated else name, []).append(value)
        if name == "category":
            filters["depth"] = depth
    in_order = [title for title in wiki.pages["title"].to_pylist() if title in expected]
    with patch("wikigraph.store.scanning.ROWS_IN_A_RUN", 3), patch("wikigraph.store.lists._ROWS_AT_A_TIME", 2):
        assert wiki.select(**filters)["title"].to_pylist() == in_order
        assert wiki.select(limit=limit, **filters)["title"].to_pylist() == in_order[:limit]
        first, total = wiki.select_and_count(limit=limit, **filters)
    assert (first["title"].to_pylist(), total) == (in_order[:limit], len(expected))


@pytest.mark.parametrize(
    ("condition", "grades"),
    [
        ("grade=FA|GA", {"FA", "GA"}),
        (" GRADE == FA | 'GA' ", {"FA", "GA"}),
        ("grade!=FA|GA", {"a|b"}),
        ("grade<>FA", {"GA", "a|b"}),
        ("grade=null", {None}),
        ("grade=FA|null", {"FA", None}),
        ("grade!=null|FA", {"GA", "a|b"}),
        ('"grade"=fa', set()),
        ("grade='a|b'", {"a|b"}),
        (r'grade=FA|"a\|b" | GA', {"FA", "GA", "a|b"}),
        ("grade!='FA|GA'", {"FA", "GA", "a|b"}),
        ("grade='Til Death|FA|Rock 'n' Roll", {"FA"}),
    ],
)
def test_several_values_and_nulls(wiki, condition, grades):
    assert titles(wiki, where=condition) == {title for title in TITLES if COLUMNS["grade"][title] in grades}


def test_the_nulls_that_an_inequality_leaves_out_are_counted(wiki, caplog):
    wiki.count(where="grade!=FA")
    assert f"neither = nor !=: {list(COLUMNS['grade'].values()).count(None)}." in caplog.text


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("bytes", "In a shell, keep those quotes"),
        ("", "Write a column"),
        ("<5", "Write a column"),
        ("bytes<", "has no value"),
        ("bytes<2,000", "holds numbers, such as 2000"),
        ("bytes<nan", "holds numbers"),
        ("bytes<null", "neither less nor more"),
        ("byts<5", "no column 'byts'; the page table has title"),
        ("grade=FA|grde=GA", "no column 'grde'"),
        ("grade=FA and bytes<5", "two conditions"),
        ("grade='FA' or grade='GA'", "two conditions"),
        ("bytes>1,bytes<5", "two conditions"),
        ("grade=FA|", "nothing on one side of a bar"),
        ("seen=maybe", "is true or false"),
        ("categories=A", "`category=` selects"),
        ("views>5", "attach INDEX pageviews"),
        ("hub>5", "measure INDEX hits"),
        ("wikidata=Q1", "no page of .* has a value .*page_props"),
        ("disambiguation=false", "no page of .* has a value .*page_props.*TEMPLATE"),
    ],
)
def test_a_bad_condition_names_its_cause(wiki, condition, cause):
    # It does so even if other filters have left no page to test.
    with pytest.raises(UsageError, match=cause):
        wiki.count(where=condition, in_=set())


def test_each_alternative_must_exist(wiki):
    with pytest.raises(UnknownTitleError, match="no category 'Nowhere'"):
        wiki.count(not_category="A|Nowhere")
    with pytest.raises(UnknownTitleError, match="no page 'Nowhere'"):
        wiki.count(not_links_to="Atlantis|Nowhere")
    with pytest.raises(UnknownTitleError, match="a missing page"):
        wiki.count(links_from="Atlantis")


def test_a_missing_page_is_said_to_be_one(wiki, caplog):
    assert titles(wiki, links_to="atlantis") == {title for title in TITLES if "Atlantis" in LINKS[title]}
    assert "'atlantis' is taken for the missing page 'Atlantis'" in caplog.text


def test_the_red_links_of_each_page(wiki):
    for title in TITLES:
        assert set(wiki.red_links(title)["title"].to_pylist()) == LINKS[title] & set(MISSING)


def test_lists_in_files(wiki, tmp_path):
    first, second = tmp_path / "first.txt", tmp_path / "second.txt"
    first.write_text("\n".join(TITLES[:5]), "utf-8")
    second.write_text("\n".join(TITLES[3:9]), "utf-8")
    assert titles(wiki, in_=[first, second]) == set(TITLES[3:5])
    assert titles(wiki, in_=f"{first}|{second}") == set(TITLES[:9])
    assert titles(wiki, in_=first, not_in=str(second)) == set(TITLES[:3])
    assert titles(wiki, not_in=set(TITLES[1:])) == {TITLES[0]}


def test_a_title_with_a_bar_in_a_plain_graph(tmp_path):
    wiki = Index.build(graph_table([("x", "a|b"), ("y", "a"), ("z", "b")]), tmp_path / "index")
    assert titles(wiki, links_to="a|b") == titles(wiki, links_to=r"a\|b") == {"x"}
    assert titles(wiki, links_to="b|a") == {"y", "z"}
    assert titles(wiki, match=r"\|") == {"a|b"}


def test_categories(wiki):
    sizes = {name: sum(name in names for names in CATEGORIES.values()) for name in SUBCATEGORIES}
    largest_first = sorted(sizes, key=lambda name: (-sizes[name], name))
    rows = [{"name": name, "pages": sizes[name], "subcategories": len(SUBCATEGORIES[name])} for name in largest_first]
    assert wiki.categories().to_pylist() == rows
    assert wiki.categories(limit=2, offset=1).to_pylist() == rows[1:3]
    assert wiki.category(f"Category:{largest_first[0].lower()}") == rows[0]

    def names(**filters):
        found = sorted(wiki.categories(**filters)["name"].to_pylist())
        assert wiki.count_categories(**filters) == len(found)
        return found

    assert names(parent="B") == ["C", "D"]
    assert names(parent="A|C") == ["A", "B"]
    assert names(parent="A", depth=1) == ["B", "C", "D"]
    assert names(parent="E") == []
    assert names(child="D|A") == ["B", "C"]
    assert names(parent="B", match="d|e") == ["D"]


def test_what_another_wiki_lacks(tmp_path, caplog):
    def build(site, items):
        folder = tmp_path / site
        folder.mkdir()
        pages = {f"{site.upper()} {number}": number for number in range(1, 6)}
        (folder / "dump.xml").write_bytes(wiki_of(pages, site=site))
        sources = [folder / "dump.xml", write_items(folder, items)] if items else folder / "dump.xml"
        return Index.build(sources, folder / "index")

    ours = build("aa", {1: "Q10", 2: "Q9", 3: "Q130000000", 4: "Q7"})
    theirs = build("bb", {1: "Q9", 5: "Q7", 2: "Q8"})
    third = build("cc", {1: "Q10", 2: "Q7"})
    assert titles(ours, missing_in=theirs) == {"AA 1", "AA 3"}
    assert f"cannot be sought in {theirs.directory}: 1" in caplog.text
    assert titles(ours, missing_in=[theirs.directory, third]) == {"AA 3"}
    assert titles(ours, missing_in=f"{theirs.directory}|{third.directory}") == {"AA 1", "AA 2", "AA 3"}
    assert titles(ours, where="wikidata<Q10") == {"AA 2", "AA 4"}

    without_items = build("dd", {})
    for one, other in (ours, without_items), (without_items, ours):
        with pytest.raises(UsageError, match=r"dd.index has a value in the column 'wikidata'.*page_props"):
            one.count(missing_in=other)


def test_an_index_says_that_it_has_no_subcategories(wiki, tmp_path, caplog):
    wiki.count(category="A", depth=2)
    (tmp_path / "dump.xml").write_bytes(dump(page("Sun", "[[Category:Stars]]", 0)))
    flat = Index.build(tmp_path / "dump.xml", tmp_path / "index")
    flat.count(category="Stars")
    assert "no subcategories" not in caplog.text
    flat.count(category="Stars", depth=1)
    flat.categories(parent="Stars")
    flat.sql("from subcategories")
    assert caplog.text.count("this index has no subcategories") == 3


def test_an_index_says_that_it_has_no_categories(tmp_path, caplog):
    plain = Index.build(graph_table([("a", "b")]), tmp_path / "index")
    for filters in {"where": "categories=0"}, {"category": "Stars"}:
        with pytest.raises((UsageError, UnknownTitleError), match="the SQL table categorylinks"):
            plain.count(**filters)
    plain.categories()
    plain.sql("from categories")
    plain.sql("from categories join pages on page = title")
    assert caplog.text.count("the SQL table categorylinks") == 3


@pytest.mark.parametrize("mistake", [{"limit": -1}, {"limit": 1.5}, {"params": "Sun"}, {"workers": "2"}])
def test_an_argument_of_the_wrong_kind_is_named(wiki, mistake):
    (name,) = mistake
    with pytest.raises(UsageError, match=f"`{name}=` must be"):
        wiki.sql("from pages", **mistake)
