"""Transformations that rearrange partitions, or go by a record's place in them."""

import os
import shlex
import subprocess
import threading
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import accumulate, count, product
from typing import Any, Self

from minispark.engine.lineage import Kind, Node
from minispark.engine.task import current_task
from minispark.rdd.core import Core, Records, concatenate
from minispark.rdd.pairs import Pairs
from minispark.storage.blocks import read_parts


class Partitions(Pairs):
    def coalesce(self, numPartitions: int, shuffle: bool = False) -> Self:
        """Merge neighbouring partitions; or with `shuffle`, deal the records out evenly."""
        after, before, parent = self._partitioner(numPartitions).numPartitions, self.getNumPartitions(), self._node
        if shuffle:
            dealt = self._narrow("deal", lambda index, records: enumerate(records, index), False)
            return dealt.partitionBy(after).values()
        if after >= before:
            return self

        def select(index: int) -> list[tuple[Node, int]]:
            return [(parent, k) for k in range(index * before // after, (index + 1) * before // after)]

        return self._derive(Node("coalesce", Kind.MAP, range(after), concatenate, (parent,), select=select))

    def repartition(self, numPartitions: int) -> Self:
        return self.coalesce(numPartitions, shuffle=True)

    def zip(self, other: Core) -> Self:
        """Pair records by place. Both RDDs need the same number of partitions, and of records in each."""
        if self.getNumPartitions() != other.getNumPartitions():
            raise ValueError("Can only zip with RDD which has the same number of partitions")
        return self._zip("zip", [other], lambda _, left, right: zip(left, right, strict=True), False)

    def zipWithIndex(self) -> Self:
        """Pair each record with its place. With several partitions, this runs a job to count them."""
        sizes = self._per_partition(lambda records: sum(1 for _ in records)) if self.getNumPartitions() > 1 else []
        starts = [0, *accumulate(sizes)]
        return self._narrow("zipWithIndex", lambda i, records: zip(records, count(starts[i])), False)

    def zipWithUniqueId(self) -> Self:
        step = self.getNumPartitions()
        return self._narrow("zipWithUniqueId", lambda i, records: zip(records, count(i, step)), False)

    def cartesian(self, other: Core) -> Self:
        left, right = nodes = self._nodes([other])
        pairs = list(product(range(len(left.splits)), range(len(right.splits))))

        def select(index: int) -> list[tuple[Node, int]]:
            return list(zip(nodes, pairs[index], strict=True))

        return self._derive(Node("cartesian", Kind.JOIN, range(len(pairs)), _all_pairs, nodes, select=select))

    def mapPartitionsWithSplit(
        self, f: Callable[[int, Records], Iterable[Any]], preservesPartitioning: bool = False
    ) -> Self:
        warnings.warn("mapPartitionsWithSplit is deprecated; use mapPartitionsWithIndex", FutureWarning, stacklevel=2)
        return self.mapPartitionsWithIndex(f, preservesPartitioning)

    def pipe(self, command: str, env: dict[str, str] | None = None, checkCode: bool = False) -> Self:
        """Run a program, without a shell, on each partition: a line in for each record, and a record out for each
        line. `env` adds to the environment."""
        return self._narrow("pipe", lambda _, records: _piped(records, command, env or {}, checkCode), False)


def _all_pairs(_: int, left: Records, right: Records) -> Records:
    task = current_task()
    parts = task.temporary(task.workspace.writer().write(right)).parts()
    for a in left:
        for b in read_parts(parts):
            yield a, b


def _piped(records: Records, command: str, env: dict[str, str], check: bool) -> Records:
    # Stored first, so that the pipeline before this runs in the task's own thread.
    task = current_task()
    parts = task.temporary(task.workspace.writer().write(records)).parts()
    process = subprocess.Popen(
        shlex.split(command), env=os.environ | env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    stdin, stdout = process.stdin, process.stdout
    assert stdin and stdout
    errors: list[Exception] = []

    def feed() -> None:
        try:
            with suppress(BrokenPipeError), stdin:
                stdin.writelines(str(record).rstrip("\n").encode() + b"\n" for record in read_parts(parts))
        except Exception as error:
            errors.append(error)

    feeder = threading.Thread(target=feed, name="minispark-pipe", daemon=True)
    feeder.start()
    try:
        for line in stdout:
            task.check_cancelled()
            yield line.rstrip(b"\r\n").decode()
        process.wait()
    finally:
        process.kill()
        process.wait()
        feeder.join()
        stdout.close()
    if errors:
        raise errors[0]
    if check and process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
