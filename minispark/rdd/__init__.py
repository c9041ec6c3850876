"""The RDD class, assembled from one layer per subject. Each layer uses only those before it:

core, mapping, actions, pairs, partitions, ordering, statistics, sampling, saving.
"""

from minispark.engine.lineage import describe
from minispark.rdd.saving import Saving


class RDD(Saving):
    """A lazy, immutable collection in partitions, with the methods of `pyspark.RDD`.

    Threads pass records by reference, so a function must not change a record that is cached, was shuffled or
    came from `parallelize`. The merge functions of reductions may change their first argument.
    """

    def toDebugString(self) -> bytes:
        """The stages that lead to this RDD, each with its pipelined steps. Bytes, as in PySpark."""
        return "\n".join(describe(self._node)).encode()
