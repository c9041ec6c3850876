"""The filters on real wikis, against DuckDB's own recursive SQL."""

import random

import pytest

from wikigraph import Index

WIKIS = ["wikis/kwwiki-2022.xml.bz2", "wikis/vepwiki-2022.xml.bz2", "dumps/enwiki-2006-100mb.xml.bz2"]
BELOW = """
    with recursive below(category, depth) as (
        select unnest($names), 0
        union
        select subcategories.category, depth + 1
        from subcategories join below on parent = below.category
        where depth < $depth
    )
"""
IN_CATEGORY = BELOW + "select page from categories join below using (category)"
LINKING_TO = "select source from (from links union all from red_links) where list_contains($names, target)"
LINKED_FROM = "select target from links where list_contains($names, source)"
# These are the same in DuckDB and in a filter.
CONDITIONS = ["bytes<2000", "links_in>=3", "rank>1.5", "red_links!=0", "title<'M'", "page_id<=5000"]


class RealWiki:
    def __init__(self, index):
        self.index = index
        self.database = index.to_duckdb()
        self.rng = random.Random(1)

    def values(self, query, **parameters):
        return {value for (value,) in self.database.execute(query, parameters).fetchall()}

    def any_filter(self, depth):
        """A filter's name and value, and the pages that SQL finds for it."""
        name = self.rng.choice(["category", "category", "links_to", "links_from", "where"])
        if name == "where":
            conditions = self.rng.sample(CONDITIONS, self.rng.randint(1, 2))
            return name, conditions, self.values(f"select title from pages where {' or '.join(conditions)}")
        if name == "category":
            names = self._some(self.index.categories().sort_by([("subcategories", "descending")])["name"])
            return name, names, self.values(IN_CATEGORY, names=names, depth=depth)
        names = self._some(self.index.pages["title"])
        if name == "links_to":
            names += self._some(self.index.wanted()["title"])
        return name, names, self.values(LINKING_TO if name == "links_to" else LINKED_FROM, names=names)

    def _some(self, column):
        return self.rng.sample(column[:40].to_pylist(), self.rng.randint(1, 2))


@pytest.fixture(scope="module", params=WIKIS)
def wiki(request, shared, tmp_path_factory):
    return RealWiki(Index.build(shared / "data" / request.param, tmp_path_factory.mktemp("real") / "index"))


@pytest.mark.slow
def test_pairs_of_filters(wiki):
    everything = wiki.values("select title from pages")
    sizes = []
    for depth in 5 * [0, 1, 2, 4, 30]:
        expected, filters = everything, {}
        for is_negated in False, wiki.rng.random() < 0.5:
            name, alternatives, kept = wiki.any_filter(depth)
            expected = expected - kept if is_negated else expected & kept
            filters.setdefault(f"not_{name}" if is_negated else name, []).append("|".join(alternatives))
            if name == "category":
                filters["depth"] = depth
        assert set(wiki.index.select(**filters)["title"].to_pylist()) == expected, filters
        sizes.append(len(expected))
    assert sum(0 < size < len(everything) for size in sizes) > 10


def test_the_list_of_categories(wiki):
    counted = wiki.database.execute("select category, count(*) from categories group by category").fetchall()
    listed = wiki.index.categories().to_pydict()
    assert {name: pages for name, pages in zip(listed["name"], listed["pages"], strict=True) if pages} == dict(counted)
    assert listed["pages"] == sorted(listed["pages"], reverse=True)
    for parent in listed["name"][:10]:
        expected = wiki.values(BELOW + "select category from below where depth > 0", names=[parent], depth=3)
        assert set(wiki.index.categories(parent=parent, depth=2)["name"].to_pylist()) == expected
