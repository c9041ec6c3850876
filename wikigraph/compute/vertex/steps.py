"""Runs a vertex program. The values are one array in the driver, and the work on links is the engine's."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from minispark.fs import PathLike
from wikigraph.compute.checkpoint import LINKS, OF_STEPS, PARAMETERS, Checkpoint
from wikigraph.compute.vertex.colouring import DISTANCES, colour_classes
from wikigraph.compute.vertex.edges import NeighbourLists, all_links, in_lists, out_lists, with_weights
from wikigraph.compute.vertex.fingerprint import fingerprint
from wikigraph.compute.vertex.program import Pages, Program, Values
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph.graph import Graph
from wikigraph.native.arrays import Flags, Ints


class Finished(NamedTuple):
    """`visits` has the number of links that each partition followed, to gather or to activate."""

    values: Values
    steps: int
    visits: Ints


def run_steps(engine: Engine, graph: Graph, program: Program, directory: PathLike | None = None) -> Finished:
    pages = Pages(graph)
    values = np.array(program.start(pages))
    if values.shape[-1:] != (len(pages),):
        raise ValueError(f"start must give a value for each of the {len(pages)} pages, not an array of {values.shape}")
    deferred = (pages.out_degrees == 0) & (program.defers_sinks and not program.both_ways)
    active, step = program.first_active(values) & ~deferred, 0
    data, classes = _link_data_and_colours(graph, program)
    checkpoint = (
        None if directory is None else Checkpoint(engine, directory, OF_STEPS, graph, _settings(program, values, data))
    )
    if checkpoint and (saved := checkpoint.load()):
        step, values, active, data = saved["step"], saved["values"], saved["active"], saved.get(LINKS)
        if program.fixed_steps is not None and step > program.fixed_steps:
            raise checkpoint.unfit(f"is of step {step}, past where this program stops")

    graph = with_weights(graph, numbered=data is not None)
    inward, outward = in_lists(engine, graph), out_lists(engine, graph, to_sinks=data is not None or not deferred.any())
    work = _Work(engine, program, len(graph.partitions), data)
    gathers_from = [inward, outward] if program.both_ways else [inward]
    activates = [outward, inward] if program.both_ways else [outward]
    while _goes_on(program, values, step, active):
        if program.fixed_steps is not None:
            active = ~deferred
        for candidates in classes or [np.arange(step % program.phases, len(pages), program.phases)]:
            chosen = candidates[active[candidates]]
            if classes and not len(chosen):
                continue
            active[chosen], before = False, values.copy()
            program.apply(values, chosen, work.gather(gathers_from, before, chosen))
            for woken in work.scatter(activates, values, np.flatnonzero(program.scatter(before, values))):
                active[woken] = ~deferred[woken]
        step += 1
        engine.report("updating", step, program.fixed_steps, "step")
        if checkpoint:
            checkpoint.save(
                {"step": step}, {"values": values, "active": active} | ({} if data is None else {LINKS: data})
            )
    if deferred.any():
        sinks = np.flatnonzero(deferred)
        program.apply(values, sinks, work.gather(gathers_from, values.copy(), sinks))
    return Finished(values, step, work.visits)


def _link_data_and_colours(graph: Graph, program: Program) -> tuple[Values | None, list[Ints]]:
    """Both need all links in the driver."""
    # A program may have had an attribute of this name for ends of its own.
    if (distance := DISTANCES.get(program.consistency) if isinstance(program.consistency, str) else 0) is None:
        raise ValueError(f"consistency must be one of {', '.join(DISTANCES)}, not {program.consistency!r}")
    if program.phases != 1 and (distance or program.fixed_steps is not None):
        raise ValueError(
            "under edge or full consistency, and with `fixed_steps`, a step has all pages; leave `phases` at 1"
        )
    if not distance and not program._defines("start_links"):
        return None, []
    links = all_links(graph)
    data = None if (given := program.start_links(links)) is None else np.array(given)
    if data is not None and data.shape[-1:] != links.sources.shape:
        raise ValueError(f"start_links must give data for each of the {len(links.sources)} links, not {data.shape}")
    return data, colour_classes(graph.partitions.pages, links, distance) if distance else []


def _goes_on(program: Program, values: Values, step: int, active: Flags) -> bool:
    if program._defines("sync_values"):
        program.synced = program.sync_values(values)
    if program.fixed_steps is not None:
        return step < program.fixed_steps
    if step == program.max_steps and active.any():
        raise WikigraphError(f"there was no convergence in {step} steps: {active.sum():,} pages are still active.")
    return bool(active.any())


def _settings(program: Program, start: Values, data: Values | None) -> dict[str, Any]:
    """What tells one run from another: the class, its parameters and the first values."""
    simple = {name: value for name, value in vars(program).items() if isinstance(value, str | int | float)}
    for name in ("max_steps", "fixed_steps", *["synced"] * program._defines("sync_values")):
        simple.pop(name, None)
    first = hashlib.sha256(start.tobytes() + (b"" if data is None else data.tobytes())).hexdigest()[:8]
    return {
        "program": type(program).__qualname__,
        "start": first,
        **simple,
        **({} if program.fixed_steps is None else {"fixed_steps": "set"}),
        PARAMETERS: fingerprint(program._parameters()),
    }


class _Work:
    def __init__(self, engine: Engine, program: Program, partitions: int, data: Values | None) -> None:
        self._context, self._program, self._data = engine.context, program, data
        self.visits = np.zeros(partitions, np.int64)

    def gather(self, directions: list[RDD], values: Values, pages: Ints) -> Values:
        program = self._program
        identity = np.asarray(program.identity)
        gathered = np.full((*identity.shape, len(pages)), identity[..., None])
        for lists in directions:
            partial_results = self._on_lists(lists, partial(_gather, program), pages, values, self._data)
            # A hub's pieces are joined in their own order, wherever they were.
            for _, owners, results in sorted(partial_results, key=lambda result: result[0]):
                places = np.searchsorted(pages, owners)
                gathered[..., places] = _by_row(
                    program, lambda combine, a, b: combine(a, b), gathered[..., places], results
                )
        return gathered

    def scatter(self, directions: list[RDD], values: Values, pages: Ints) -> Iterator[Ints]:
        """Write the data of the links of `pages`, and give their neighbours."""
        for lists in directions:
            if self._data is not None and self._program._defines("scatter_links"):
                for numbers, data in self._on_lists(lists, partial(_scatter, self._program), pages, values, self._data):
                    self._data[..., numbers] = data
            if self._program.fixed_steps is None:
                yield from self._on_lists(lists, _distinct_neighbours, pages)

    def _on_lists(self, lists: RDD, task: Any, pages: Ints, *more: Any) -> list[Any]:
        """The program goes in the `task`: Spark's broadcasts cannot carry a class that a script defines."""
        if not len(pages):
            return []
        shared = self._context.broadcast((pages, *more))
        done = lists.mapPartitionsWithIndex(partial(_run_task, task, shared)).collect()
        shared.destroy()
        for partition, visits, _ in done:
            self.visits[partition] += visits
        return [result for _, _, result in done]


