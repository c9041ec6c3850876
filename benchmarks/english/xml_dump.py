"""Writes the generated wiki as the parts of a pages-articles dump, with its page_props."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from benchmarks.english.passages import Passages
from benchmarks.english.sql_dump import write_page_props
from benchmarks.english.wiki import CATEGORY_NAMESPACE, RUN, TOPICS, EnglishWiki, TrueCounts, bytes_of, joined, skewed
from minispark import usable_cores

_PROJECT_PAGES, _MISSING_TITLES = 3_500_000, 20_000_000
_PROJECT_NAMESPACE = 4
_PARTS = 32
# With these, the whole wiki has about 256 M links in 112 GB. The real one has about 230 M in 108 GB.
_PARAGRAPHS_AN_ARTICLE, _PARAGRAPHS_A_PROJECT_PAGE = 9.6, 7
_CATEGORIES_AN_ARTICLE, _PARENTS_A_CATEGORY = 4.5, 2
# The shares of the gaps that name a page of the article's subtopic, of its topic, a redirect, and a missing page.
# The others name any article.
_TARGET_SHARES = np.cumsum([0.35, 0.2, 0.13, 0.05])
# The shares of the gaps that get a title without a link, and that get a link with a label of its own.
_UNLINKED_SHARE, _LABELLED_SHARE = 0.1, 0.3
_MOST_LABELS_A_TARGET = 1000
# The other articles are orphans.
_LINKED_TO_SHARE = 0.98


class _Gaps(NamedTuple):
    """For each text of some pages: the place of its page, its number among the passages', and what follows it."""

    owners: np.ndarray
    texts: np.ndarray
    targets: np.ndarray
    is_linked: np.ndarray
    # The number of the label among its target's, or -1.
    labels: np.ndarray
    is_gap: np.ndarray


def write_xml_dump(words, real_dump, share, directory):
    """Takes its header and its running text from the `real_dump`. Returns the true counts."""
    wiki = EnglishWiki(words, share, _PROJECT_PAGES, _MISSING_TITLES)
    writer = _PartWriter(wiki, words, real_dump, directory)
    parts = np.array_split(range(wiki.chunk_count), min(_PARTS, wiki.chunk_count))
    with ThreadPoolExecutor(usable_cores()) as threads:
        list(threads.map(writer.write, range(1, len(parts) + 1), parts))
    write_page_props(wiki, directory)
    return writer.counts.totals()


def planted_topics(words, share):
    """The articles' titles, and the topic of each."""
    wiki = EnglishWiki(words, share, _PROJECT_PAGES, _MISSING_TITLES)
    return wiki.titles[: len(wiki.articles)], np.arange(len(wiki.articles)) % TOPICS


