"""The part of a vertex program that runs in tasks: following the links of the pages that the driver names."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import starts_of_runs
from wikigraph.compute.vertex.edges import (
    FollowedLinks,
    NeighbourLists,
    in_lists,
    out_lists,
    with_link_numbers,
    without_weights,
)
from wikigraph.compute.vertex.program import Program, Values
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.native.arrays import Ids, Ints

Given = TypeVar("Given")
Found = TypeVar("Found")


class _GatherInput(NamedTuple):
    values: Values
    link_data: Values | None


class _PartialGather(NamedTuple):
    """What the `pages` gathered along one `piece` of their lists. Only a hub's list has more than one piece."""

    piece: int
    pages: Ints
    gathered: Values


class _ScatterInput(NamedTuple):
    values: Values
    link_data: Values


class _NewLinkData(NamedTuple):
    link_numbers: Ints
    data: Values


class LinkFollower:
    """Follows a program's links on the engine. `visits` counts the links that each partition has followed.

    `gathers_from` and `scatters_to` have an RDD of NeighbourLists for each direction in which links count.
    """

    def __init__(
        self, engine: Engine, program: Program, gathers_from: list[RDD], scatters_to: list[RDD], partitions: int
    ) -> None:
        self._context = engine.context
        self._program = program
        self._gathers_from = gathers_from
        self._scatters_to = scatters_to
        self.visits = np.zeros(partitions, np.int64)

    def gather(self, pages: Ints, values: Values, link_data: Values | None) -> Values:
        """For each of the ascending `pages`, all that comes along its links, combined."""
        program = self._program
        identity = np.asarray(program.identity)
        gathered = np.full((*identity.shape, len(pages)), identity[..., None])
        for lists in self._gathers_from:
            parts = self._follow(lists, pages, partial(_gather, program), _GatherInput(values, link_data))
            # A hub's pieces are combined in their own order, so no rounding depends on which partition had them.
            for part in sorted(parts, key=lambda part: part.piece):
                places = np.searchsorted(pages, part.pages)
                gathered[..., places] = _combine_pairs(program, gathered[..., places], part.gathered)
        return gathered

    def write_link_data(self, pages: Ints, values: Values, link_data: Values) -> None:
        """Update `link_data` in place, with what `scatter_links` gives for the links of the ascending `pages`."""
        for lists in self._scatters_to:
            for new in self._follow(lists, pages, partial(_scatter, self._program), _ScatterInput(values, link_data)):
                link_data[..., new.link_numbers] = new.data

    def neighbours_to_activate(self, pages: Ints) -> Iterator[Ids]:
        """The pages that the ascending `pages` link to, in several arrays, which may overlap."""
        for lists in self._scatters_to:
            yield from self._follow(lists, pages, _distinct_neighbours, None)

    def _follow(
        self, lists: RDD, pages: Ints, task: Callable[[FollowedLinks, Given], Found], given: Given
    ) -> list[Found]:
        """Run the `task` on every block of `lists` in which some of the `pages` have links.

        The large arrays are broadcast. The program must travel in the `task`, because a broadcast of Apache Spark
        cannot carry a class that a script defines.
        """
        if not len(pages):
            return []
        shared = self._context.broadcast((pages, given))
        outcomes = lists.mapPartitionsWithIndex(partial(_run_task, task, shared)).collect()
        shared.destroy()
        for outcome in outcomes:
            self.visits[outcome.partition] += outcome.visits
        return [outcome.found for outcome in outcomes]


def link_follower(
    engine: Engine, graph: Graph, program: Program, *, has_link_data: bool, has_deferred: bool
) -> LinkFollower:
    """Make the lists of neighbours that the program needs."""
    graph = with_link_numbers(graph) if has_link_data else without_weights(graph)
    inward = in_lists(engine, graph)
    # A deferred sink is never activated, so a link to it matters only if it has data to be written.
    outward = out_lists(engine, graph, to_sinks=has_link_data or not has_deferred)
    if program.both_ways:
        return LinkFollower(engine, program, [inward, outward], [outward, inward], len(graph.partitions))
    return LinkFollower(engine, program, [inward], [outward], len(graph.partitions))


class _BlockOutcome(NamedTuple, Generic[Found]):
    """What a task `found` in one block of lists, by following so many links."""

    partition: int
    visits: int
    found: Found


def _run_task(
    task: Callable[[FollowedLinks, Given], Found],
    shared: Broadcast[tuple[Ints, Given]],
    partition: int,
    blocks: Iterable[NeighbourLists],
) -> Iterator[_BlockOutcome[Found]]:
    pages, given = shared.value
    for lists in blocks:
        links = lists.follow(pages)
        if len(links.pages):
            yield _BlockOutcome(partition, len(links.neighbours), task(links, given))


def _gather(program: Program, links: FollowedLinks, given: _GatherInput) -> _PartialGather:
    gather: Callable[..., Values] = program.gather  # It takes a third argument exactly if the links have data.
    if given.link_data is None:
        along_links = gather(given.values, links.neighbours)
    else:
        along_links = gather(given.values, links.neighbours, given.link_data[..., links.numbers()])
    gathered = _combine_runs(program, np.asarray(along_links), links.starts)
    return _PartialGather(links.lists.piece, links.pages, gathered)


def _scatter(program: Program, links: FollowedLinks, given: _ScatterInput) -> _NewLinkData:
    numbers = links.numbers()
    data = program.scatter_links(given.values, links.page_of_each(), links.neighbours, given.link_data[..., numbers])
    return _NewLinkData(numbers, data)


def _distinct_neighbours(links: FollowedLinks, _given: None) -> Ids:
    ordered = np.sort(links.neighbours)
    return ordered[starts_of_runs(ordered)]


def _combine_runs(program: Program, along_links: Values, starts: Ints) -> Values:
    """Combine each run of values into one. A tuple as `combine` has a ufunc for each row."""
    if isinstance(program.combine, tuple):
        rows = zip(program.combine, along_links, strict=True)
        return np.stack([combine.reduceat(row, starts, axis=-1) for combine, row in rows])
    return program.combine.reduceat(along_links, starts, axis=-1)


def _combine_pairs(program: Program, left: Values, right: Values) -> Values:
    """Combine two arrays, value by value. A tuple as `combine` has a ufunc for each row."""
    if isinstance(program.combine, tuple):
        rows = zip(program.combine, left, right, strict=True)
        return np.stack([combine(left_row, right_row) for combine, left_row, right_row in rows])
    return program.combine(left, right)
