"""Runs a vertex program. The values are one array in the driver, and the work on links is the engine's."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from minispark.fs import PathLike
from wikigraph.compute.checkpoint import PARAMETERS, Checkpoint
from wikigraph.compute.vertex.edges import Lists, in_lists, out_lists
from wikigraph.compute.vertex.fingerprint import fingerprint
from wikigraph.compute.vertex.program import Pages, Program, Values
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph.graph import Graph
from wikigraph.native.arrays import Ints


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
    checkpoint = (
        None if directory is None else Checkpoint(engine, directory, "program", graph, _settings(program, values))
    )
    if checkpoint and (saved := checkpoint.load()):
        step, values, active = saved["step"], saved["values"], saved["active"]

    inward, outward = in_lists(engine, graph), out_lists(engine, graph, to_sinks=not deferred.any())
    work = _Work(engine, program, len(graph.partitions))
    gathers_from = [inward, outward] if program.both_ways else [inward]
    activates = [outward, inward] if program.both_ways else [outward]
    while active.any():
        if step == program.max_steps:
            raise WikigraphError(f"there was no convergence in {step} steps: {active.sum():,} pages are still active.")
        phase = step % program.phases
        chosen = phase + program.phases * np.flatnonzero(active[phase :: program.phases])
        active[chosen], before = False, values.copy()
        program.apply(values, chosen, work.gather(gathers_from, before, chosen))
        for woken in work.neighbours(activates, np.flatnonzero(program.scatter(before, values))):
            active[woken] = True
        step += 1
        engine.report("updating", step, None, "step")
        if checkpoint:
            checkpoint.save({"step": step}, {"values": values, "active": active})
    if deferred.any():
        sinks = np.flatnonzero(deferred)
        program.apply(values, sinks, work.gather(gathers_from, values.copy(), sinks))
    return Finished(values, step, work.visits)


def _settings(program: Program, start: Values) -> dict[str, Any]:
    """What tells one run from another: the class, its parameters and the first values."""
    simple = {name: value for name, value in vars(program).items() if isinstance(value, str | int | float)}
    simple.pop("max_steps", None)
    first = hashlib.sha256(start.tobytes()).hexdigest()[:8]
    return {
        "program": type(program).__qualname__,
        "start": first,
        **simple,
        PARAMETERS: fingerprint(program._parameters()),
    }


class _Work:
    def __init__(self, engine: Engine, program: Program, partitions: int) -> None:
        self._context, self._program = engine.context, program
        self.visits = np.zeros(partitions, np.int64)

    def gather(self, directions: list[RDD], values: Values, pages: Ints) -> Values:
        program = self._program
        gathered = np.full(len(pages), program.identity)
        for lists in directions:
            partial_results = self._on_lists(lists, _gather, pages, program, values)
            # A hub's pieces are joined in their own order, wherever they were.
            for _, owners, results in sorted(partial_results, key=lambda result: result[0]):
                places = np.searchsorted(pages, owners)
                gathered[places] = program.combine(gathered[places], results)
        return gathered

    def neighbours(self, directions: list[RDD], pages: Ints) -> Iterator[Ints]:
        return (woken for lists in directions for woken in self._on_lists(lists, _distinct_neighbours, pages))

    def _on_lists(self, lists: RDD, task: Any, pages: Ints, *more: Any) -> list[Any]:
        if not len(pages):
            return []
        shared = self._context.broadcast((pages, *more))
        done = lists.mapPartitionsWithIndex(partial(_run_task, task, shared)).collect()
        shared.destroy()
        for partition, visits, _ in done:
            self.visits[partition] += visits
        return [result for _, _, result in done]


def _run_task(task: Any, shared: Any, partition: int, blocks: Iterable[Lists]) -> Iterator[tuple[int, int, Any]]:
    pages, *more = shared.value
    for lists in blocks:
        owners, starts, neighbours = lists.expand(pages)
        if len(owners):
            yield partition, len(neighbours), task(lists.piece, owners, starts, neighbours, *more)


def _gather(piece: int, owners: Ints, starts: Ints, neighbours: Any, program: Program, values: Values) -> Any:
    return piece, owners, program.combine.reduceat(program.gather(values, neighbours), starts)


def _distinct_neighbours(_piece: int, _owners: Ints, _starts: Ints, neighbours: Any) -> Any:
    ordered = np.sort(neighbours)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]
