"""Generated graphs in Wikipedia's shape, and their ranks worked out from the generator's own numbers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

ROWS_PER_GROUP = 2_000_000


def make_titles(words, count, rng, kind=None):
    """Distinct titles of three words. More than 2 GB of them need the `kind` large_string."""
    words = pa.array(words, kind)
    high, low = np.divmod(rng.permutation(count), len(words))
    picks = low, (high + 17 * low) % len(words), rng.integers(0, len(words), count)
    return pc.binary_join_element_wise(*map(words.take, picks), pa.scalar(" ", words.type))


def write_rows(file, left, right):
    lines = pc.binary_join_element_wise(left, "\t", right, "\n", "")
    file.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])


class GeneratedGraph:
    """Rows grouped by source, and skewed targets among `count` titles, of which `pages` link.

    The logarithm of a page's links has the mean `log_degree`; by default it has 21.
    """

    def __init__(self, words, pages, count, log_degree=2.4, skew=4):
        self._words, self._pages, self._count, self._log_degree, self._skew = words, pages, count, log_degree, skew

    def write(self, path):
        """Returns the count of distinct links."""
        (titles, groups), links = self._generate(), 0
        with open(path, "wb") as file:
            for sources, targets in groups:
                write_rows(file, titles.take(sources), titles.take(targets))
                links += 1 + np.count_nonzero(np.diff(np.sort(sources * self._count + targets)))
        return int(links)

    def ranks(self):
        """Ten rounds by SciPy, pushing along numbered links: nothing is parsed, hashed or shared with the job."""
        import scipy.sparse

        titles, groups = self._generate()
        degrees, columns = np.zeros(self._count, np.int32), []
        for sources, targets in groups:
            links = np.sort(sources * self._count + targets)
            sources, targets = np.divmod(links[np.append(True, links[1:] != links[:-1])], self._count)
            degrees[sources[0] : sources[-1] + 1] = np.bincount(sources - sources[0])
            columns.append(targets.astype(np.int32))
        columns, starts = np.concatenate(columns), np.append(0, degrees.cumsum()).astype(np.int32)
        links = scipy.sparse.csc_array((np.ones(len(columns)), columns, starts), shape=(self._count, self._count))
        ranks = np.ones(self._count)
        for _ in range(10):
            ranks = 0.15 + 0.85 * (links @ (ranks / np.maximum(degrees, 1)))
        is_in_graph = degrees > 0
        is_in_graph[columns] = True
        print(f"{len(columns):,} distinct links among {is_in_graph.sum():,} titles", flush=True)
        return pa.table({"title": titles.cast(pa.large_string()), "rank": ranks}).filter(is_in_graph)

    def _generate(self):
        """The titles, and the rows as numbers among them, in groups of whole sources."""
        rng, count = np.random.default_rng(1), self._count
        titles, by_popularity = make_titles(self._words, count, rng), rng.permutation(count)
        degrees = np.minimum(rng.lognormal(self._log_degree, 1.1, self._pages).astype(np.int64) + 1, 5000)

        def groups():
            for group in np.array_split(np.arange(self._pages), degrees.sum() // ROWS_PER_GROUP + 1):
                sources = np.repeat(group, degrees[group])
                yield sources, by_popularity[(count * rng.random(len(sources)) ** self._skew).astype(np.int64)]

        return titles, groups()
