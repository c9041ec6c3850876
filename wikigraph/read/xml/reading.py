"""Reads whole dumps on the engine, and gives the blocks of rows that a scanner makes of their pages."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import cast

from minispark import RDD
from wikigraph.columns.blocks import Block
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.read.xml.audit import truncation_error
from wikigraph.read.xml.audited_scan import AuditedScan
from wikigraph.read.xml.groups import BatchGroups
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.scan import LocatedBatch, NewScanner
from wikigraph.read.xml.splits import visibly_ends_early
from wikigraph.wiki.tally import DAMAGED, ENDS_EARLY, HIDDEN_TEXT, HISTORY, LATER, PAGES, SUPERSEDED

# The splits for each worker in a wave: enough that all workers are busy for most of it.
_SPLITS_A_WAVE = 4
# If so many pages have one revision each, the rest need not be read to know that the dump has no history.
_PAGES_THAT_SHOW_NO_HISTORY = 20_000
_USUAL_COMPRESSION_RATIO = 5

log = logging.getLogger(__name__)


class DumpReading:
    """One pass over some dumps. Get the rows by one of `streamed`, `gathered` and `waves`.

    `counts` has the counts of pages and links in the blocks that have been read so far.
    """

    def __init__(self, engine: Engine, dumps: list[Dump], new_scanner: NewScanner, *, allow_truncated: bool) -> None:
        if not allow_truncated:
            _refuse_visibly_truncated(dumps)
        self.counts: Counter[str] = Counter()
        self._engine = engine
        self._dumps = dumps
        self._scan = AuditedScan(engine, dumps, new_scanner, allow_truncated=allow_truncated)

    @property
    def size(self) -> int | None:
        """About the bytes of XML, or None if the size of a file is unknown."""
        total = 0
        for dump in self._dumps:
            if dump.source.size is None:
                return None
            ratio = _USUAL_COMPRESSION_RATIO if dump.source.compression else 1
            total += ratio * dump.source.size
        return total

    def gaps(self) -> list[str]:
        """A sentence for each file that was found to end early."""
        return [f"{os.path.basename(dump.source.name)} {ENDS_EARLY}" for dump in self._scan.truncated_dumps()]

    def streamed(self) -> Iterator[Block] | RDD:
        """The blocks in the dumps' order, in the form in which the engine writes them to an output."""
        return self._engine.stream_or_cache(self._blocks_on_driver, self._blocks_in_cache)

    def gathered(self, merge: Callable[[list[Block]], Block]) -> RDD:
        """Cached `(i, block)` pairs, pair i in partition i. `merge` joins small blocks into one fit for a shuffle."""
        groups = self._read_all_into_cache()
        if groups.count:
            blocks = groups.merged(merge)
        else:  # The dumps have no page.
            blocks = self._engine.context.parallelize([(0, merge([]))], 1).partitionBy(1)
        self._engine.cache(blocks).count()
        groups.unpersist_scans()
        return blocks

    def waves(self, least_bytes: Callable[[], int]) -> Iterator[tuple[RDD, int]]:
        """The rows in waves, for a caller that cannot afford to hold them all.

        A wave has the rows of some splits. It is an RDD of `(i, list of blocks)` pairs, and comes with the number of
        those pairs. Each wave but the last has at least `least_bytes()`. It is freed when the next is asked for.
        """
        wave = BatchGroups(self._engine, keeps_partitions=True)
        for located in self._counted(self._scan.cached_batches(_SPLITS_A_WAVE * self._engine.workers)):
            # A scan is freed as a whole, so a wave can end only where the next scan begins.
            if wave.count and not wave.draws_on(located.rdd) and wave.size >= least_bytes():
                yield wave.lists(), wave.count
                wave.unpersist_scans()
                wave = BatchGroups(self._engine, keeps_partitions=True)
            wave.add(located)
        if wave.count:
            yield wave.lists(), wave.count
            wave.unpersist_scans()
        else:  # The dumps have no page.
            yield self._engine.context.parallelize([(0, [])], 1), 1

    def _blocks_on_driver(self) -> Iterator[Block]:
        for located in self._counted(self._scan.streamed_batches()):
            yield cast(Block, located.batch.block)

    def _blocks_in_cache(self) -> RDD:
        return self._read_all_into_cache().blocks()

    def _read_all_into_cache(self) -> BatchGroups:
        groups = BatchGroups(self._engine, keeps_partitions=False)
        for located in self._counted(self._scan.cached_batches()):
            groups.add(located)
        return groups

    def _counted(self, batches: Iterable[LocatedBatch]) -> Iterator[LocatedBatch]:
        """Hand on the batches that are not superseded, and add up their counts."""
        for located in self._without_superseded(batches):
            self.counts.update(located.batch.counts)
            if self.counts[PAGES] + self.counts[LATER] > _PAGES_THAT_SHOW_NO_HISTORY:
                self._refuse_a_day_without_history()
            yield located
        self._refuse_a_day_without_history()
        _log_pages_left_out(self.counts)

    def _without_superseded(self, batches: Iterable[LocatedBatch]) -> Iterator[LocatedBatch]:
        """Where neighbouring splits each have a revision of one page at their edge, keep only the newest."""
        for page, run in groupby(batches, key=_dated_edge_page):
            if page is None:
                yield from run
            else:
                yield from self._newest_revision(run)

    def _newest_revision(self, run: Iterable[LocatedBatch]) -> list[LocatedBatch]:
        """Of the batches of one page's revisions, those of the newest. Of two with one time, the later wins."""
        revisions: list[list[LocatedBatch]] = []
        for located in run:
            # A revision with very many links has several batches, and only the first of them counts the page.
            if located.batch.counts[PAGES]:
                revisions.append([])
            revisions[-1].append(located)
        newest = max(reversed(revisions), key=_timestamp_of)
        for revision in revisions:
            if revision is not newest:
                self._count_superseded(revision[0].batch.counts)
        return newest

    def _count_superseded(self, counts: Counter[str]) -> None:
        """A superseded batch loses its page and its links. What it counts of other pages still holds."""
        self.counts[SUPERSEDED] += 1
        for key in (SUPERSEDED, HIDDEN_TEXT, DAMAGED, LATER):
            self.counts[key] += counts[key]

    def _refuse_a_day_without_history(self) -> None:
        first = self._dumps[0]
        has_history = self.counts[HISTORY] or self.counts[SUPERSEDED]
        # One part of a history can have only pages that were never edited.
        is_named_a_history = "pages-meta-history" in os.path.basename(first.source.name)
        if first.as_of and not has_history and not is_named_a_history:
            raise InputError(
                f"{first.source.name} has one revision of each page, so it cannot tell how the wiki was on another "
                "day. `as_of=` needs a dump with history, such as pages-meta-history."
            )