def _run_task(
    task: Any, shared: Any, partition: int, blocks: Iterable[NeighbourLists]
) -> Iterator[tuple[int, int, Any]]:
    pages, *more = shared.value
    for lists in blocks:
        owners, starts, neighbours = lists.expand(pages)
        if len(owners):
            yield partition, len(neighbours), task(lists, owners, starts, neighbours, *more)


def _gather(program: Program, lists: NeighbourLists, owners: Ints, starts: Ints, neighbours: Any, *shared: Any) -> Any:
    values, data = shared
    along = program.gather(values, neighbours, *(() if data is None else (data[..., lists.link_numbers(owners)],)))
    return (
        lists.piece,
        owners,
        _by_row(program, lambda combine, each: combine.reduceat(each, starts, -1), np.asarray(along)),
    )


def _by_row(program: Program, use: Any, *arrays: Any) -> Any:
    """A gather of several values may have a `combine` for each."""
    if isinstance(program.combine, tuple):
        return np.stack([use(*each) for each in zip(program.combine, *arrays, strict=True)])
    return use(program.combine, *arrays)


def _scatter(program: Program, lists: NeighbourLists, owners: Ints, starts: Ints, neighbours: Any, *shared: Any) -> Any:
    values, data = shared
    numbers, pages = lists.link_numbers(owners), np.repeat(owners, np.diff(starts, append=len(neighbours)))
    return numbers, program.scatter_links(values, pages, neighbours, data[..., numbers])


def _distinct_neighbours(_lists: NeighbourLists, _owners: Ints, _starts: Ints, neighbours: Any) -> Any:
    ordered = np.sort(neighbours)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]
