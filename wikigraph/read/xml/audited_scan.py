"""Runs the tasks that scan dumps, and hands on only the batches of splits that pass the audit."""

from collections.abc import Generator, Iterator
from functools import partial
from itertools import count, groupby

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.read.xml.audit import Audit
from wikigraph.read.xml.distributed import scan_distributed
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.scan import (
    Closing,
    LocatedBatch,
    NewScanner,
    Opening,
    Record,
    ScannedBatch,
    scan_split,
    without_block,
)
from wikigraph.read.xml.splits import Split, plan_splits


class AuditedScan:
    """One scan of some dumps. Call either `streamed_batches` or `cached_batches`, once. Batches come in order."""

    def __init__(self, engine: Engine, dumps: list[Dump], new_scanner: NewScanner, *, allow_truncated: bool) -> None:
        self._engine = engine
        self._dumps = dumps
        self._new_scanner = new_scanner
        # A Dump cannot be hashed, and a file that is given twice needs two audits.
        self._audits = {id(dump): Audit(dump, allow_truncated=allow_truncated) for dump in dumps}

    def streamed_batches(self) -> Iterator[LocatedBatch]:
        """Batches that bring their blocks to the driver."""
        return self._scan(self._dumps, is_cached=False)

    def cached_batches(self, splits_at_a_time: int | None = None) -> Iterator[LocatedBatch]:
        """Batches without their blocks, which stay in cached RDDs of at most `splits_at_a_time` partitions."""
        for is_distributed, dumps in groupby(self._dumps, key=lambda dump: bool(dump.source.distributed)):
            if is_distributed:
                for dump in dumps:
                    yield from scan_distributed(self._engine, dump, self._new_scanner, self._audit_of(dump))
            else:
                yield from self._scan(list(dumps), is_cached=True, splits_at_a_time=splits_at_a_time)

    def truncated_dumps(self) -> list[Dump]:
        """The dumps that have so far been found to end early."""
        return [dump for dump in self._dumps if self._audit_of(dump).ended_early]

    def _audit_of(self, dump: Dump) -> Audit:
        return self._audits[id(dump)]

    def _scan(
        self, dumps: list[Dump], *, is_cached: bool, splits_at_a_time: int | None = None
    ) -> Iterator[LocatedBatch]:
        engine = self._engine
        waiting = plan_splits(dumps, engine.workers, engine.split_bytes, in_waves=splits_at_a_time is not None)
        while waiting:
            running = waiting[:splits_at_a_time]
            passed = yield from self._run(running, is_cached=is_cached)
            waiting = waiting[passed:]
            if passed < len(running):
                wrong = waiting[0]
                of_other_dumps = [split for split in waiting if split.dump is not wrong.dump]
                waiting = self._audit_of(wrong.dump).rest_of_file(wrong) + of_other_dumps

    def _run(self, splits: list[Split], *, is_cached: bool) -> Generator[LocatedBatch, None, int]:
        """Scan splits as one RDD, up to the first that guessed its start wrongly. Returns how many came before that."""
        engine = self._engine
        rdd = engine.read(splits, partial(scan_split, self._new_scanner))
        for_driver = engine.cache(rdd).map(without_block) if is_cached else rdd
        records: Iterator[Record] = engine.in_order(for_driver)
        for partition, split in enumerate(splits):
            audit = self._audit_of(split.dump)
            opening = next(records)
            assert isinstance(opening, Opening)
            if audit.ended_early:
                _skip_past_closing(records)
            elif audit.began_rightly(split, opening):
                closing = yield from self._batches(split, rdd, partition, records)
                audit.accept(opening, closing)
            else:
                return partition
        return len(splits)

    def _batches(
        self, split: Split, rdd: RDD, partition: int, records: Iterator[Record]
    ) -> Generator[LocatedBatch, None, Closing]:
        """Yield the batches that follow a split's opening, and return its closing."""
        places = count(1)  # The opening was at place 0.
        while isinstance(record := next(records), ScannedBatch):
            self._report_progress(split.dump, record.stored_position)
            yield LocatedBatch(rdd, partition, next(places), record)
        assert isinstance(record, Closing)
        return record

    def _report_progress(self, current: Dump, stored_position: int) -> None:
        done = stored_position
        for dump in self._dumps:
            if dump is current:
                break
            done += dump.source.size or 0
        sizes = [dump.source.size for dump in self._dumps]
        total = None if None in sizes else sum(filter(None, sizes))
        self._engine.report("reading", done, total, "B")


def _skip_past_closing(records: Iterator[Record]) -> None:
    for record in records:
        if isinstance(record, Closing):
            return