def _refuse_visibly_truncated(dumps: list[Dump]) -> None:
    """Fail at once, and not after a long scan, where the end of a file shows that it is not whole."""
    for dump in dumps:
        if visibly_ends_early(dump):
            raise truncation_error(dump)


def _dated_edge_page(located: LocatedBatch) -> tuple[str, str | None] | None:
    """The title and namespace of a batch's page, if the batch is at the edge of a split and the page has a date."""
    page = located.batch.edge_page
    if page is None or not page.timestamp:
        return None
    return page.title, page.namespace


def _timestamp_of(revision: list[LocatedBatch]) -> str:
    page = revision[0].batch.edge_page
    assert page is not None
    return page.timestamp


def _log_pages_left_out(counts: Counter[str]) -> None:
    if counts[SUPERSEDED]:
        log.info("%s <page> elements hold older revisions of a page, and are not read", f"{counts[SUPERSEDED]:,}")
    if counts[LATER]:
        log.info("pages that have no revision by that day, and are left out: %s", f"{counts[LATER]:,}")
    if counts[HIDDEN_TEXT]:
        log.warning(
            "pages whose text of that day is hidden, and that have their last visible text, if any: %s",
            f"{counts[HIDDEN_TEXT]:,}",
        )
    if counts[DAMAGED]:
        log.warning("damaged pages were left out: %s", f"{counts[DAMAGED]:,}")
