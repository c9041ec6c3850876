"""The RDD class: the whole API. A transformation adds a node to a lineage, and an action runs a job on it."""

import copy
import functools
import heapq
import random
import sys
import warnings
import weakref
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, count, islice, pairwise, product
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NoReturn, Self

from minispark.engine.capture import capture
from minispark.engine.driver import Driver
from minispark.engine.lineage import Kind, Node, describe
from minispark.formats import pickles
from minispark.fs import PathLike
from minispark.lacking import lacking
from minispark.operators import Function, Hash, Merge, Records, dependencies, identity, ordering, sampling, saving
from minispark.operators.pipe import piped
from minispark.operators.spilling import cogroup, combine, combine_partly, group, never_borrowing, owned, sort
from minispark.operators.statistics import StatCounter, ascending_bounds, count_in_buckets, even_bounds
from minispark.partitioner import Partitioner, portable_hash
from minispark.storage.level import StorageLevel
from minispark.storage.store import DatasetId

IndexedFunction = Callable[[int, Records], Iterable[Any]]


class RDD:
    """A lazy, immutable collection in partitions, with the methods of `pyspark.RDD`.

    Threads pass records by reference, so a function must not change a record that is cached, was shuffled or
    came from `parallelize`. The merge functions of reductions may change their first argument.
    """

    is_checkpointed = False

    def __init__(self, context: Any, node: Node) -> None:
        # `context` is a SparkContext. Its module imports this one, so the type cannot be named here.
        self.context = self.ctx = context
        self._driver: Driver = context._driver
        self._node = node
        self._name: str | None = None
        self._checkpoint_is_local = False
        self._checkpoint_file: str | None = None

    # Record by record. These are generators, not `map`: a StopIteration from a user's function must fail the task.

    def map(self, f: Function, preservesPartitioning: bool = False) -> Self:
        return self._narrow("map", lambda _, records: (f(x) for x in records), keeps_keys=preservesPartitioning)

    def flatMap(self, f: Callable[[Any], Iterable[Any]], preservesPartitioning: bool = False) -> Self:
        return self._narrow("flatMap", lambda _, xs: (y for x in xs for y in f(x)), keeps_keys=preservesPartitioning)

    def filter(self, f: Function) -> Self:
        return self._narrow("filter", lambda _, records: (x for x in records if f(x)), Kind.FILTER, keeps_keys=True)

    def mapValues(self, f: Function) -> Self:
        """Keys stay put, so a later join needs no shuffle."""
        return self._narrow("mapValues", lambda _, pairs: ((p[0], f(p[1])) for p in pairs), keeps_keys=True)

    def flatMapValues(self, f: Callable[[Any], Iterable[Any]]) -> Self:
        return self._narrow("flatMapValues", lambda _, ps: ((p[0], x) for p in ps for x in f(p[1])), keeps_keys=True)

    def keyBy(self, f: Function) -> Self:
        return self.map(lambda x: (f(x), x))

    def keys(self) -> Self:
        return self.map(lambda pair: pair[0])

    def values(self) -> Self:
        return self.map(lambda pair: pair[1])

    # Partition by partition.

    def mapPartitions(self, f: Callable[[Records], Iterable[Any]], preservesPartitioning: bool = False) -> Self:
        return self._narrow("mapPartitions", lambda _, records: f(records), keeps_keys=preservesPartitioning)

    def mapPartitionsWithIndex(self, f: IndexedFunction, preservesPartitioning: bool = False) -> Self:
        """Replace each partition by `f(index, records)`."""
        return self._narrow("mapPartitionsWithIndex", f, keeps_keys=preservesPartitioning)

    def mapPartitionsWithSplit(self, f: IndexedFunction, preservesPartitioning: bool = False) -> Self:
        warnings.warn("mapPartitionsWithSplit is deprecated; use mapPartitionsWithIndex", FutureWarning, stacklevel=2)
        return self.mapPartitionsWithIndex(f, preservesPartitioning)

    def glom(self) -> Self:
        """Each partition as one list."""
        return self.mapPartitions(lambda records: [list(records)])

    def pipe(self, command: str, env: dict[str, str] | None = None, checkCode: bool = False) -> Self:
        """Run a program, without a shell, on each partition: a line in for each record, and a record out for each
        line. `env` adds to the environment."""
        return self._narrow("pipe", lambda _, records: piped(records, command, env or {}, check=checkCode))

    def zipWithIndex(self) -> Self:
        """Pair each record with its place. With several partitions, this runs a job to count them."""
        lengths = self._per_partition(_length) if self.getNumPartitions() > 1 else []
        starts = [0, *accumulate(lengths)]
        return self._narrow("zipWithIndex", lambda i, records: zip(records, count(starts[i])))

    def zipWithUniqueId(self) -> Self:
        step = self.getNumPartitions()
        return self._narrow("zipWithUniqueId", lambda i, records: zip(records, count(i, step)))

    # Rearranging partitions.

    def partitionBy(self, numPartitions: int | None, partitionFunc: Hash = portable_hash) -> Self:
        """Move each pair to partition `partitionFunc(key) % numPartitions`, unless it is there already.

        This is the one shuffle: every grouping, join and sort is built on it. A partition holds its pairs in the
        order in which they stood before.
        """
        partitioner = self._partitioner(numPartitions, partitionFunc)
        if partitioner == self.partitioner:
            return self
        shuffle = dependencies.shuffle(self._node, partitioner)
        if self.context._keeps_shuffles:
            shuffle.keeps_output = True
            self._drop_with(shuffle, shuffle.shuffle_id)
        return self._derive(shuffle)

    def coalesce(self, numPartitions: int, shuffle: bool = False) -> Self:
        """Merge neighbouring partitions; or with `shuffle`, deal the records out evenly."""
        wanted = self._partitioner(numPartitions).numPartitions
        if shuffle:
            numbered = self._narrow("deal", lambda index, records: enumerate(records, index))
            return numbered.partitionBy(wanted).values()
        if wanted >= self.getNumPartitions():
            return self
        return self._derive(dependencies.coalesce(self._node, wanted))

    def repartition(self, numPartitions: int) -> Self:
        return self.coalesce(numPartitions, shuffle=True)

    def union(self, other: "RDD") -> Self:
        """The records of both, repeats included."""
        return self._derive(dependencies.union(self._nodes([other])))

    def __add__(self, other: "RDD") -> Self:
        return self.union(other)

    def zip(self, other: "RDD") -> Self:
        """Pair records by place. Both RDDs need the same number of partitions, and of records in each."""
        if self.getNumPartitions() != other.getNumPartitions():
            raise ValueError("Can only zip with RDD which has the same number of partitions")
        return self._zipped("zip", [other], lambda _, left, right: zip(left, right, strict=True))

    def cartesian(self, other: "RDD") -> Self:
        return self._derive(dependencies.cartesian(*self._nodes([other])))

    # Grouping by key.

    def combineByKey(
        self,
        createCombiner: Function,
        mergeValue: Merge,
        mergeCombiners: Merge,
        numPartitions: int | None = None,
        partitionFunc: Hash = portable_hash,
    ) -> Self:
        """Combine each key's values: first where they are, so that little is shuffled, then across partitions."""

        def create(value: Any) -> Any:
            return createCombiner(owned(value))

        def finish(rdd: Self, first: Function, merge: Merge) -> Self:
            return rdd._narrow("combineByKey", lambda _, ps: combine(ps, first, merge, mergeCombiners), keeps_keys=True)

        partitioner = self._partitioner(numPartitions, partitionFunc)
        if partitioner == self.partitioner:
            return finish(self, create, mergeValue)
        partly = self._narrow("combine", lambda _, pairs: combine_partly(pairs, create, mergeValue))
        return finish(partly.partitionBy(partitioner.numPartitions, partitionFunc), owned, mergeCombiners)

    def reduceByKey(self, func: Merge, numPartitions: int | None = None, partitionFunc: Hash = portable_hash) -> Self:
        return self.combineByKey(identity, func, func, numPartitions, partitionFunc)

    def aggregateByKey(
        self,
        zeroValue: Any,
        seqFunc: Merge,
        combFunc: Merge,
        numPartitions: int | None = None,
        partitionFunc: Hash = portable_hash,
    ) -> Self:
        return self.combineByKey(
            lambda value: seqFunc(copy.deepcopy(zeroValue), value), seqFunc, combFunc, numPartitions, partitionFunc
        )

    def foldByKey(
        self, zeroValue: Any, func: Merge, numPartitions: int | None = None, partitionFunc: Hash = portable_hash
    ) -> Self:
        return self.aggregateByKey(zeroValue, never_borrowing(func), func, numPartitions, partitionFunc)

    def groupByKey(self, numPartitions: int | None = None, partitionFunc: Hash = portable_hash) -> Self:
        """Each key with the list of its values."""
        shuffled = self.partitionBy(numPartitions, partitionFunc)
        return shuffled._narrow("groupByKey", lambda _, pairs: group(pairs), keeps_keys=True)

    def groupBy(self, f: Function, numPartitions: int | None = None, partitionFunc: Hash = portable_hash) -> Self:
        return self.keyBy(f).groupByKey(numPartitions, partitionFunc)

    def distinct(self, numPartitions: int | None = None) -> Self:
        return self._as_keys().reduceByKey(lambda a, _: a, numPartitions).keys()

    # Joins. Each is a cogroup, which does not shuffle a side that is partitioned as the result will be.

    def cogroup(self, other: Self, numPartitions: int | None = None) -> Self:
        """Each key with a tuple of two lists: its values here, and in `other`."""
        return self._cogroup("cogroup", [other], numPartitions, lambda *sides: [sides])

    def groupWith(self, other: Self, *others: Self) -> Self:
        return self._cogroup("groupWith", [other, *others], None, lambda *sides: [sides])

    def join(self, other: Self, numPartitions: int | None = None) -> Self:
        """`(key, (left, right))` for each two pairs with one key."""
        return self._cogroup("join", [other], numPartitions, product)

    def leftOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("leftOuterJoin", [other], numPartitions, lambda a, b: product(a, b or [None]))

    def rightOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("rightOuterJoin", [other], numPartitions, lambda a, b: product(a or [None], b))

    def fullOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("fullOuterJoin", [other], numPartitions, lambda a, b: product(a or [None], b or [None]))

    def subtractByKey(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("subtractByKey", [other], numPartitions, lambda a, b: [] if b else a)

    def subtract(self, other: Self, numPartitions: int | None = None) -> Self:
        """The records that are not in `other`, repeats included."""
        return self._as_keys().subtractByKey(other._as_keys(), numPartitions).keys()

    def intersection(self, other: Self) -> Self:
        """The records that are in both, each once."""
        in_both = self._as_keys()._cogroup("intersection", [other._as_keys()], None, lambda a, b: b[:1] if a else [])
        return in_both.keys()

    # Sorting.

    def sortByKey(self, ascending: bool = True, numPartitions: int | None = None, keyfunc: Function = identity) -> Self:
        """A stable sort into ranges of keys. For more than one partition, this runs a job to sample the keys."""
        ranges = self._partitioner(numPartitions).numPartitions
        size = ordering.SAMPLES_PER_RANGE * (ranges // max(1, self.getNumPartitions()) + 1)
        samples = self._run(lambda pairs: ordering.sample_keys(pairs, keyfunc, size)) if ranges > 1 else []
        range_of = ordering.range_function(samples, ranges, keyfunc, ascending=ascending)
        return self.repartitionAndSortWithinPartitions(ranges, range_of, ascending, keyfunc)

    def sortBy(self, keyfunc: Function, ascending: bool = True, numPartitions: int | None = None) -> Self:
        return self.keyBy(keyfunc).sortByKey(ascending, numPartitions).values()

    def repartitionAndSortWithinPartitions(
        self,
        numPartitions: int | None = None,
        partitionFunc: Hash = portable_hash,
        ascending: bool = True,
        keyfunc: Function = identity,
    ) -> Self:
        key = itemgetter(0) if keyfunc is identity else lambda pair: keyfunc(pair[0])
        shuffled = self.partitionBy(numPartitions, partitionFunc)
        return shuffled._narrow("sort", lambda _, pairs: sort(pairs, key, reverse=not ascending), keeps_keys=True)

    # Samples.

    def sample(self, withReplacement: bool, fraction: float, seed: int | None = None) -> Self:
        """Each record `fraction` times on average."""
        return self._drawn(seed).flatMap(sampling.choosing([fraction], lambda _: fraction, replace=withReplacement))

    def sampleByKey(self, withReplacement: bool, fractions: Mapping[Any, float], seed: int | None = None) -> Self:
        choose = sampling.choosing(fractions.values(), lambda pair: fractions[pair[0]], replace=withReplacement)
        return self._drawn(seed).flatMap(choose)

    def randomSplit(self, weights: Sequence[float], seed: int | None = None) -> list[Self]:
        """RDDs that share the records out between them, in proportion to `weights`."""
        if min(weights) < 0 or not sum(weights):
            raise ValueError("weights must not be negative, nor all zero")
        drawn = self._drawn(seed)
        bounds = [0, *accumulate(weights)]

        def in_range(low: float, high: float) -> Function:
            return lambda pair: low <= pair[0] * bounds[-1] < high

        return [drawn.filter(in_range(low, high)).values() for low, high in pairwise(bounds)]

    def takeSample(self, withReplacement: bool, num: int, seed: int | None = None) -> list[Any]:
        """`num` records in random order; without replacement, at most all of them."""
        if not 0 <= num < sys.maxsize:
            raise ValueError(f"Sample size cannot be greater than {sys.maxsize - 1}, or negative.")
        if not withReplacement:
            return [record for _, record in self._drawn(seed).takeOrdered(num, itemgetter(0))]
        total = self.count()
        places = random.Random(seed).choices(range(total), k=num) if total else []
        wanted = set(places)
        chosen = self.zipWithIndex().filter(lambda pair: pair[1] in wanted).collect()
        found = {place: record for record, place in chosen}
        return [found[place] for place in places]

    # Actions that bring records to the driver.

    def collect(self) -> list[Any]:
        return self._run(identity)

    def collectAsMap(self) -> dict[Any, Any]:
        return dict(self.collect())

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Any]:
        """The records in order, without holding them all. Workers always run a few partitions ahead."""
        yield from self._driver.stream(self._node)

    def take(self, num: int) -> list[Any]:
        """The first `num` records. Computes as few partitions, and as little of each, as it can."""
        taken: list[Any] = []
        scanned = 0
        total = self.getNumPartitions()
        while len(taken) < num and scanned < total:
            batch = range(scanned, min(total, max(1, 4 * scanned)))
            taken += self._run(functools.partial(_head, num - len(taken)), batch)
            scanned = batch.stop
        return taken[: max(num, 0)]

    def first(self) -> Any:
        if taken := self.take(1):
            return taken[0]
        raise ValueError("RDD is empty")

    def isEmpty(self) -> bool:
        return not self.take(1)

    def top(self, num: int, key: Function | None = None) -> list[Any]:
        """The `num` largest records, descending. Each partition sends only its own largest."""
        return heapq.nlargest(num, self._run(lambda records: heapq.nlargest(num, records, key)), key)

    def takeOrdered(self, num: int, key: Function | None = None) -> list[Any]:
        """The `num` smallest records, ascending. Each partition sends only its own smallest."""
        return heapq.nsmallest(num, self._run(lambda records: heapq.nsmallest(num, records, key)), key)

    def lookup(self, key: Any) -> list[Any]:
        """The values that have `key`."""
        return self.filter(lambda pair: pair[0] == key).values().collect()

    # Actions that reduce.

    def reduce(self, f: Merge) -> Any:
        def reduce_partition(records: Records) -> list[Any]:
            """A list of the partition's one result, or an empty list if the partition is empty."""
            for first in records:
                return [functools.reduce(f, records, owned(first))]
            return []

        if reduced := self._run(reduce_partition):
            return functools.reduce(f, reduced)
        raise ValueError("Can not reduce() empty RDD")

    def aggregate(self, zeroValue: Any, seqOp: Merge, combOp: Merge) -> Any:
        """Fold each partition with `seqOp`, then the results with `combOp`, each from a copy of `zeroValue`."""
        return functools.reduce(combOp, self._folded_partitions(zeroValue, seqOp), copy.deepcopy(zeroValue))

    def fold(self, zeroValue: Any, op: Merge) -> Any:
        return self.aggregate(zeroValue, never_borrowing(op), op)

    def treeReduce(self, f: Merge, depth: int = 2) -> Any:
        """As `reduce`: on one machine, a tree of merges would save nothing."""
        return self.reduce(f)

    def treeAggregate(self, zeroValue: Any, seqOp: Merge, combOp: Merge, depth: int = 2) -> Any:
        """As `aggregate`, but the zero goes only into each partition."""
        folded = self._folded_partitions(zeroValue, seqOp)
        return functools.reduce(combOp, folded) if folded else zeroValue

    def reduceByKeyLocally(self, func: Merge) -> dict[Any, Any]:
        return self.reduceByKey(func).collectAsMap()

    def count(self) -> int:
        return sum(self._per_partition(_length))

    def countByValue(self) -> dict[Any, int]:
        total: Counter[Any] = Counter()
        for counts in self._per_partition(Counter):
            total.update(counts)
        return defaultdict(int, total)

    def countByKey(self) -> dict[Any, int]:
        return self.keys().countByValue()

    def max(self, key: Function | None = None) -> Any:
        return self.reduce(lambda a, b: max(a, b, key=key))

    def min(self, key: Function | None = None) -> Any:
        return self.reduce(lambda a, b: min(a, b, key=key))

    def sum(self) -> Any:
        return sum(self._per_partition(sum))

    def stats(self) -> StatCounter:
        return self.aggregate(StatCounter(), StatCounter.merge, StatCounter.mergeStats)

    def mean(self) -> float:
        return self.stats().mean()

    def variance(self) -> float:
        return self.stats().variance()

    def stdev(self) -> float:
        return self.stats().stdev()

    def sampleVariance(self) -> float:
        return self.stats().sampleVariance()

    def sampleStdev(self) -> float:
        return self.stats().sampleStdev()

    def histogram(self, buckets: int | Sequence[Any]) -> tuple[Sequence[Any], list[int]]:
        """The bounds of some buckets, given or evenly spaced, and the count in each. The last includes its end."""
        numbers = self.filter(lambda x: x is not None and x == x)  # Only NaN differs from itself.
        bounds = even_bounds(numbers.stats(), buckets) if isinstance(buckets, int) else ascending_bounds(buckets)
        counts = sum(numbers._per_partition(lambda records: count_in_buckets(records, bounds)), Counter[int]())
        return bounds, [counts[k] for k in range(len(bounds) - 1)]

    # Actions with effects.

    def foreach(self, f: Function) -> None:
        self.foreachPartition(lambda records: (f(x) for x in records))

    def foreachPartition(self, f: Callable[[Records], Any]) -> None:
        def visit(records: Records) -> None:
            result = f(records)
            if isinstance(result, Iterator):  # A generator does nothing until it is read.
                deque(result, maxlen=0)

        self._per_partition(visit)

    def print(self) -> None:
        """Print each record on a line, in order. Not in PySpark."""
        for record in self.toLocalIterator():
            print(record)

    def saveAsTextFile(self, path: PathLike, compressionCodecClass: str | None = None) -> None:
        """Write `part-00000` and on, a line a record, and then `_SUCCESS`.

        As in Spark, the directory must not exist yet.
        """
        saving.save(self._driver, self._node, path, saving.write_lines, saving.codec_suffix(compressionCodecClass))

    def saveAsPickleFile(self, path: PathLike, batchSize: int = 10) -> None:
        """Write parts that this engine's `pickleFile` reads. They are not Spark's SequenceFiles."""
        saving.save(self._driver, self._node, path, functools.partial(pickles.write, batch_size=batchSize))

    # Caching and checkpoints.

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK) -> Self:
        """Keep each partition once it is computed. What a level without disk cannot hold is recomputed."""
        capture(self._node)
        if not self._node.level:  # Once no RDD leads to the node, nothing can read its partitions.
            self._drop_with(self._node, self._node.cache_id)
        self._node.level = storageLevel
        return self

    def cache(self) -> Self:
        """Keep each partition once it is computed: in memory, and on disk past the memory budget."""
        return self.persist()

    def unpersist(self, blocking: bool = False) -> Self:
        self._node.level = StorageLevel.NONE
        self._driver.runtime.drop(self._node.cache_id)
        return self

    @property
    def is_cached(self) -> bool:
        return bool(self._node.level)

    def getStorageLevel(self) -> StorageLevel:
        return self._node.level

    def checkpoint(self) -> None:
        """At the next action that needs this RDD, save it under the checkpoint directory and forget its lineage."""
        if self.context.getCheckpointDir() is None:
            raise RuntimeError("call setCheckpointDir on the context first")
        self._request_checkpoint()

    def localCheckpoint(self) -> None:
        """As `checkpoint`, but among the scratch files."""
        self._checkpoint_is_local = True
        self._request_checkpoint()

    def isCheckpointed(self) -> bool:
        return self._checkpoint_file is not None

    def isLocallyCheckpointed(self) -> bool:
        return self._checkpoint_is_local

    def getCheckpointFile(self) -> str | None:
        return None if self._checkpoint_is_local else self._checkpoint_file

    # About the RDD itself.

    def id(self) -> int:
        return self._node.id

    def name(self) -> str | None:
        return self._name

    def setName(self, name: str) -> Self:
        self._name = self._node.name = name
        return self

    @property
    def partitioner(self) -> Partitioner | None:
        return self._node.partitioner

    def getNumPartitions(self) -> int:
        return len(self._node.splits)

    def toDebugString(self) -> bytes:
        """The stages that lead to this RDD, each with its pipelined steps. Bytes, as in PySpark."""
        return "\n".join(describe(self._node)).encode()

    def __repr__(self) -> str:
        return f"RDD[{self._node.id}] at {self._node.name}"

    if not TYPE_CHECKING:  # A type checker would accept any name.

        def __getattr__(self, name: str) -> Any:
            raise lacking("RDD", name)

    def __reduce__(self) -> NoReturn:
        raise TypeError("an RDD cannot be used inside a task: collect or broadcast its records first")

    # What the methods above are built from.

    def _derive(self, node: Node) -> Self:
        return type(self)(self.context, node)

    def _drop_with(self, node: Node, dataset: DatasetId) -> None:
        """Have the blocks of `dataset` dropped when `node` is garbage collected."""
        finalizer = weakref.finalize(node, self._driver.runtime.drop, dataset)
        finalizer.atexit = False

    def _narrow(self, name: str, f: IndexedFunction, kind: Kind = Kind.MAP, *, keeps_keys: bool = False) -> Self:
        return self._derive(dependencies.one_to_one(name, (self._node,), f, kind, keeps_keys=keeps_keys))

    def _zipped(self, name: str, others: Iterable["RDD"], f: Callable[..., Any], *, keeps_keys: bool = False) -> Self:
        return self._derive(dependencies.one_to_one(name, self._nodes(others), f, Kind.JOIN, keeps_keys=keeps_keys))

    def _cogroup(self, name: str, others: Sequence["RDD"], partitions: int | None, emit: Callable[..., Any]) -> Self:
        """Group this RDD and `others` by key. `emit` makes the result's values from a key's lists, one per RDD."""
        shared = self.partitioner
        if (
            not shared
            or partitions not in (None, shared.numPartitions)
            or any(rdd.partitioner != shared for rdd in others)
        ):
            shared = self._partitioner(partitions, others=others)
        aligned = [other.partitionBy(shared.numPartitions, shared.partitionFunc) for other in others]
        own = self.partitionBy(shared.numPartitions, shared.partitionFunc)
        return own._zipped(name, aligned, lambda _, *sides: cogroup(sides, emit), keeps_keys=True)

    def _as_keys(self) -> Self:
        return self.map(lambda x: (x, None))

    def _drawn(self, seed: int | None) -> Self:
        """Each record as the value of a pair whose key is a random number in [0, 1)."""
        return self._narrow("draw", sampling.drawing(seed))

    def _nodes(self, others: Iterable["RDD"]) -> tuple[Node, ...]:
        """The nodes of this RDD and of `others`, captured and ready to be the parents of a new node."""
        rdds = [self, *others]
        if any(rdd.context is not self.context for rdd in rdds):
            raise ValueError("RDDs of different SparkContexts cannot be combined")
        for rdd in rdds:
            capture(rdd._node)
        return tuple(rdd._node for rdd in rdds)

    def _partitioner(self, size: int | None, f: Hash = portable_hash, others: Iterable["RDD"] = ()) -> Partitioner:
        return dependencies.choose_partitioner([rdd._node for rdd in (self, *others)], size, f)

    def _run(self, f: Callable[[Records], Iterable[Any]], partitions: Sequence[int] | None = None) -> list[Any]:
        return self._driver.run(self._node, f, partitions)

    def _per_partition(self, f: Callable[[Records], Any]) -> list[Any]:
        return self._run(lambda records: [f(records)])

    def _folded_partitions(self, zero: Any, fold: Merge) -> list[Any]:
        return self._per_partition(lambda records: functools.reduce(fold, records, copy.deepcopy(zero)))

    def _request_checkpoint(self) -> None:
        def write() -> None:
            parent = self._driver.scratch.made() if self._checkpoint_is_local else self.context.getCheckpointDir()
            self._checkpoint_file = saving.write_checkpoint(self._driver, self._node, parent)

        if not self.is_checkpointed:
            self.is_checkpointed = True
            self._driver.due_checkpoints[self._node] = write


def _length(records: Records) -> int:
    return sum(1 for _ in records)


def _head(size: int, records: Records) -> Iterable[Any]:
    return islice(records, size)
