"""Filters, `lookup` and `sql` on indexes of 9 M pages, beside DuckDB on its own."""

import csv
from itertools import combinations
from urllib.parse import quote

import numpy as np

import wikigraph
from benchmarks.answers import digest
from benchmarks.commands import job, peer
from benchmarks.measure import Case, Contender

KEYS = 100_000
# Only by applying the filters to all pages can a program know the last rows.
_LAST_ROWS = "--reverse", "--limit", 20, "--columns", "title", "-o", "{out}"


def filters(inputs):
    """Every pair of the kinds of filter, each with a value that makes it work hard."""
    index = inputs["9m-pages-index"]
    wiki = wikigraph.Index(index)
    hub = wiki.select(sort="links_in", limit=1)["title"][0].as_py()
    listing = inputs.directory / "listed.txt"
    listing.write_text("\n".join(_some_titles(wiki)), "utf-8")
    kinds = {
        "match": ["--match", "e"],
        "not-match": ["--not-match", "cafe|river"],
        "category, all levels": ["--category", "Group 0", "--depth", 20],
        "not-links-to a hub": ["--not-links-to", hub],
        "where, a number": ["--where", "bytes>150"],
        "where, a text": ["--where", "title>B"],
        "missing-in": ["--missing-in", inputs["3m-pages-index"]],
        "not-in, 100,000 titles": ["--not-in", listing],
    }
    contenders = [
        Contender(f"{first} + {second}", job("pages", index, *kinds[first], *kinds[second], *_LAST_ROWS))
        for first, second in combinations(kinds, 2)
    ]
    ours = job("pages", index, *kinds["not-match"], *kinds["where, a number"], *_LAST_ROWS)
    query = (
        "select title from pages where not regexp_matches(strip_accents(lower(title)), 'cafe|river') and bytes > 150 "
        "order by rank, title desc limit 20"
    )
    theirs = peer("query_duckdb", index / "pages.arrow", query, "{out}")
    rows = {"rows": digest}
    return Case([Contender("the pair that DuckDB runs", ours, rows), Contender("DuckDB", theirs, rows), *contenders])


def lookup(inputs):
    """DuckDB gets only clean titles, since its join neither normalises them nor follows redirects."""
    index = inputs["9m-pages-index"]
    titles = _some_titles(wikigraph.Index(index))
    clean = _write_keys(inputs.directory / "clean-keys.csv", titles)
    typed = _write_keys(inputs.directory / "typed-keys.csv", map(_as_typed, titles, range(KEYS)))
    table = f"read_csv('{clean}', types = ['text', 'int'])"
    query = f"select key, title, rank, place from {table} left join pages on key = title order by line"

    def ours(keys, *flags):
        return job("lookup", index, keys, "-o", "{out}", *flags)

    found = {"pages found": _column("page")}
    return Case(
        [
            Contender("lookup, clean titles", ours(clean), found),
            Contender("lookup, URLs, other spellings and unknown titles", ours(typed)),
            Contender("lookup --loose, the same", ours(typed, "--loose")),
            Contender(
                "DuckDB, clean titles",
                peer("query_duckdb", index / "pages.arrow", query, "{out}"),
                {"pages found": _column("title")},
            ),
        ]
    )


def query(inputs):
    """DuckDB on its own reads the links from their text file, in which some come twice."""
    index, links = inputs["93m-index"], inputs["93m.tsv"]
    join = "select count(*) as links from links join pages on target = title"
    both_ends = (
        "select count(*) from links join pages s on source = s.title join pages t on target = t.title "
        "where s.rank > t.rank"
    )
    text = f"read_csv('{links}', sep = '\t', quote = '', header = false, names = ['source', 'target'])"
    theirs = peer("query_duckdb", index / "pages.arrow", join.replace("from links", f"from {text}"), "{out}")

    def ours(query):
        return job("sql", index, query, "-o", "{out}")

    return Case(
        [
            Contender("links joined with all pages", ours(join), {"count": lambda out: _column("links")(out)[0]}),
            Contender("joined with the pages of a rank over 1", ours(f"{join} where rank > 1")),
            Contender("joined at both ends", ours(both_ends)),
            Contender("DuckDB on the text of the links, joined with all pages", theirs),
        ],
        {"count": lambda: str(wikigraph.Index(index).manifest["totals"]["links"])},
    )


def _some_titles(wiki):
    rows = np.random.default_rng(1).choice(len(wiki), KEYS, replace=False)
    return wiki.pages["title"].take(rows).to_pylist()


def _as_typed(title, number):
    """In turn: as it is, as a URL, with a small first letter and underscores, in capitals, and naming nothing."""
    url = "https://en.wikipedia.org/wiki/" + quote(title.replace(" ", "_"))
    spellings = title, url, title.lower().replace(" ", "_"), title.upper(), f"{title}, no such page"
    return spellings[number % len(spellings)]


def _write_keys(path, keys):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(["key", "line"])
        writer.writerows((key, line) for line, key in enumerate(keys))
    return path


def _column(name):
    def read(path):
        with open(path, encoding="utf-8", newline="") as file:
            return [row[name] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]

    return read
