"""Grouping and sorting inside a task, on more records than the task's share of memory holds.

Values are gathered by key in a table. When a table outgrows the task's allowance, it is spilled: its keys are spread
by hash over buckets in a scratch file. Each bucket is then combined by itself. A bucket that is still too large is
spread again with other bits of the hash, and `level` counts how often that has happened.
"""

import copy
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from minispark.engine.task import current_task
from minispark.operators import Merge, identity
from minispark.partitioner import portable_hash
from minispark.storage.blocks import StoredBlock, read_parts
from minispark.storage.sizes import SCALARS, Footprint, chunks, footprint

Pairs = Iterable[tuple[Any, Any]]

_FAN_OUT = 32
_MAX_LEVELS = 4
_MAX_OPEN_RUNS = 64


def owned(value: Any) -> Any:
    """`value` itself if it is immutable, and otherwise a copy.

    A user's merge function may alter its first argument, and the original can sit in a cache or in shuffle output
    that is read again.
    """
    if type(value) in SCALARS or (type(value) is tuple and SCALARS.issuperset(map(type, value))):
        return value
    return copy.deepcopy(value)


def never_borrowing(merge: Merge) -> Merge:
    """Wrap `merge`, so that a record which it returns as the new total is copied. The next call could change it."""

    def merge_without_borrowing(total: Any, record: Any) -> Any:
        result = merge(total, record)
        return owned(result) if result is record else result

    return merge_without_borrowing


def combine_partly(pairs: Pairs, create: Callable[[Any], Any], merge: Merge) -> Iterator[tuple[Any, Any]]:
    """Combine values by key as far as memory allows. A key may come out more than once."""
    for table, _ in _combined_tables(pairs, create, merge):
        yield from table.items()


def combine(
    pairs: Pairs, create: Callable[[Any], Any], merge: Merge, merge_combined: Merge, level: int = 0
) -> Iterator[tuple[Any, Any]]:
    """Combine all values of each key."""
    tables = _combined_tables(pairs, create, merge, bounded=level < _MAX_LEVELS)

    def combine_bucket(spilled: Pairs) -> Pairs:
        return combine(spilled, identity, merge_combined, merge_combined, level + 1)

    return _merged(tables, combine_bucket, level)


def group(pairs: Pairs) -> Iterator[tuple[Any, list[Any]]]:
    """Each key with the list of its values, in order of arrival. One key's values must fit in memory."""

    def join_lists(spilled: Pairs) -> Pairs:
        return combine(spilled, identity, _extend, _extend, level=1)

    return _merged(_grouped_tables(pairs), join_lists, level=0)


def cogroup(sides: tuple[Pairs, ...], emit: Callable[..., Iterable[Any]]) -> Iterator[tuple[Any, Any]]:
    """`(key, x)` for each x that `emit` makes of a key's lists of values, one list for each side."""
    tagged = ((pair[0], (side, pair[1])) for side, pairs in enumerate(sides) for pair in pairs)
    for key, values in group(tagged):
        lists: list[list[Any]] = [[] for _ in sides]
        for side, value in values:
            lists[side].append(value)
        for result in emit(*lists):
            yield key, result


def sort(records: Iterable[Any], key: Callable[[Any], Any], *, reverse: bool) -> Iterator[Any]:
    """A stable sort that merges sorted runs from scratch files when the records do not fit."""
    task = current_task()
    writer = task.workspace.writer(in_memory=False)
    runs: list[StoredBlock] = []
    held: list[Any] = []
    size = 0

    def merged(*last: list[Any]) -> Iterator[Any]:
        return heapq.merge(*(read_parts(run.parts()) for run in runs), *last, key=key, reverse=reverse)

    for chunk, chunk_size in chunks(records):
        held += chunk
        size += chunk_size.total
        if size > task.workspace.allowance:
            held.sort(key=key, reverse=reverse)
            runs.append(task.temporary(writer.write(held)))
            held = []
            size = 0
        if len(runs) == _MAX_OPEN_RUNS:
            longer = task.temporary(writer.write(merged()))
            while runs:
                runs.pop().discard()
            runs.append(longer)
    held.sort(key=key, reverse=reverse)
    yield from merged(held) if runs else held


def _combined_tables(
    pairs: Pairs, create: Callable[[Any], Any], merge: Merge, bounded: bool = True
) -> Iterator[tuple[dict[Any, Any], bool]]:
    """Tables that each fit the task's allowance, and whether each is the last."""
    allowance = current_task().workspace.allowance
    table: dict[Any, Any] = {}
    at_most = 0  # A bound on the table's bytes. Merging may shrink values, so the table is measured before it spills.
    for chunk, size in chunks(pairs):
        for key, value in chunk:
            table[key] = merge(table[key], value) if key in table else create(value)
        at_most += size.total
        if bounded and at_most > allowance and len(table) > 1:
            at_most = footprint(table.items()).total
            if at_most > allowance // 2:
                yield table, False
                table = {}
                at_most = 0
    yield table, True


def _grouped_tables(pairs: Pairs) -> Iterator[tuple[dict[Any, list[Any]], bool]]:
    """As `_combined_tables`, with the list of each key's values."""
    allowance = current_task().workspace.allowance
    table: defaultdict[Any, list[Any]] = defaultdict(list)
    held = Footprint()
    for chunk, size in chunks(pairs):
        for key, value in chunk:
            table[key].append(value)
        held.add(size)
        if held.total > allowance and len(table) > 1:
            yield table, False
            table = defaultdict(list)
            held = Footprint()
    yield table, True


def _merged(
    tables: Iterator[tuple[dict[Any, Any], bool]], finish: Callable[[Pairs], Pairs], level: int
) -> Iterator[tuple[Any, Any]]:
    """The items of the tables, each key once.

    A single table needs no merging. Several are spilled, and `finish` then merges the pairs of each bucket in turn.
    """
    task = current_task()
    blocks: list[StoredBlock] = []
    for table, is_last in tables:
        if is_last and not blocks:
            yield from table.items()
            return
        writer = task.workspace.writer(in_memory=False)
        blocks.append(task.temporary(writer.write(table.items(), lambda key: _spread(key, level))))
        table.clear()
    for bucket in range(_FAN_OUT):
        yield from finish(read_parts(part for block in blocks for part in block.parts(bucket)))


def _spread(key: Any, level: int) -> int:
    """A bucket that is independent of the key's partition and of its buckets on other levels."""
    # Fibonacci hashing mixes the bits. Each level takes the next 5 of the 64, from the top, for its 32 buckets.
    return (portable_hash(key) * 0x9E3779B97F4A7C15 >> (59 - 5 * level)) % _FAN_OUT


def _extend(values: list[Any], more: list[Any]) -> list[Any]:
    values += more
    return values