class _PartWriter:
    def __init__(self, wiki, words, real_dump, directory):
        self.counts = TrueCounts(wiki)
        self._wiki = wiki
        self._directory = directory
        self._header = real_dump[: real_dump.index("  <page>")].encode()
        self._words = pa.array(words, pa.large_string())
        self._passages = Passages.of(real_dump)
        self._texts = pa.array(self._passages.texts, pa.large_string())
        self._is_before_gap = self._passages.are_before_gaps()

    def write(self, part, chunk_numbers):
        wiki = self._wiki
        first_id = wiki.ids[wiki.chunk(chunk_numbers[0]).articles[0]]
        is_last = chunk_numbers[-1] + 1 == wiki.chunk_count
        last_id = wiki.ids.max() if is_last else wiki.ids[wiki.chunk(chunk_numbers[-1] + 1).articles[0]] - 1
        with open(self._directory / f"{RUN}-pages-articles{part}.xml-p{first_id}p{last_id}", "wb") as file:
            file.write(self._header)
            for number in chunk_numbers:
                chunk = wiki.chunk(number)
                rng = np.random.default_rng(number)
                file.write(self._articles(chunk.articles, rng))
                file.write(self._redirects(chunk.redirects))
                file.write(self._categories(chunk.categories, rng))
                file.write(self._project_pages(chunk.others, rng))
            file.write(b"</mediawiki>\n")

    def _articles(self, articles, rng):
        gaps = self._draw_gaps(articles, _PARAGRAPHS_AN_ARTICLE, rng)
        self.counts.add_links(articles[gaps.owners[gaps.is_linked]], gaps.targets[gaps.is_linked])
        texts = joined(self._filled(gaps), self._category_links(articles, _CATEGORIES_AN_ARTICLE, rng))
        return self._pages(articles, 0, "", texts)

    def _redirects(self, redirects):
        targets = self._wiki.titles.take(self._wiki.ends[redirects])
        texts = joined("#REDIRECT [[", targets, "]]\n\n{{Redirect category shell|\n{{R from move}}\n}}")
        return self._pages(redirects, 0, "", texts, joined('    <redirect title="', targets, '" />\n'))

    def _categories(self, categories, rng):
        texts = joined("{{Commons category}}\n", self._category_links(categories, _PARENTS_A_CATEGORY, rng))
        return self._pages(categories, CATEGORY_NAMESPACE, "Category:", texts)

    def _project_pages(self, pages, rng):
        gaps = self._draw_gaps(pages, _PARAGRAPHS_A_PROJECT_PAGE, rng)
        return self._pages(pages, _PROJECT_NAMESPACE, "Wikipedia:", self._filled(gaps))

    def _draw_gaps(self, pages, mean_paragraphs, rng):
        """Each page gets a run of real paragraphs. Most runs are short, and a few are very long."""
        starts = self._passages.starts
        lengths = np.ceil(rng.lognormal(np.log(mean_paragraphs) - 0.5, 1, len(pages))).astype(np.int64)
        firsts = rng.integers(0, len(starts) - 1, len(pages))
        text_counts = starts[np.minimum(firsts + lengths, len(starts) - 1)] - starts[firsts]
        owners = np.repeat(np.arange(len(pages)), text_counts)
        texts = np.arange(len(owners)) + (starts[firsts] - np.cumsum(text_counts) + text_counts)[owners]

        is_gap = self._is_before_gap[texts]
        form = rng.random(len(texts))
        is_linked = is_gap & (form >= _UNLINKED_SHARE)
        any_labels = np.minimum(rng.pareto(2, len(texts)), _MOST_LABELS_A_TARGET).astype(np.int64)
        labels = np.where(is_gap & (form >= 1 - _LABELLED_SHARE), any_labels, -1)
        return _Gaps(owners, texts, self._draw_targets(pages[owners], rng), is_linked, labels, is_gap)

    def _draw_targets(self, sources, rng):
        wiki = self._wiki
        size = len(sources)

        articles, redirects = (kind[: int(_LINKED_TO_SHARE * len(kind))] for kind in (wiki.articles, wiki.redirects))

        def within(groups):
            return sources % groups + groups * skewed(range(len(articles) // groups), size, 3, rng)

        choices = [
            within(wiki.subtopics),
            within(TOPICS),
            skewed(redirects, size, 3, rng),
            skewed(wiki.missing, size, 2, rng),
            skewed(articles, size, 4, rng),
        ]
        return np.choose(np.searchsorted(_TARGET_SHARES, rng.random(size)), choices)

    def _filled(self, gaps):
        """The text of each page. It is picked, five pieces for each gap, from one array of all that it needs."""
        marks = pa.array(["", "[[", "]]"], pa.large_string())
        is_labelled = gaps.labels >= 0
        # Two primes scatter the labels over the words, and each label of a target always gets the same two.
        codes = (gaps.targets[is_labelled] * (_MOST_LABELS_A_TARGET + 1) + gaps.labels[is_labelled]) * 7919
        first_words, second_words = (self._words.take(each % len(self._words)) for each in divmod(codes, 30011))
        labels = joined("|", first_words, " ", second_words)
        titles = self._wiki.titles.take(gaps.targets[gaps.is_gap])
        pool = pa.concat_arrays([marks, labels, titles, self._texts])

        picks = np.zeros((len(gaps.texts), 5), np.int64)
        picks[:, 0] = len(pool) - len(self._texts) + gaps.texts
        picks[gaps.is_linked, 1] = 1
        picks[gaps.is_gap, 2] = len(marks) + len(labels) + np.arange(len(titles))
        picks[is_labelled, 3] = len(marks) + np.arange(len(labels))
        picks[gaps.is_linked, 4] = 2
        return _joined_in_runs(pool.take(picks.ravel()), picks.shape[1] * np.bincount(gaps.owners))

    def _category_links(self, pages, mean_count, rng):
        counts = rng.poisson(mean_count, len(pages))
        categories = skewed(self._wiki.categories, counts.sum(), 3, rng)
        self.counts.add_memberships(np.repeat(pages, counts), categories)
        return _joined_in_runs(joined("[[Category:", self._wiki.titles.take(categories), "]]\n"), counts)

    def _pages(self, numbers, namespace, prefix, texts, redirects=""):
        ids = self._wiki.ids[numbers]
        head = (
            "  <page>\n    <title>" + prefix,
            self._wiki.titles.take(numbers),
            f"</title>\n    <ns>{namespace}</ns>\n",
        )
        return bytes_of(joined(*head, "    <id>", ids, "</id>\n", redirects, _BEFORE_TEXT, texts, _AFTER_TEXT))


def _joined_in_runs(strings, run_lengths):
    """One string for each run of strings. Only the offsets change."""
    _, offsets, text = strings.buffers()
    run_offsets = np.frombuffer(offsets, np.int64)[np.append(0, np.cumsum(run_lengths))]
    return pa.Array.from_buffers(pa.large_string(), len(run_lengths), [None, pa.py_buffer(run_offsets), text])


_BEFORE_TEXT = """\
    <revision>
      <id>1300000001</id>
      <parentid>1300000000</parentid>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <contributor>
        <ip>192.0.2.1</ip>
      </contributor>
      <comment>/* References */ Mend a citation, and add a category</comment>
      <origin>1300000001</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">"""
_AFTER_TEXT = """</text>
      <sha1>0000000000000000000000000000000</sha1>
    </revision>
  </page>
"""
