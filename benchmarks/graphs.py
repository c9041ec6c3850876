"""Generated graphs in Wikipedia's shape."""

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
    """Rows grouped by source, and skewed targets among `count` titles, of which `pages` have 21 links on average."""

    def __init__(self, words, pages, count):
        self._words, self._pages, self._count = words, pages, count

    def write(self, path):
        rng, count = np.random.default_rng(1), self._count
        titles, by_popularity = make_titles(self._words, count, rng), rng.permutation(count)
        degrees = np.minimum(rng.lognormal(2.4, 1.1, self._pages).astype(np.int64) + 1, 5000)
        with open(path, "wb") as file:
            for group in np.array_split(np.arange(self._pages), degrees.sum() // ROWS_PER_GROUP + 1):
                sources = np.repeat(group, degrees[group])
                targets = by_popularity[(count * rng.random(len(sources)) ** 4).astype(np.int64)]
                write_rows(file, titles.take(sources), titles.take(targets))
