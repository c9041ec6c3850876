"""Scans whole dumps on the engine, and hands on only the blocks that the audit has vouched for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

from minispark import RDD
from wikigraph.dump.audit import Audit, truncation_error
from wikigraph.dump.header import Dump
from wikigraph.dump.scan import Batch, Closing, Record, Scanner, scan_split
from wikigraph.dump.splits import Split, plan_splits, visibly_ends_early
from wikigraph.runner import Runner

# A record's partition, and its place in that.
Address = tuple[int, int]


class DumpReading:
    """One pass over some dumps. `counts` adds up those of the blocks handed on so far."""

    def __init__(
        self, runner: Runner, dumps: list[Dump], new_scanner: Callable[[Dump], Scanner], allow_truncated: bool
    ) -> None:
        self.counts: Counter[str] = Counter()
        self._runner, self._dumps, self._allow_truncated = runner, dumps, allow_truncated
        self._scan = partial(scan_split, new_scanner)
        for dump in dumps:
            if not allow_truncated and visibly_ends_early(dump):
                raise truncation_error(dump)

    def streamed(self) -> Iterator[Any]:
        """The blocks in the dumps' order, none of them kept."""
        return (batch.block for _, _, batch in self._audited(keep=False))

    def gathered(self, merge: Callable[[list[Any]], Any]) -> RDD:
        """`(i, block)` pairs, pair i in partition i: the same rows, merged into blocks fit for a shuffle."""
        places: dict[RDD, dict[Address, tuple[int, int]]] = {}
        group = size = 0
        for order, (rdd, address, batch) in enumerate(self._audited(keep=True)):
            if size >= self._runner.block_bytes:
                group, size = group + 1, 0
            size += batch.size
            places.setdefault(rdd, {})[address] = group, order
        keyed = [rdd.mapPartitionsWithIndex(partial(_key_blocks, chosen)) for rdd, chosen in places.items()]
        blocks = self._runner.context.union(keyed).groupByKey(group + 1).mapValues(partial(_merge_in_order, merge))
        self._runner.cache(blocks).count()
        for rdd in places:
            rdd.unpersist()
        return blocks

    def _audited(self, keep: bool) -> Iterator[tuple[RDD, Address, Batch]]:
        runner = self._runner
        audits = {id(dump): Audit(dump, self._allow_truncated) for dump in self._dumps}
        splits = [split for dump in self._dumps for split in plan_splits(dump, runner.workers, runner.block_bytes)]
        while splits:
            rdd = runner.read(splits, self._scan)
            visible = runner.cache(rdd).map(_without_block) if keep else rdd
            records: Iterator[Any] = visible.toLocalIterator(prefetchPartitions=True)
            planned, splits = splits, []
            for partition, split in enumerate(planned):
                audit, opening, place = audits[id(split.dump)], next(records), 1
                if not audit.finished and (rest := audit.correction(split, opening)) is not None:
                    splits = rest + [later for later in planned[partition:] if later.dump is not split.dump]
                    break
                while not isinstance(record := next(records), Closing):
                    if not audit.finished:
                        self.counts += record.counts
                        self._report(split, record)
                        yield rdd, (partition, place), record
                    place += 1
                if not audit.finished:
                    audit.close(split, opening, record)

    def _report(self, split: Split, batch: Batch) -> None:
        sizes = [dump.source.size for dump in self._dumps]
        before = next(k for k, dump in enumerate(self._dumps) if dump is split.dump)
        done = sum(filter(None, sizes[:before])) + batch.stored_position
        self._runner.report("reading", done, None if None in sizes else sum(filter(None, sizes)), "B")


def _without_block(record: Record) -> Record:
    return replace(record, block=None) if isinstance(record, Batch) else record


def _key_blocks(
    chosen: dict[Address, tuple[int, int]], partition: int, records: Iterable[Any]
) -> Iterator[tuple[int, tuple[int, Any]]]:
    for place, record in enumerate(records):
        if (partition, place) in chosen:
            group, order = chosen[partition, place]
            yield group, (order, record.block)


def _merge_in_order(merge: Callable[[list[Any]], Any], blocks: Iterable[tuple[int, Any]]) -> Any:
    return merge([block for _, block in sorted(blocks, key=itemgetter(0))])
