"""Scans whole dumps on the engine, and hands on only the blocks that the audit has vouched for."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.read.xml.audit import Audit, truncation_error
from wikigraph.read.xml.distributed import scan_distributed
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.scan import Closing, ScannedBatch, Scanner, scan_split, without_block
from wikigraph.read.xml.splits import Split, plan_splits, visibly_ends_early
from wikigraph.wiki.tally import DAMAGED, HIDDEN_TEXT, HISTORY, LATER, PAGES, SUPERSEDED

# A record's partition, and its place in that.
Address = tuple[int, int]
Found = tuple[RDD, Address, ScannedBatch]
# The batches of each scan that count, each with its group and its place in the order of all.
Places = dict[RDD, dict[Address, tuple[int, int]]]
# For each worker: enough that all are busy for most of a wave.
_SPLITS_A_WAVE = 8
# If so many pages have one revision each, the rest need not be read to know that the dump has no history.
_PAGES_THAT_SHOW_NO_HISTORY = 20_000

log = logging.getLogger(__name__)


class DumpReading:
    """One pass over some dumps. `counts` adds up those of the blocks handed on so far."""

    def __init__(
        self, engine: Engine, dumps: list[Dump], new_scanner: Callable[[Dump], Scanner], *, allow_truncated: bool
    ) -> None:
        self.counts: Counter[str] = Counter()
        self._engine, self._dumps = engine, dumps
        self._new_scanner = new_scanner
        self._audits = {id(dump): Audit(dump, allow_truncated) for dump in dumps}
        for dump in dumps:
            if not allow_truncated and visibly_ends_early(dump):
                raise truncation_error(dump)

    @property
    def size(self) -> int | None:
        """About the bytes of XML, if that is known."""
        sizes = [dump.source.size and dump.source.size * (5 if dump.source.compression else 1) for dump in self._dumps]
        return None if None in sizes else sum(filter(None, sizes))

    def gaps(self) -> list[str]:
        """Says which files were found to end early."""
        cut = (dump.source.name for dump in self._dumps if self._audits[id(dump)].finished)
        return [f"{os.path.basename(name)} ends early" for name in cut]

    def streamed(self) -> Iterator[Any] | RDD:
        """The blocks in the dumps' order, for an output."""
        return self._engine.stream_or_cache(
            lambda: (batch.block for _, _, batch in self._counted(self._audited(self._dumps, keep=False))),
            lambda: self._kept()[0].values().map(itemgetter(1)),
        )

    def gathered(self, merge: Callable[[list[Any]], Any]) -> RDD:
        """`(i, block)` pairs, pair i in partition i: the same rows, merged into blocks fit for a shuffle."""
        keyed, groups, scans = self._kept()
        blocks = keyed.groupByKey(groups).mapValues(partial(_merge_in_order, merge))
        if not scans:  # The dumps have no page.
            blocks = self._engine.context.parallelize([(0, merge([]))], 1).partitionBy(1)
        self._engine.cache(blocks).count()
        for rdd in scans:
            rdd.unpersist()
        return blocks

    def waves(self, least_bytes: Callable[[], int]) -> Iterator[tuple[RDD, int]]:
        """The rows of some splits at a time, and of at least so many bytes: `(i, list of blocks)` pairs, and their
        count. A wave lasts until the next is asked for."""
        places: Places = {}
        group, size, total, last = -1, 0, 0, None
        for order, (rdd, address, batch) in enumerate(self._counted(self._cached_batches(_SPLITS_A_WAVE))):
            if places and rdd not in places and total >= least_bytes():
                yield from self._wave(places, group + 1)
                places, group, total = {}, -1, 0
            if (rdd, address[0]) != last or size >= self._engine.block_bytes:
                group, size, last = group + 1, 0, (rdd, address[0])
            size, total = size + batch.size, total + batch.size
            places.setdefault(rdd, {})[address] = group, order
        yield from self._wave(places, group + 1) if places else [(self._engine.context.parallelize([(0, [])], 1), 1)]

    def _wave(self, places: Places, groups: int) -> Iterator[tuple[RDD, int]]:
        yield self._keyed(places).mapPartitions(_in_lists), groups
        for rdd in places:
            rdd.unpersist()

    def _keyed(self, places: Places) -> RDD:
        keyed = [rdd.mapPartitionsWithIndex(partial(_key_blocks, chosen)) for rdd, chosen in places.items()]
        return self._engine.context.union(keyed)

    def _kept(self) -> tuple[RDD, int, list[RDD]]:
        """`(group, (order, block))` pairs in order, the number of groups, and the cached scans that hold them."""
        places: Places = {}
        group = size = 0
        for order, (rdd, address, batch) in enumerate(self._counted(self._cached_batches())):
            if size >= self._engine.block_bytes:
                group, size = group + 1, 0
            size += batch.size
            places.setdefault(rdd, {})[address] = group, order
        return self._keyed(places), group + 1, list(places)

    def _counted(self, found: Iterable[Found]) -> Iterator[Found]:
        """The batches, less each page at the edge of a split that one in the next or the last split supersedes."""
        runs = groupby(found, lambda each: (only := each[2].only) and only.timestamp and only[:2])
        for is_dated_page, run in runs:
            for each in self._newest(list(run)) if is_dated_page else run:
                self.counts.update(each[2].counts)
                if self.counts[PAGES] + self.counts[LATER] > _PAGES_THAT_SHOW_NO_HISTORY:
                    self._refuse_a_day_without_history()
                yield each
        self._refuse_a_day_without_history()
        if self.counts[SUPERSEDED]:
            log.info(
                "%s <page> elements hold older revisions of a page, and are not read", f"{self.counts[SUPERSEDED]:,}"
            )
        if self.counts[LATER]:
            log.info("pages that have no revision by that day, and are left out: %s", f"{self.counts[LATER]:,}")
        if self.counts[HIDDEN_TEXT]:
            log.warning(
                "pages whose text of that day is hidden, and that have their last visible text, if any: %s",
                f"{self.counts[HIDDEN_TEXT]:,}",
            )
        if self.counts[DAMAGED]:
            log.warning("damaged pages were left out: %s", f"{self.counts[DAMAGED]:,}")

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

    def _newest(self, run: list[Found]) -> list[Found]:
        """A page with very many links has further batches, which count no page."""
        pages: list[list[Found]] = []
        for each in run:
            if each[2].counts[PAGES]:
                pages.append([])
            pages[-1].append(each)
        newest = max(reversed(pages), key=lambda page: page[0][2].only or ())
        for counts in (page[0][2].counts for page in pages if page is not newest):
            self.counts.update({SUPERSEDED: 1 + counts[SUPERSEDED], HIDDEN_TEXT: counts[HIDDEN_TEXT]})
            self.counts.update({DAMAGED: counts[DAMAGED], LATER: counts[LATER]})
        return newest

    def _cached_batches(self, splits_a_worker: int | None = None) -> Iterator[Found]:
        for distributed, dumps in groupby(self._dumps, lambda dump: bool(dump.source.distributed)):
            if not distributed:
                yield from self._audited(list(dumps), keep=True, splits_a_worker=splits_a_worker)
                continue
            for dump in dumps:
                yield from scan_distributed(self._engine, dump, self._new_scanner, self._audits[id(dump)])

    def _audited(self, dumps: list[Dump], *, keep: bool, splits_a_worker: int | None = None) -> Iterator[Found]:
        engine, audits = self._engine, self._audits
        splits = [split for dump in dumps for split in plan_splits(dump, engine.workers, engine.split_bytes)]
        while splits:
            count = splits_a_worker * engine.workers if splits_a_worker else len(splits)
            planned, splits = splits[:count], splits[count:]
            rdd = engine.read(planned, partial(scan_split, self._new_scanner))
            visible = engine.cache(rdd).map(without_block) if keep else rdd
            records = engine.in_order(visible)
            for partition, split in enumerate(planned):
                audit, opening, place = audits[id(split.dump)], next(records), 1
                if not audit.finished and (rest := audit.correction(split, opening)) is not None:
                    splits = rest + [later for later in planned[partition:] + splits if later.dump is not split.dump]
                    break
                while not isinstance(record := next(records), Closing):
                    if not audit.finished:
                        self._report(split, record)
                        yield rdd, (partition, place), record
                    place += 1
                if not audit.finished:
                    audit.close(opening, record)

    def _report(self, split: Split, batch: ScannedBatch) -> None:
        sizes = [dump.source.size for dump in self._dumps]
        before = next(k for k, dump in enumerate(self._dumps) if dump is split.dump)
        done = sum(filter(None, sizes[:before])) + batch.stored_position
        self._engine.report("reading", done, None if None in sizes else sum(filter(None, sizes)), "B")


def _key_blocks(
    chosen: dict[Address, tuple[int, int]], partition: int, records: Iterable[Any]
) -> Iterator[tuple[int, tuple[int, Any]]]:
    for place, record in enumerate(records):
        if (partition, place) in chosen:
            group, order = chosen[partition, place]
            yield group, (order, record.block)


def _merge_in_order(merge: Callable[[list[Any]], Any], blocks: Iterable[tuple[int, Any]]) -> Any:
    return merge([block for _, block in sorted(blocks, key=itemgetter(0))])


def _in_lists(keyed: Iterable[tuple[int, tuple[int, Any]]]) -> Iterator[tuple[int, list[Any]]]:
    return ((group, [block for _, (_, block) in run]) for group, run in groupby(keyed, itemgetter(0)))
