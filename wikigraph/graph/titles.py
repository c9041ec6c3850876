"""From the titles that users type to page ids."""

from functools import partial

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

    def matches(text: str) -> list[Match]:
        return graph.titles.flatMap(partial(_matches, graph.partitions, text)).collect()

    def suggestions(text: str) -> list[str]:
        candidates = graph.titles.values().flatMap(partial(_near, text)).collect()
        return most_alike(text, candidates, Folding())

    return choose(typed, matches, suggestions)


def _matches(partitions: Partitions, text: str, keyed: tuple[int, Strings]) -> list[Match]:
    """A partition's pages whose titles equal the text, once both are folded."""
    partition, titles = keyed
    fold = Folding()
    key = fold(text)
    folded = fold.all(titles.data, titles.offsets)
    _, starts, ends = folded
    rows = rows_containing(folded, key)
    is_whole_title = ends[rows] - starts[rows] == len(key.encode("utf-8", "replace"))
    first_page = partitions.span(partition).start
    return [(first_page + row, titles.text(row)) for row in rows[is_whole_title].tolist()]


def _near(text: str, titles: Strings) -> list[str]:
    """The titles most like a mistyped text. One slip leaves the start or the end intact, so those are looked for."""
    fold = Folding()
    key = fold(text)
    folded = fold.all(titles.data, titles.offsets)
    parts = []
    for length in (len(key) // 2, len(key) // 4):
        parts += [key[:length], key[len(key) - length :]]
    rows = np.concatenate([rows_containing(folded, part)[:_CANDIDATES_PER_PARTITION] for part in parts])
    return most_alike(text, map(titles.text, rows.tolist()), fold)
