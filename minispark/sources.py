"""The methods of a context that make RDDs: from collections, and from files in each format."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar, cast

from minispark.engine.lineage import Kind, Node
from minispark.formats import pickles, records, sequence_file, text
from minispark.formats.files import FileSplit, Paths, find_files, split_files
from minispark.rdd import RDD

if TYPE_CHECKING:
    from minispark.context import SparkContext

T = TypeVar("T")


class Sources:
    """A path may be a file, a directory, a glob, or several of these in a list or between commas. Files that
    end in .gz, .bz2, .xz or .zst are unpacked, each by one task."""

    defaultParallelism: int

    def parallelize(self, c: Iterable[Any], numSlices: int | None = None) -> RDD:
        """An RDD of the items of `c`, in `numSlices` partitions of about equal length."""
        count = self.defaultParallelism if numSlices is None else numSlices
        if count < 1:
            raise ValueError(f"the number of partitions must be at least 1, not {count}")
        items = c if isinstance(c, range) else list(c)
        return self._source("parallelize", _slices(items, count), iter, Kind.MAP)

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD:
        return self.parallelize(range(start) if end is None else range(start, end, step), numSlices)

    def emptyRDD(self) -> RDD:
        return self._source("emptyRDD", [], iter, Kind.MAP)

    def union(self, rdds: Sequence[RDD]) -> RDD:
        return rdds[0]._union(rdds[1:]) if rdds else self.emptyRDD()

    def textFile(self, name: Paths, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        """The lines, without their ends."""
        return self._source("textFile", self._splits(name, minPartitions), partial(text.lines, use_unicode=use_unicode))

    def textFileWithOffsets(self, name: Paths, minPartitions: int | None = None) -> RDD:
        """`(the line's first byte in its file, line)` pairs, as from Hadoop's TextInputFormat. Not in PySpark."""
        return self._source("textFileWithOffsets", self._splits(name, minPartitions), text.lines_with_offsets)

    def keyValueTextFile(self, name: Paths, minPartitions: int | None = None, separator: str = "\t") -> RDD:
        """Each line cut at its first separator, as by Hadoop's KeyValueTextInputFormat. Not in PySpark."""
        return self.textFile(name, minPartitions).map(lambda line: line.partition(separator)[::2])

    def wholeTextFiles(self, path: Paths, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        """`(absolute path, content)` pairs."""
        files = find_files(path)
        count = min(len(files), minPartitions or self.defaultParallelism)
        return self._source(
            "wholeTextFiles", _slices(files, count), partial(records.whole_files, use_unicode=use_unicode)
        )

    def binaryFiles(self, path: Paths, minPartitions: int | None = None) -> RDD:
        return self.wholeTextFiles(path, minPartitions, use_unicode=False)

    def binaryRecords(self, path: Paths, recordLength: int) -> RDD:
        """Records of `recordLength` bytes each."""
        if recordLength < 1:
            raise ValueError(f"a record has at least one byte, not {recordLength}")
        splits = self._splits(path, None, recordLength)
        return self._source("binaryRecords", splits, partial(records.fixed_size, length=recordLength))

    def taggedRecords(self, path: Paths, startTag: str, endTag: str, minPartitions: int | None = None) -> RDD:
        """The text from each `startTag` to the next `endTag`, both included. Not in PySpark."""
        if not startTag or not endTag or startTag in endTag:
            raise ValueError("the tags must not be empty, and the end tag must not hold the start tag")
        read = partial(records.between_tags, start_tag=startTag.encode(), end_tag=endTag.encode())
        return self._source("taggedRecords", self._splits(path, minPartitions), read)

    def sequenceFile(self, path: Paths, *, minSplits: int | None = None) -> RDD:
        """The pairs in uncompressed Hadoop SequenceFiles of Text, IntWritable and LongWritable."""
        return self._source("sequenceFile", self._splits(path, minSplits), sequence_file.records)

    def pickleFile(self, name: Paths, minPartitions: int | None = None) -> RDD:
        """What `saveAsPickleFile` wrote, a partition a file. Unpickling runs code: read only files that you trust."""
        return self._source("pickleFile", find_files(name), pickles.read)

    def readSplits(self, splits: Iterable[T], read: Callable[[T], Iterable[Any]]) -> RDD:
        """An input format of your own: a partition for each split, holding `read(split)`. Not in PySpark."""
        return self._source("readSplits", list(splits), read)

    def _splits(self, paths: Paths, at_least: int | None, multiple_of: int = 1) -> list[FileSplit]:
        return split_files(find_files(paths), at_least or self.defaultParallelism, multiple_of)

    def _source(
        self, name: str, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]], kind: Kind = Kind.READ
    ) -> RDD:
        return RDD(cast("SparkContext", self), Node(name, kind, splits, read))


def _slices(items: Sequence[T], count: int) -> list[Sequence[T]]:
    return [items[a:b] for a, b in pairwise(k * len(items) // max(1, count) for k in range(count + 1))]
