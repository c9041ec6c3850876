"""The RDD class, assembled from one layer per subject. Each layer uses only those before it."""

from minispark.rdd.pairs import Pairs


class RDD(Pairs):
    """A lazy, immutable collection in partitions, with the methods of `pyspark.RDD`.

    Threads pass records by reference, so a function must not change a record that is cached or that came
    from `parallelize`. The merge functions of reductions may change their first argument.
    """
