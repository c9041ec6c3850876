"""Writes the generated wiki as SQL tables, in the schemas and the orders of 2026."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

from benchmarks.english.wiki import (
    CATEGORY_NAMESPACE,
    RUN,
    EnglishWiki,
    TrueCounts,
    bytes_of,
    distinct_pairs,
    joined,
    skewed,
)
from minispark import usable_cores

_OTHER_PAGES, _MISSING_TITLES = 42_500_000, 40_000_000
_TALK_NAMESPACE = 1
# The mean count of links to a page of each kind in a Chunk. With these, the whole wiki has 1.6 billion rows of
# pagelinks, and about 780 M links between articles. The real one has about 710 M.
_LINKS_FROM_ARTICLES = 97, 8, 0.5, 1, 1
_LINKS_FROM_OTHER_PAGES = 26, 2.5, 2, 12, 1
# The mean count of a category's members among the articles, the categories and the other pages. That makes 200 M rows.
_MEMBERS = 26, 3, 51
_ROWS_A_STATEMENT = 20_000
_COLUMNS = {
    "page": "page_id page_namespace page_title page_is_redirect page_is_new page_random page_touched "
    "page_links_updated page_latest page_len page_content_model page_lang",
    "redirect": "rd_from rd_namespace rd_title rd_interwiki rd_fragment",
    "linktarget": "lt_id lt_namespace lt_title",
    "pagelinks": "pl_from pl_from_namespace pl_target_id",
    "categorylinks": "cl_from cl_sortkey cl_timestamp cl_sortkey_prefix cl_type cl_collation_id cl_target_id",
    "page_props": "pp_page pp_propname pp_value pp_sortkey",
}


def write_sql_dump(words, share, directory):
    """Returns the true counts. A title's id in linktarget is the id that its page has, or would have."""
    wiki = EnglishWiki(words, share, _OTHER_PAGES, _MISSING_TITLES)
    counts = TrueCounts(wiki)
    _write_table(wiki, directory, "page", _page_rows)
    _write_table(wiki, directory, "redirect", _redirect_rows)
    _write_table(wiki, directory, "linktarget", _target_rows)
    _write_table(wiki, directory, "pagelinks", partial(_links_from_articles, counts), _links_from_other_pages)
    _write_table(wiki, directory, "categorylinks", partial(_membership_rows, counts))
    write_page_props(wiki, directory)
    return counts.totals()


def write_page_props(wiki, directory):
    _write_table(wiki, directory, "page_props", _property_rows)


def _write_table(wiki, directory, table, *sections):
    """A section is a function from the wiki, a chunk and a random generator to the values of some rows.

    Each chunk's rows are a gzip member of their own, so that all cores can compress.
    """
    columns = ",\n".join(f"  `{column}` varbinary(255)" for column in _COLUMNS[table].split())
    head = f"-- MariaDB dump 10.19\n\nCREATE TABLE `{table}` (\n{columns}\n) ENGINE=InnoDB DEFAULT CHARSET=binary;\n\n"

    def member(section, number):
        values = sections[section](wiki, wiki.chunk(number), np.random.default_rng([len(table), section, number]))
        return igzip.compress(b"".join(_statements(table, values)), compresslevel=2)

    with open(directory / f"{RUN}-{table}.sql.gz", "wb") as file, ThreadPoolExecutor(usable_cores()) as threads:
        file.write(igzip.compress(head.encode()))
        for section in range(len(sections)):
            file.writelines(threads.map(partial(member, section), range(wiki.chunk_count)))
        file.write(igzip.compress(b"\n-- Dump completed on 2026-01-01 12:00:00\n"))


def _statements(table, values):
    for start in range(0, len(values), _ROWS_A_STATEMENT):
        rows = bytes_of(joined("(", values[start : start + _ROWS_A_STATEMENT], "),\n"))
        yield from (f"INSERT INTO `{table}` VALUES\n".encode(), rows[: -len(",\n")], b";\n")


