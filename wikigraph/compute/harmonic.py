"""Harmonic centrality, estimated by HyperBall (Boldi and Vigna).

A page's *ball* of radius r has the pages that reach it in at most r links. It is the union of the page itself and the
balls of radius r - 1 of the pages that link to it. A page that joins a ball in round r adds 1 / r to its centrality.

A ball is kept as a HyperLogLog *counter*. Each page is dealt one of the counter's *registers* and a random *level*, and
a register holds the highest level of its pages. Those levels tell about how many pages the ball has, and the counter of
a union is the maximum, register by register.

Counters that are precise enough would take kilobytes a page. So the pages are dealt into *groups*, and each group has a
run with small counters that see only its pages. The runs' sums add up to the whole, and their errors mostly cancel.

Only a counter that has grown is sent on. A register rises about log n times, so even a chain of n pages takes only
about n log n steps.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import NamedTuple

import numpy as np

from minispark import usable_cores
from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.harmonic_kernels import (
    HIGHEST_LEVEL,
    REGISTERS,
    Balls,
    count_links_from_others,
    estimate_size,
    grow_balls,
)
from wikigraph.engine.protocols import Engine
from wikigraph.native.arrays import Bytes, Floats, Ints

# With more groups, the time grows in proportion, and the error shrinks by the square root.
GROUPS = 16
# What the arrays of one run take for each page: two counters, two floats, two ids and a flag.
_RUN_BYTES_A_PAGE = 2 * REGISTERS + 2 * 8 + 2 * 4 + 1
# The best of so many random deals is used for a group.
_DEALS = 16
# A kernel returns once so many pages have sent their counters, so that Ctrl-C need not wait for a whole run.
_PAGES_A_CALL = 1 << 20


def _bytes_in_memory(size: int) -> Bytes:
    return np.empty(size, np.uint8)


class RunResources(NamedTuple):
    """What the runs may use. No bit of the result depends on it."""

    runs_at_once: int = 1
    # Gives room for so many bytes of counters, in memory or in a mapped file.
    allocate: Callable[[int], Bytes] = _bytes_in_memory

    @staticmethod
    def of(engine: Engine, pages: int, scratch_bytes: Callable[[int], Bytes]) -> "RunResources":
        """A run for each worker that the memory has room for. With room for none, the counters go to scratch files."""
        # No task runs meanwhile, so the driver can take twice its share. That is half of the memory.
        affordable_runs = 2 * engine.driver_bytes // (_RUN_BYTES_A_PAGE * pages)
        if not affordable_runs:
            return RunResources(1, scratch_bytes)
        # On a cluster, the engine has more workers than the driver has cores.
        return RunResources(min(affordable_runs, engine.workers, usable_cores()))


class _Deal(NamedTuple):
    """A register and a level for each page of a group."""

    registers: Ints
    levels: Bytes

    def error(self) -> float:
        """By how many pages the counter of the whole group is wrong."""
        counter = np.zeros(REGISTERS, np.uint8)
        np.maximum.at(counter, self.registers, self.levels)
        return abs(estimate_size(counter, 0) - len(self.levels))


def harmonic_centrality(
    links_out: AdjacencyLists, resources: RunResources, report: Callable[[int], None], seed: int = 0
) -> Floats:
    """For each page, the sum of 1 / distance from every other page. `report` is told how many groups are done."""
    # The pages at distance 1 add the most each, and need no estimate.
    sums = np.zeros(links_out.pages)
    count_links_from_others(links_out, sums)

    all_balls = [new_balls(links_out.pages, resources.allocate) for _ in range(min(GROUPS, resources.runs_at_once))]
    is_cancelled = Event()
    run = partial(_run_group, links_out, seed, is_cancelled)
    report(0)
    with ThreadPoolExecutor(len(all_balls)) as threads:
        try:
            for first in range(0, GROUPS, len(all_balls)):
                groups = range(first, min(GROUPS, first + len(all_balls)))
                # The groups are added in their order, so the rounding is the same for any number of threads.
                for group, group_sums in zip(groups, threads.map(run, groups, all_balls), strict=True):
                    sums += group_sums
                    report(group + 1)
        finally:
            is_cancelled.set()
    return sums


def new_balls(pages: int, allocate: Callable[[int], Bytes]) -> Balls:
    """Arrays for one run at a time. All but `has_grown` are left uninitialised."""
    size = pages * REGISTERS
    # One allocation, so that a scratch disk is asked for all the room at once.
    room = allocate(2 * size + REGISTERS)
    # A counter that lay across two lines of the processor's cache would be twice as slow to fetch.
    start = -room.ctypes.data % REGISTERS
    return Balls(
        counters=room[start : start + size],
        sizes=np.empty(pages),
        sums=np.empty(pages),
        senders=np.empty(pages, np.uint32),
        sent=room[start + size : start + 2 * size],
        grown=np.empty(pages + 1, np.uint32),
        has_grown=np.zeros(pages, np.bool_),
    )


def _run_group(links_out: AdjacencyLists, seed: int, is_cancelled: Event, group: int, balls: Balls) -> Floats:
    """For each page, the sum of 1 / distance from the group's pages that are at least two links away."""
    members = np.arange(group, links_out.pages, GROUPS)
    deal = _fair_deal(len(members), np.random.PCG64([seed, group]))
    balls.counters.fill(0)
    balls.counters[members * REGISTERS + deal.registers] = deal.levels
    balls.sizes.fill(0)
    balls.sums.fill(0)
    balls.grown[: len(members)] = members

    grown_count = len(members)
    radius = 0
    while grown_count and not is_cancelled.is_set():
        grown_count, radius = grow_balls(links_out, balls, grown_count, radius, _PAGES_A_CALL)
    return balls.sums


def _fair_deal(pages: int, generator: np.random.PCG64) -> _Deal:
    """A random deal by which the whole group's counter is about right.

    In a wiki, most balls end up with most pages. They would all share the error of that one counter.
    """
    return min((_random_deal(pages, generator) for _ in range(_DEALS)), key=_Deal.error)


def _random_deal(pages: int, generator: np.random.PCG64) -> _Deal:
    """Half of the pages get level 1, a quarter level 2, and so on. Raw bits are the same in every release of NumPy."""
    bits = generator.random_raw(pages)
    registers = (bits % REGISTERS).astype(np.int64)
    # A number of 30 random bits is that long half of the time, one bit shorter a quarter of the time, and so on.
    _, bit_lengths = np.frexp(bits >> (64 - (HIGHEST_LEVEL - 1)))
    return _Deal(registers, (HIGHEST_LEVEL - bit_lengths).astype(np.uint8))
