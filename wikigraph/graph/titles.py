"""From the titles that users type to page ids."""

from functools import partial
from itertools import chain

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.titles.folding import Folding, rows_containing
from wikigraph.titles.matching import Match, choose, most_alike

_CANDIDATES_PER_PARTITION = 1000


def find_page(graph: Graph, typed: str) -> tuple[int, str]:
    """The id and title of the page that `typed` means. A graph that is no index has its titles scanned."""
    if graph.page_finder:
        return graph.page_finder(typed)
    return choose(
        typed,
        lambda text: graph.titles.flatMap(partial(_matches, graph.partitions, text)).collect(),
        lambda text: most_alike(text, graph.titles.values().flatMap(partial(_near, text)).collect(), Folding()),
    )


def _matches(partitions: Partitions, text: str, keyed: tuple[int, Strings]) -> list[Match]:
    (partition, titles), fold = keyed, Folding()
    folded, key = fold.all(titles.data, titles.offsets), fold(text)
    rows = rows_containing(folded, key)
    rows = rows[(folded[2] - folded[1])[rows] == len(key.encode("utf-8", "replace"))]
    return [(partitions.span(partition).start + row, titles.text(row)) for row in rows.tolist()]


def _near(text: str, titles: Strings) -> list[str]:
    """One slip leaves a title's start or its end intact."""
    fold = Folding()
    folded, key = fold.all(titles.data, titles.offsets), fold(text)
    ends = chain.from_iterable((key[:length], key[len(key) - length :]) for length in (len(key) // 2, len(key) // 4))
    rows = np.concatenate([rows_containing(folded, end)[:_CANDIDATES_PER_PARTITION] for end in ends])
    return most_alike(text, map(titles.text, rows.tolist()), fold)
