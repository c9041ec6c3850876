"""Reads dumps by the MediaWiki rules, and keeps each link as the number of its target's title.

That happens in *waves*: some splits are scanned, their titles are numbered, and their text is dropped before the next.
`wikitext.mediawiki.block` explains the *heads* of pages and the *marks* before titles.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from minispark import RDD
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.dictionary import MOST_SHARDS, TitleDictionary
from wikigraph.graph.partitions import power_of_two_from
from wikigraph.native.arrays import Flags, Ids, Ints
from wikigraph.read.wikitext.mediawiki.block import NO_FACTS, PageLinks, TemplateUses
from wikigraph.read.wikitext.mediawiki.kernels.links import MEMBER, PAGE_TIME, WANTED
from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.xml.reading import DumpReading
from wikigraph.wiki.conventions import CATEGORY

_NO_NUMBERS = np.empty(0, np.uint32)
# Where the pages' titles are among the heads of a block, and where their redirects' targets are.
_TITLES = slice(0, None, 2)
_REDIRECT_TARGETS = slice(1, None, 2)


@dataclass(frozen=True, slots=True)
class NumberedPages:
    """PageLinks in which the dictionary's numbers have taken the place of the links' targets."""

    heads: Strings
    facts: Ints
    link_counts: Ints
    # The places, among all links, of those that put their page in a category.
    memberships: Ids
    labels: Strings | None
    # Those of each batch of pages in turn, if templates are read.
    templates: list[TemplateUses]
    # For each page: the number of its title, and that of its redirect's target or else ABSENT.
    titles: Ids
    redirects: Ids
    # For each link: the number of its target.
    targets: Ids

    def names(self) -> Spans:
        """The pages' titles as text, without their marks."""
        return self.heads.spans().select(_TITLES).without_first_byte()

    def redirect_names(self, chosen: Flags) -> Spans:
        """The targets of the chosen pages, which must all be redirects, as text without their marks."""
        return self.heads.spans().select(_REDIRECT_TARGETS).select(chosen).without_first_byte()

    def are_wanted(self) -> Flags:
        """Whether each page has a title, in a namespace that was asked for."""
        marked = self.heads.spans().select(_TITLES)
        has_title = marked.ends - marked.starts > 1
        return has_title & (marked.first_bytes() == WANTED)

    def pages_of_memberships(self) -> Ints:
        """The place of the page that each membership is on."""
        return np.searchsorted(self.link_counts.cumsum(), self.memberships, "right")


@dataclass(frozen=True)
class NumberedDump:
    # `(i, NumberedPages)` pairs, pair i in partition i. The `waves` hold them in the cache.
    blocks: RDD
    block_count: int
    waves: list[RDD]
    dictionary: TitleDictionary
    # The day of the newest revision, if revisions are dated.
    last_edit: str | None

    def unpersist_blocks(self) -> None:
        for wave in self.waves:
            wave.unpersist()


def number_pages(engine: Engine, reading: DumpReading, settings: Settings) -> NumberedDump:
    dictionary = TitleDictionary(engine, _count_shards(engine, reading.size))
    category_mark = settings.marked(CATEGORY, "")[0]
    waves: list[RDD] = []
    block_count = 0
    newest_time = 0
    # Where the shards lie on disk, each wave rewrites them. So waves grow as they do, which keeps the time linear.
    for batches, blocks_in_wave in reading.waves(least_bytes=lambda: dictionary.size // 2):
        titles = batches.mapValues(partial(_all_titles, category_mark))
        numbered = dictionary.add(titles, batches.mapValues(_without_targets), blocks_in_wave)
        wave = engine.cache(numbered.map(partial(_with_numbers, block_count)))
        # This also computes the wave, which must happen before the next is scanned.
        times = wave.values().map(_newest_time).collect()
        newest_time = max(newest_time, *times)
        waves.append(wave)
        block_count += blocks_in_wave
    return NumberedDump(engine.context.union(waves), block_count, waves, dictionary, _day_of(newest_time))


def _count_shards(engine: Engine, xml_bytes: int | None) -> int:
    """As few as keep the workers busy and fit their memory, since each block sends a request to each shard."""
    if xml_bytes is None:
        return MOST_SHARDS
    for_workers = min(2 * engine.workers, xml_bytes // engine.block_bytes)
    for_memory = xml_bytes // (2 * engine.partition_bytes)
    wanted = max(1, for_workers, for_memory)
    return min(MOST_SHARDS, power_of_two_from(wanted))


def _all_titles(category_mark: int, batches: list[PageLinks]) -> Strings:
    """The heads of all pages, and then the targets of all links."""
    heads = [batch.heads for batch in batches]
    targets = [batch.targets for batch in batches]
    nothing = Strings.of([])  # With it the result is always a copy, which may be changed.
    titles = Strings.concatenate([nothing, *heads, *targets])
    # A membership has a mark of its own. To get the number of its category's page, it needs the mark of that page.
    target_starts = titles.offsets[sum(map(len, heads)) :]
    titles.data[target_starts[_memberships(batches)]] = category_mark
    return titles


def _memberships(batches: list[PageLinks]) -> Ids:
    marks = [batch.targets.data.take(batch.targets.offsets[:-1]) for batch in batches]
    all_marks = concatenated(marks, np.uint8)
    return np.flatnonzero(all_marks == MEMBER).astype(np.uint32)


def _without_targets(batches: list[PageLinks]) -> NumberedPages:
    """The batches as one block, which has yet to get its numbers."""
    labels = [batch.labels for batch in batches if batch.labels is not None]
    return NumberedPages(
        heads=Strings.concatenate([batch.heads for batch in batches]),
        facts=np.concatenate([NO_FACTS, *(batch.facts for batch in batches)]),
        link_counts=concatenated((batch.link_counts for batch in batches), np.int64),
        memberships=_memberships(batches),
        labels=Strings.concatenate(labels) if labels else None,
        templates=[batch.templates for batch in batches if batch.templates is not None],
        titles=_NO_NUMBERS,
        redirects=_NO_NUMBERS,
        targets=_NO_NUMBERS,
    )


def _with_numbers(blocks_before: int, keyed: tuple[int, tuple[NumberedPages, Ids]]) -> tuple[int, NumberedPages]:
    """The numbers are those of `_all_titles`."""
    place_in_wave, (pages, numbers) = keyed
    heads, targets = np.split(numbers, [len(pages.heads)])
    is_redirect = np.diff(pages.heads.offsets)[_REDIRECT_TARGETS] > 0
    redirects = np.where(is_redirect, heads[_REDIRECT_TARGETS], np.uint32(ABSENT))
    numbered = replace(pages, titles=heads[_TITLES].copy(), redirects=redirects, targets=targets)
    return blocks_before + place_in_wave, numbered


def _newest_time(pages: NumberedPages) -> int:
    return int(pages.facts[:, PAGE_TIME].max(initial=0))


def _day_of(time: int) -> str | None:
    """The time has the digits of YYYYMMDDhhmmss."""
    digits = str(time)
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}" if len(digits) == 14 else None
