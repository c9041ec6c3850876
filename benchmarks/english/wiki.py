"""The pages of the generated wiki. Each has a *number*, and the numbers of one kind of page are a range."""

import threading
from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.graphs import make_titles

RUN = "enwiki-20260101"
CATEGORY_NAMESPACE = 14
_ARTICLES, _REDIRECTS, _CATEGORIES = 7_200_000, 12_000_000, 2_500_000
_ARTICLES_A_CHUNK = 2000
TOPICS = 40
_ARTICLES_A_SUBTOPIC = 2000
_ACCENTED_SHARE = 0.08
# One article in so many is a disambiguation page, and one in so many has no Wikidata item.
_ONE_DISAMBIGUATION_IN = 20
_ONE_WITHOUT_ITEM_IN = 50


class Chunk(NamedTuple):
    """The numbers of some pages of each kind. A redirect is in the chunk of the article that it leads to."""

    articles: np.ndarray
    redirects: np.ndarray
    categories: np.ndarray
    others: np.ndarray
    missing: np.ndarray


class EnglishWiki:
    """At the `share` 1, it has so many `other_pages` in further namespaces, and so many `missing_titles`.

    Article n is in the subtopic `n % subtopics`, and in the topic `n % TOPICS`.
    """

    def __init__(self, words, share, other_pages, missing_titles):
        sizes = [int(share * size) for size in (_ARTICLES, _REDIRECTS, _CATEGORIES, other_pages, missing_titles)]
        self._kinds = [range(start, stop) for start, stop in pairwise([0, *accumulate(sizes)])]
        self.articles, self.redirects, self.categories, self.others, self.missing = self._kinds
        self.subtopics = TOPICS * max(1, len(self.articles) // (TOPICS * _ARTICLES_A_SUBTOPIC))
        self.chunk_count = len(self.articles) // _ARTICLES_A_CHUNK + 1

        rng = np.random.default_rng(1)
        self.titles = _titles(words, self.missing.stop, rng)
        # Where a link to each number ends: at an article, or else at that number itself.
        self.ends = np.arange(self.missing.stop)
        self.ends[len(self.articles) : self.redirects.stop] = np.sort(
            rng.integers(0, len(self.articles), len(self.redirects))
        )
        # Ids ascend from chunk to chunk, and leave gaps as deleted pages do.
        in_dump_order = np.concatenate([kind for number in range(self.chunk_count) for kind in self.chunk(number)])
        self.ids = np.empty_like(in_dump_order)
        self.ids[in_dump_order] = 1 + np.arange(len(in_dump_order)) * 5 // 4

    def chunk(self, number):
        def part_of(kind):
            first, stop = (kind.start + len(kind) * edge // self.chunk_count for edge in (number, number + 1))
            return np.arange(first, stop)

        articles = part_of(self.articles)
        ends_of_redirects = self.ends[self.redirects.start : self.redirects.stop]
        bounds = self.redirects.start + np.searchsorted(ends_of_redirects, [articles[0], articles[-1] + 1])
        return Chunk(articles, np.arange(*bounds), *map(part_of, self._kinds[2:]))

    def are_disambiguation_pages(self, articles):
        return articles // TOPICS % _ONE_DISAMBIGUATION_IN == _ONE_DISAMBIGUATION_IN - 1

    def have_items(self, articles):
        return articles % _ONE_WITHOUT_ITEM_IN > 0


class TrueCounts:
    """What an index of the wiki must have, by the generator's own numbers. Several threads may add to it."""

    def __init__(self, wiki):
        self._wiki = wiki
        self._sums = Counter()
        self._lock = threading.Lock()
        self._is_linked_to = np.zeros(wiki.missing.stop, np.bool_)
        self._has_links = np.zeros(len(wiki.articles), np.bool_)

    def add_links(self, articles, targets):
        """Links from articles. All repeats of a link, also those through redirects, must come in one call."""
        ends = self._wiki.ends[targets]
        is_link = (ends < len(self._wiki.articles)) & (ends != articles)
        is_red = ends >= self._wiki.missing.start
        self._has_links[articles[is_link]] = True
        self._is_linked_to[ends[is_link | is_red]] = True
        self._add("links", articles[is_link], ends[is_link])
        self._add("red_links", articles[is_red], ends[is_red])

    def add_memberships(self, pages, categories):
        is_article = pages < len(self._wiki.articles)
        is_category = (pages >= self._wiki.categories.start) & (pages < self._wiki.categories.stop)
        self._add("members", pages[is_article], categories[is_article])
        self._add("subcategories", pages[is_category], categories[is_category])

    def totals(self):
        wiki = self._wiki
        articles = np.arange(len(wiki.articles))
        counts = {
            "pages": len(articles),
            "redirects": len(wiki.redirects),
            "categories": len(wiki.categories),
            "wanted": self._is_linked_to[wiki.missing.start :].sum(),
            "orphans": (~self._is_linked_to[: len(articles)]).sum(),
            "dead_ends": (~self._has_links).sum(),
            "disambiguation_pages": wiki.are_disambiguation_pages(articles).sum(),
            "items": wiki.have_items(articles).sum(),
        }
        return {name: int(count) for name, count in (counts | self._sums).items()}

    def _add(self, name, sources, targets):
        count = len(distinct_pairs(sources, targets)[0])
        with self._lock:
            self._sums[name] += count


def distinct_pairs(firsts, seconds):
    """Each pair once, in ascending order, as two arrays."""
    pairs = np.sort(firsts << 32 | seconds)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs >> 32, pairs & 0xFFFFFFFF


def skewed(kind, size, power, rng):
    """So many numbers of a range. The higher the `power`, the more often its first ones come."""
    return kind.start + (len(kind) * rng.random(size) ** power).astype(np.int64)


def joined(*parts):
    """Row by row, the text of Arrow's strings, NumPy's numbers and constant strings, end to end."""
    texts = (pa.array(part).cast(pa.large_string()) if isinstance(part, np.ndarray) else part for part in parts)
    large = (pa.scalar(text, pa.large_string()) if isinstance(text, str) else text for text in (*texts, ""))
    return pc.binary_join_element_wise(*large)


def bytes_of(strings):
    """All the text of an array that was never sliced."""
    _, offsets, text = strings.buffers()
    return text[: np.frombuffer(offsets, np.int64)[len(strings)]] if len(strings) else b""


def _titles(words, count, rng):
    """Distinct titles. As in the real wiki, nearly every word of the running text is a title too."""
    phrases = make_titles(words, count, rng, pa.large_string())
    phrases = pc.if_else(rng.random(count) < _ACCENTED_SHARE, joined(phrases, " (café)"), phrases)
    single_words = pa.array(words[: count // 10], pa.large_string())
    places = np.arange(count)
    places[rng.choice(count, len(single_words), replace=False)] = count + np.arange(len(single_words))
    return pc.utf8_capitalize(pa.concat_arrays([phrases, single_words]).take(places))
