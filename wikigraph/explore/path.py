"""A shortest chain of links, by breadth-first search as a vertex program."""

import numpy as np

from wikigraph.compute.vertex.program import Pages, Program, Values
from wikigraph.compute.vertex.steps import run_steps
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.graph.titles import find_page, titles_of
from wikigraph.native.arrays import Flags, Ids, Ints

_UNREACHED = np.iinfo(np.int64).max


class Search(Program):
    """A page's value is the page from which it was first reached: of several, the one with the lowest id."""

    combine, identity = np.minimum, _UNREACHED

    def __init__(self, origin: int, goal: int) -> None:
        self.origin, self.goal = origin, goal

    def start(self, pages: Pages) -> Values:
        return np.full(len(pages), _UNREACHED)

    def first_active(self, values: Values) -> Flags:
        return np.arange(len(values)) == self.origin

    def gather(self, values: Values, neighbours: Ids) -> Values:
        return np.where(values[neighbours] == _UNREACHED, _UNREACHED, neighbours.astype(np.int64))

    def apply(self, values: Values, pages: Ints, gathered: Values) -> None:
        values[pages] = np.where(values[pages] == _UNREACHED, gathered, values[pages])
        values[self.origin] = self.origin

    def scatter(self, before: Values, after: Values) -> Flags:
        return (before != after) & (after[self.goal] == _UNREACHED)


def shortest_path(engine: Engine, graph: Graph, origin: str, goal: str) -> list[str] | None:
    search = Search(find_page(graph, origin)[0], find_page(graph, goal)[0])
    reached_from = run_steps(engine, graph, search).values
    if reached_from[search.goal] == _UNREACHED:
        return None
    chain = [search.goal]
    while chain[-1] != search.origin:
        chain.append(int(reached_from[chain[-1]]))
    return titles_of(graph, reversed(chain))
