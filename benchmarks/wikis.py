"""A generated wiki with all that filters ask about: categories, redirects, red links, items, and accents in titles."""

import gzip

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.graphs import make_titles

_PAGES_AT_A_TIME = 200_000
_LINKS_A_PAGE = 4
_CATEGORIES_A_PAGE = 3
_SUBCATEGORIES_EACH = 4
_HIGHEST_ITEM = 130_000_000
# About so many of the English Wikipedia's titles have a letter outside ASCII.
_ACCENTED_SHARE = 0.08


class GeneratedWiki:
    """It has as many redirects as pages, a category for every eight pages, and a missing page for every ten.

    The categories form one tree, whose root is "Group 0". Nineteen pages in twenty have a Wikidata item.
    """

    def __init__(self, words, language, pages):
        self._language = language
        self._pages = pages
        self._categories = pages // 8
        self._rng = np.random.default_rng(pages)
        titles = pc.utf8_capitalize(make_titles(words, 2 * pages + pages // 10, self._rng))
        is_accented = self._rng.random(len(titles)) < _ACCENTED_SHARE
        # First come the pages' titles, then those of the redirects, and last the missing ones.
        self._titles = pc.if_else(is_accented, _joined(titles, " (café)"), titles)

    def write(self, directory):
        directory.mkdir()
        run = f"{self._language}wiki-20260101"
        with gzip.open(directory / f"{run}-pages-articles.xml.gz", "wb", compresslevel=1) as file:
            self._write_xml(file)
        with gzip.open(directory / f"{run}-page_props.sql.gz", "wb", compresslevel=1) as file:
            self._write_items(file)

    def _write_xml(self, file):
        file.write(
            f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{self._language}">\n<siteinfo>'
            f"<dbname>{self._language}wiki</dbname><base>https://{self._language}.wikipedia.org/wiki/Main_Page</base>"
            '<case>first-letter</case><namespaces><namespace key="0" /><namespace key="14">Category</namespace>'
            "</namespaces></siteinfo>\n".encode()
        )
        for numbers in _runs(0, self._pages):
            _write(file, self._articles(numbers))
        for numbers in _runs(self._pages, 2 * self._pages):
            _write(file, self._redirects(numbers))
        for numbers in _runs(1, self._categories):
            parents = _joined("[[Category:Group ", (numbers - 1) // _SUBCATEGORIES_EACH, "]]")
            _write(file, _page(_joined("Category:Group ", numbers), 14, 2 * self._pages + numbers, "", parents))
        file.write(b"</mediawiki>\n")

    def _articles(self, numbers):
        markup = []
        for _ in range(_LINKS_A_PAGE):
            markup += ["[[", self._titles.take(self._skewed(len(self._titles), len(numbers))), "]] "]
        for _ in range(_CATEGORIES_A_PAGE):
            markup += ["[[Category:Group ", self._skewed(self._categories, len(numbers)), "]]"]
        return _page(self._titles.take(numbers), 0, numbers, "", _joined(*markup))

    def _redirects(self, numbers):
        targets = self._titles.take(self._skewed(self._pages, len(numbers)))
        element = _joined('<redirect title="', targets, '" />')
        return _page(self._titles.take(numbers), 0, numbers, element, _joined("#REDIRECT [[", targets, "]]"))

    def _skewed(self, count, size):
        return (count * self._rng.random(size) ** 4).astype(np.int64)

    def _write_items(self, file):
        file.write(
            b"CREATE TABLE `page_props` (\n`pp_page` int,\n`pp_propname` varbinary(60),\n`pp_value` blob,\n"
            b"`pp_sortkey` float\n);\n"
        )
        items = 1 + self._rng.permutation(self._pages) * (_HIGHEST_ITEM // self._pages)
        for numbers in _runs(0, self._pages):
            numbers = numbers[numbers % 20 != 0]
            rows = _joined("(", numbers + 1, ",'wikibase_item','Q", items[numbers], "',NULL)").to_pylist()
            rows += [f"({number + 1},'disambiguation','',NULL)" for number in numbers[::25]]
            file.write(f"INSERT INTO `page_props` VALUES {','.join(rows)};\n".encode())
        file.write(b"-- Dump completed\n")


def _runs(start, stop):
    return (np.arange(first, min(stop, first + _PAGES_AT_A_TIME)) for first in range(start, stop, _PAGES_AT_A_TIME))


def _page(titles, namespace, numbers, redirect, text):
    head = "<page><title>", titles, f"</title><ns>{namespace}</ns><id>", numbers + 1, "</id>"
    return _joined(*head, redirect, "<revision><text>", text, "</text></revision></page>\n")


def _joined(*parts):
    texts = (pa.array(part).cast(pa.string()) if isinstance(part, np.ndarray) else part for part in parts)
    return pc.binary_join_element_wise(*texts, "")


def _write(file, lines):
    file.write("".join(lines.to_pylist()).encode())