def _namespaces(wiki, numbers):
    is_category = (numbers >= wiki.categories.start) & (numbers < wiki.categories.stop)
    is_other = (numbers >= wiki.others.start) & (numbers < wiki.others.stop)
    return CATEGORY_NAMESPACE * is_category + _TALK_NAMESPACE * is_other


def _quoted_titles(wiki, numbers):
    return joined("'", pc.replace_substring(wiki.titles.take(numbers), " ", "_"), "'")


def _page_rows(wiki, chunk, rng):
    pages = np.concatenate([chunk.articles, chunk.redirects, chunk.categories, chunk.others])
    is_redirect = (wiki.ends[pages] != pages).astype(np.int8)
    chance, touched, revision, length = (rng.integers(0, 10**digits, len(pages)) for digits in (12, 9, 9, 5))
    stamp = joined("'", 20260101000000 + touched, "'")
    names = wiki.ids[pages], ",", _namespaces(wiki, pages), ",", _quoted_titles(wiki, pages), ",", is_redirect
    return joined(*names, ",0,0.", chance, ",", stamp, ",", stamp, ",", revision, ",", length, ",'wikitext',NULL")


def _redirect_rows(wiki, chunk, _):
    return joined(wiki.ids[chunk.redirects], ",0,", _quoted_titles(wiki, wiki.ends[chunk.redirects]), ",'',''")


def _target_rows(wiki, chunk, _):
    targets = np.concatenate(chunk)
    return joined(wiki.ids[targets], ",", _namespaces(wiki, targets), ",", _quoted_titles(wiki, targets))


def _links_from_articles(counts, wiki, chunk, rng):
    sources, targets = _draw_pairs(wiki.articles, chunk, _LINKS_FROM_ARTICLES, rng)
    counts.add_links(sources, targets)
    return _link_rows(wiki, sources, 0, targets)


def _links_from_other_pages(wiki, chunk, rng):
    sources, targets = _draw_pairs(wiki.others, chunk, _LINKS_FROM_OTHER_PAGES, rng)
    return _link_rows(wiki, sources, _TALK_NAMESPACE, targets)


def _link_rows(wiki, sources, namespace, targets):
    target_ids, source_ids = distinct_pairs(wiki.ids[targets], wiki.ids[sources])
    return joined(source_ids, f",{namespace},", target_ids)


def _membership_rows(counts, wiki, chunk, rng):
    kinds = wiki.articles, wiki.categories, wiki.others
    drawn = [_draw_pairs(kind, [chunk.categories], [mean], rng) for kind, mean in zip(kinds, _MEMBERS, strict=True)]
    pages, categories = map(np.concatenate, zip(*drawn, strict=True))
    categories, pages = distinct_pairs(categories, pages)
    counts.add_memberships(pages, categories)
    sort_keys = pc.ascii_upper(wiki.titles.take(pages))
    return joined(wiki.ids[pages], ",'", sort_keys, "','2026-01-01 00:00:00','','page',1,", wiki.ids[categories])


def _draw_pairs(sources, kinds_of_targets, means, rng):
    """Random sources for each target. A few targets have thousands of times the mean, as the real hubs do."""
    targets = []
    for kind, mean in zip(kinds_of_targets, means, strict=True):
        weights = 0.4 * rng.pareto(1.4, len(kind))  # Their mean is 1.
        targets.append(np.repeat(kind, np.minimum(rng.poisson(mean * weights), len(sources) // 3)))
    targets = np.concatenate(targets)
    return skewed(sources, len(targets), 2, rng), targets


def _property_rows(wiki, chunk, _):
    """Each article has a short description too, which no job reads."""
    articles = chunk.articles
    with_items = articles[wiki.have_items(articles)]
    rows = [
        joined(wiki.ids[articles[wiki.are_disambiguation_pages(articles)]], ",'disambiguation','',NULL"),
        joined(wiki.ids[articles], ",'wikibase-shortdesc',", _quoted_titles(wiki, articles), ",NULL"),
        joined(wiki.ids[with_items], ",'wikibase_item','Q", 17 * with_items, "',NULL"),
    ]
    return pa.concat_arrays(rows)
