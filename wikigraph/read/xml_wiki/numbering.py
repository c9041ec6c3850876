"""Reads dumps by the MediaWiki rules, and keeps each link as the number of its target's title.

That happens in waves: some splits are scanned, their titles are numbered, and their text is dropped before the next.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from minispark import RDD
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.dictionary import MOST_SHARDS, TitleDictionary
from wikigraph.native.arrays import Ids, Ints
from wikigraph.read.wikitext.mediawiki.block import NO_FACTS, PageLinks
from wikigraph.read.wikitext.mediawiki.kernels.links import MEMBER, PAGE_TIME
from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.xml.reading import DumpReading
from wikigraph.wiki.conventions import CATEGORY

_NO_NUMBERS = np.empty(0, np.uint32)


@dataclass(frozen=True, slots=True)
class NumberedPages:
    """PageLinks with numbers. A page has the number of its own title, and of its redirect's target or else ABSENT.

    `memberships` are the places of the links that put their page in a category.
    """

    heads: Strings
    facts: Ints
    link_counts: Ints
    memberships: Ids
    labels: Strings | None
    titles: Ids
    redirects: Ids
    targets: Ids

    def names(self) -> Spans:
        """The pages' titles as text, without their marks."""
        return self.heads.spans().select(slice(0, None, 2)).without_first_byte()


@dataclass(frozen=True)
class NumberedDump:
    """`blocks` has `count` pairs `(i, NumberedPages)`, pair i in partition i. The `waves` hold them in the cache.

    `last_edit` is the day of the newest revision, if revisions are dated.
    """

    blocks: RDD
    count: int
    dictionary: TitleDictionary
    waves: list[RDD]
    last_edit: str | None

    def unpersist_blocks(self) -> None:
        for wave in self.waves:
            wave.unpersist()


def number_pages(engine: Engine, reading: DumpReading, settings: Settings) -> NumberedDump:
    dictionary = TitleDictionary(engine, _count_shards(engine, reading.size))
    waves: list[RDD] = []
    count = newest_time = 0
    # Where the shards lie on disk, each wave rewrites them. So waves grow as they do, which keeps the time linear.
    for batches, blocks in reading.waves(lambda: dictionary.size // 2):
        titles = batches.mapValues(partial(_all_titles, settings.marked(CATEGORY, "")[0]))
        numbered = dictionary.add(titles, batches.mapValues(_without_targets), blocks)
        waves.append(engine.cache(numbered.map(partial(_with_numbers, count))))
        newest_time = max([newest_time, *waves[-1].values().map(_newest_time).collect()])
        count += blocks
    return NumberedDump(engine.context.union(waves), count, dictionary, waves, _day_of(newest_time))


def _newest_time(pages: NumberedPages) -> int:
    return int(pages.facts[:, PAGE_TIME].max(initial=0))


def _day_of(time: int) -> str | None:
    """From the digits of YYYYMMDDhhmmss."""
    digits = str(time)
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}" if len(digits) == 14 else None


def _count_shards(engine: Engine, xml_bytes: int | None) -> int:
    """As few as keep the workers busy and fit their memory, since each block sends a request to each."""
    if xml_bytes is None:
        return MOST_SHARDS
    wanted = max(1, min(2 * engine.workers, xml_bytes // engine.block_bytes), xml_bytes // (2 * engine.partition_bytes))
    return min(MOST_SHARDS, 1 << (wanted - 1).bit_length())


def _all_titles(category_mark: int, batches: list[PageLinks]) -> Strings:
    """The heads, and then the targets. To be found, a category's title needs the mark that its page has."""
    nothing = Strings.of([])  # With it the result is always a copy.
    titles = Strings.concatenate([nothing, *(each.heads for each in batches), *(each.targets for each in batches)])
    heads = sum(len(each.heads) for each in batches)
    titles.data[titles.offsets[heads:][_memberships(batches)]] = category_mark
    return titles


def _memberships(batches: list[PageLinks]) -> Ids:
    marks = [each.targets.data[each.targets.offsets[:-1]] for each in batches]
    return np.flatnonzero(np.concatenate([np.empty(0, np.uint8), *marks]) == MEMBER).astype(np.uint32)


def _without_targets(batches: list[PageLinks]) -> NumberedPages:
    labels = [each.labels for each in batches if each.labels is not None]
    return NumberedPages(
        heads=Strings.concatenate([each.heads for each in batches]),
        facts=np.concatenate([NO_FACTS, *(each.facts for each in batches)]),
        link_counts=np.concatenate([np.empty(0, np.int64), *(each.link_counts for each in batches)]),
        memberships=_memberships(batches),
        labels=Strings.concatenate(labels) if labels else None,
        titles=_NO_NUMBERS,
        redirects=_NO_NUMBERS,
        targets=_NO_NUMBERS,
    )


def _with_numbers(first: int, keyed: tuple[int, tuple[NumberedPages, Ids]]) -> tuple[int, NumberedPages]:
    place, (pages, numbers) = keyed
    heads, targets = np.split(numbers, [len(pages.heads)])
    redirects = np.where(np.diff(pages.heads.offsets)[1::2] > 0, heads[1::2], np.uint32(ABSENT))
    return first + place, replace(pages, titles=heads[::2].copy(), redirects=redirects, targets=targets)
