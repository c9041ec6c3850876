"""Runs a vertex program, step by step. The pages' values are one array in the driver, and tasks follow the links."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.compute.checkpoint import Checkpoint, RunSettings, RunState
from wikigraph.compute.vertex.colouring import colour_classes
from wikigraph.compute.vertex.edges import all_links
from wikigraph.compute.vertex.fingerprint import run_settings
from wikigraph.compute.vertex.following import LinkFollower, link_follower
from wikigraph.compute.vertex.program import AllLinks, Pages, Program, Values
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph.graph import Graph
from wikigraph.native.arrays import Flags, Ints

# Under each consistency model, two pages that are within so many links of each other are never updated together.
_DISTANCES = {"synchronous": 0, "vertex": 0, "edge": 1, "full": 2}


class Finished(NamedTuple):
    """`visits` has the number of links that each partition followed, to gather or to activate."""

    values: Values
    steps: int
    visits: Ints


@dataclass
class _StepState:
    """All that changes while a program runs, as it is after so many `steps`. A checkpoint holds exactly this."""

    steps: int
    values: Values
    is_active: Flags
    link_data: Values | None

    def to_saved(self) -> RunState:
        arrays = {"values": self.values, "active": self.is_active}
        if self.link_data is not None:
            arrays["links"] = self.link_data
        return RunState({"step": self.steps}, arrays)

    @staticmethod
    def from_saved(saved: RunState) -> "_StepState":
        arrays = saved.arrays
        return _StepState(saved.numbers["step"], arrays["values"], arrays["active"], arrays.get("links"))


@dataclass(frozen=True)
class _UpdateOrder:
    """Which pages are updated when.

    A *deferred* page is never active, and is updated once at the end. `colours` has the pages of each colour under
    edge or full consistency, and is otherwise None.
    """

    is_deferred: Flags
    colours: list[Ints] | None


def run_steps(engine: Engine, graph: Graph, program: Program, checkpoint: Checkpoint | None = None) -> Finished:
    state, order = _prepare(graph, program)
    settings: RunSettings = {}
    if checkpoint:
        settings = run_settings(program, state.values, state.link_data)
        state = _saved_state(checkpoint, settings, program) or state

    has_deferred = bool(order.is_deferred.any())
    links = link_follower(engine, graph, program, has_link_data=state.link_data is not None, has_deferred=has_deferred)
    while True:
        if program._defines("sync_values"):
            program.synced = program.sync_values(state.values)
        if _is_finished(program, state):
            break
        _step(program, links, order, state)
        engine.report("updating", state.steps, program.fixed_steps, "step")
        if checkpoint:
            checkpoint.save(settings, state.to_saved())

    if has_deferred:
        sinks = np.flatnonzero(order.is_deferred)
        program.apply(state.values, sinks, links.gather(sinks, state.values.copy(), state.link_data))
    return Finished(state.values, state.steps, links.visits)


def _prepare(graph: Graph, program: Program) -> tuple[_StepState, _UpdateOrder]:
    """Ask the program for its first state, and settle the order of updates."""
    pages = Pages(graph)
    values = _first_values(program, pages)
    is_deferred = _deferred_pages(program, pages)
    is_active = program.first_active(values) & ~is_deferred
    distance = _consistency_distance(program)
    link_data = None
    colours = None
    if distance or program._defines("start_links"):  # Only these need all links in the driver.
        links = all_links(graph)
        link_data = _first_link_data(program, links)
        if distance:
            colours = colour_classes(len(pages), links, distance)
    return _StepState(0, values, is_active, link_data), _UpdateOrder(is_deferred, colours)


def _first_values(program: Program, pages: Pages) -> Values:
    values = np.array(program.start(pages))
    if values.shape[-1:] != (len(pages),):
        raise ValueError(f"start must give a value for each of the {len(pages)} pages, not an array of {values.shape}")
    return values


def _deferred_pages(program: Program, pages: Pages) -> Flags:
    """No page gathers from a page without links, unless links count both ways."""
    if program.defers_sinks and not program.both_ways:
        return pages.out_degrees == 0
    return np.zeros(len(pages), np.bool_)


def _consistency_distance(program: Program) -> int:
    if not isinstance(program.consistency, str) or program.consistency not in _DISTANCES:
        raise ValueError(f"consistency must be one of {', '.join(_DISTANCES)}, not {program.consistency!r}")
    distance = _DISTANCES[program.consistency]
    if program.phases != 1 and (distance or program.fixed_steps is not None):
        raise ValueError(
            "under edge or full consistency, and with `fixed_steps`, a step has all pages; leave `phases` at 1"
        )
    return distance


def _first_link_data(program: Program, links: AllLinks) -> Values | None:
    given = program.start_links(links)
    if given is None:
        return None
    data = np.array(given)
    if data.shape[-1:] != links.sources.shape:
        raise ValueError(f"start_links must give data for each of the {len(links.sources)} links, not {data.shape}")
    return data


def _saved_state(checkpoint: Checkpoint, settings: RunSettings, program: Program) -> _StepState | None:
    saved = checkpoint.resume(settings)
    if saved is None:
        return None
    state = _StepState.from_saved(saved)
    if program.fixed_steps is not None and state.steps > program.fixed_steps:
        raise checkpoint.unfit(f"is of step {state.steps}, past where this program stops")
    return state


def _is_finished(program: Program, state: _StepState) -> bool:
    if program.fixed_steps is not None:
        return state.steps >= program.fixed_steps
    if not state.is_active.any():
        return True
    if state.steps == program.max_steps:
        raise WikigraphError(
            f"there was no convergence in {state.steps} steps: {state.is_active.sum():,} pages are still active."
        )
    return False


def _step(program: Program, links: LinkFollower, order: _UpdateOrder, state: _StepState) -> None:
    """Update the active pages of this step's phase together, or else those of one colour after another."""
    if program.fixed_steps is not None:
        state.is_active = ~order.is_deferred
    if order.colours is None:
        phase = np.arange(state.steps % program.phases, len(state.is_active), program.phases)
        _update(program, links, order, state, phase[state.is_active[phase]])
    else:
        for colour in order.colours:
            pages = colour[state.is_active[colour]]
            if len(pages):
                _update(program, links, order, state, pages)
    state.steps += 1


def _update(program: Program, links: LinkFollower, order: _UpdateOrder, state: _StepState, pages: Ints) -> None:
    """Gather, apply and scatter, for some pages together."""
    state.is_active[pages] = False
    before = state.values.copy()
    program.apply(state.values, pages, links.gather(pages, before, state.link_data))
    scattering = np.flatnonzero(program.scatter(before, state.values))
    if state.link_data is not None and program._defines("scatter_links"):
        links.write_link_data(scattering, state.values, state.link_data)
    if program.fixed_steps is None:  # With fixed steps, every page is active anyway.
        for neighbours in links.neighbours_to_activate(scattering):
            state.is_active[neighbours] = ~order.is_deferred[neighbours]
