"""Follows redirects and drops red links, by joins on the engine.

A directory maps each page's title to an entry: one byte for its state, and then the title that it leads to.
"""

import logging
from collections import Counter
from dataclasses import replace
from functools import partial
from operator import attrgetter, itemgetter

import numpy as np

from minispark import RDD
from wikigraph.columns.blocks import Links
from wikigraph.columns.lookup import Shard, build_shards, look_up
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.links import BROKEN_REDIRECT, LINKS, LOOP, RED_LINK, REPEATED
from wikigraph.links.rules.mediawiki.block import NOWHERE, PageLinks
from wikigraph.links.rules.mediawiki.scanner import Settings
from wikigraph.links.variant_targets import with_variants
from wikigraph.native.arrays import Bytes

log = logging.getLogger(__name__)

# The title is a page's; it redirects to a page; to a title that no page has; or to one not yet looked up.
PAGE, REDIRECT, BROKEN, PENDING = b"PRB?"
ABSENT = 0


def resolve(engine: Engine, blocks: RDD, settings: Settings) -> tuple[RDD, Counter[str]]:
    """`(i, PageLinks)` pairs as cached `(i, Links)` pairs, and the counts of what became of links."""
    directory = engine.cache(build_shards(blocks.mapValues(partial(_entries, settings.resolves))))
    blocks = with_variants(engine, blocks, directory, settings.wiki)
    if settings.resolves:
        directory = follow_chains(engine, directory)
    answers = look_up(directory, blocks.mapValues(attrgetter("targets")))
    judged = engine.cache(blocks.join(answers).mapValues(partial(_links, settings.drops_red_links)))
    counts = sum(judged.values().map(itemgetter(1)).collect(), Counter[str]())
    blocks.unpersist()
    missing = counts[RED_LINK] + counts[BROKEN_REDIRECT]
    if settings.drops_red_links and missing > counts[LINKS] + counts[REPEATED]:
        log.warning(
            "most targets (%s links) are not in the dump, so it looks partial. Give all its parts, or keep these "
            'links with `red_links="keep"`',
            f"{missing:,}",
        )
    warn_of_repeats(directory)
    return judged.mapValues(itemgetter(0)), counts


def warn_of_repeats(directory: RDD) -> None:
    if repeats := sum(directory.values().map(attrgetter("repeats")).collect()):
        log.warning("%s pages have the title of an earlier one, and the links of both count", f"{repeats:,}")


def _entries(resolves: bool, block: PageLinks) -> tuple[Spans, Strings]:
    targets = block.redirects()
    if not resolves:
        targets = Spans(targets.data, targets.starts, targets.starts)
    return block.titles(), with_states(np.where(targets.ends > targets.starts, PENDING, PAGE), targets)


def follow_chains(engine: Engine, directory: RDD) -> RDD:
    """Each round, a pending entry takes over that of its target, so the distance covered doubles.

    While any pending chain has an end, some entry reaches one in each round. What is left then are loops.
    """
    before, pending = -1, _count_pending(directory)
    while pending not in (0, before):
        answers = look_up(directory, directory.mapValues(lambda shard: _pending_targets(shard).packed()))
        previous, directory = directory, engine.cache(directory.join(answers).mapValues(_advance))
        before, pending = pending, _count_pending(directory)
        previous.unpersist()
    return directory


def _count_pending(directory: RDD) -> int:
    return sum(directory.values().map(lambda shard: len(_pending_targets(shard).starts)).collect())


def _pending_targets(shard: Shard) -> Spans:
    entries = shard.values.spans()
    return entries.select(entries.first_bytes() == PENDING).without_first_byte()


def _advance(joined: tuple[Shard, Strings]) -> Shard:
    shard, answers = joined
    states, targets = destinations(_pending_targets(shard).packed(), answers)
    states[states == PAGE], states[states == ABSENT] = REDIRECT, BROKEN
    order = np.arange(len(shard.values))
    order[shard.values.spans().first_bytes() == PENDING] = len(order) + np.arange(len(answers))
    return replace(shard, values=Strings.concatenate([shard.values, with_states(states, targets)]).take(order))


def destinations(asked: Strings, answers: Strings) -> tuple[Bytes, Spans]:
    """The state of each title that was asked about, and where it leads: to itself, if its entry names no other."""
    data, starts, ends = Strings.concatenate([asked, answers]).spans()
    count = len(asked)
    leads_on = ends[count:] - starts[count:] > 1
    chosen = np.where(leads_on, starts[count:] + 1, starts[:count]), np.where(leads_on, ends[count:], ends[:count])
    return answers.spans().first_bytes(), Spans(data, *chosen)


def with_states(states: Bytes, targets: Spans) -> Strings:
    # Each is copied with the byte before it, to make room for its state.
    shifted = np.concatenate([np.zeros(1, np.uint8), targets.data])
    entries = Spans(shifted, targets.starts, targets.ends + 1).packed()
    entries.data[entries.offsets[:-1]] = states
    return entries


def _links(drops_red_links: bool, joined: tuple[PageLinks, Strings]) -> tuple[Links, Counter[str]]:
    block, answers = joined
    states, targets = destinations(block.targets, answers)
    leads_nowhere = targets.first_bytes() == NOWHERE[0]
    reasons = {
        LOOP: states == PENDING,
        BROKEN_REDIRECT: leads_nowhere | ((states == BROKEN) & drops_red_links),
        RED_LINK: (states == ABSENT) & drops_red_links,
    }
    return block.links(targets, reasons)
