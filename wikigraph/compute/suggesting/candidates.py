"""Chooses the pages that an article's mentions can mean, and for each the mention that would become the link."""

from dataclasses import dataclass

import numpy as np

from wikigraph.columns.arrays import starts_of_groups, starts_of_runs
from wikigraph.compute.suggesting import characters as kinds
from wikigraph.compute.suggesting.anchors import REDIRECT
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.knowledge import Knowledge
from wikigraph.compute.suggesting.mention_kernels import HAS_LETTER, weigh_overlaps
from wikigraph.compute.suggesting.mentions import mentions_in, paired
from wikigraph.compute.suggesting.readings import LEAST_MERIT, Readings, read_uses
from wikigraph.compute.suggesting.token_kernels import BOLD, IN_LIST, IN_TABLE, LINKED
from wikigraph.native.arrays import Array, Flags, Float32s, Int32s, Ints, Records

# A rival that has at least this share of a merit counts: a longer mention covers, and an earlier one gets the link.
_SHARE_THAT_COUNTS = 0.5
_WEIGHT_WHEN_COVERED = np.float32(0.1)


@dataclass(frozen=True)
class Candidates:
    """A row for each article and target, in that order. `best` has each one's reading of the highest weight."""

    best: Readings
    # The mention of that reading, and the merits of the mentions that overlap it, as `weigh_overlaps` gives them.
    mention: Records
    longer_rival: Float32s
    shorter_rival: Float32s
    # The merit of the best reading of the same text.
    merit_of_text: Float32s
    # Its merit, or much less if a longer mention covers it.
    weight: Float32s
    # Of all its readings: their number, and the number of their mentions that no longer one covers.
    reading_count: Ints
    mention_count: Ints
    mention_to_link: Records
    # For each article.
    token_counts: Int32s


@dataclass(frozen=True)
class _Uses:
    """For each use of a text in an article, the mention that stands for it: its first of the least `drawback`."""

    mentions: Records
    # The number of the mention in the block, which says which of two comes first.
    number: Ints
    merit: Float32s
    longer_rival: Float32s
    shorter_rival: Float32s
    # "York" in "New York" is covered.
    is_covered: Flags
    is_inside_link: Flags
    # How many of the use's mentions are not covered.
    free_mentions: Ints

    def drawback(self) -> Ints:
        return _drawback(self.is_inside_link, self.is_covered)


def find_candidates(articles: Articles, knowledge: Knowledge, *, as_if_unlinked: bool) -> Candidates:
    """Unless the articles are taken `as_if_unlinked`, a mention inside a link is chosen only if there is no other."""
    mentions, token_counts = mentions_in(articles, knowledge.search)
    mentions = mentions.compress(_could_be_links(mentions))
    pairs, use_of_mention = np.unique(paired(mentions["article"], mentions["entry"]), return_inverse=True)
    readings = read_uses(pairs, articles, knowledge, as_if_unlinked=as_if_unlinked)
    merit_of_use = np.zeros(len(pairs), np.float32)
    np.maximum.at(merit_of_use, readings.use, readings.merit)
    uses = _choose_mentions(mentions, use_of_mention, merit_of_use, as_if_unlinked=as_if_unlinked)

    readings, weights = _by_target_and_weight(readings, uses)
    is_best = starts_of_groups(readings.article, readings.target)
    best = np.flatnonzero(is_best)
    best_use = readings.use[best]
    return Candidates(
        best=readings.take(best),
        mention=uses.mentions.take(uses.number[best_use]),
        longer_rival=uses.longer_rival[best_use],
        shorter_rival=uses.shorter_rival[best_use],
        merit_of_text=uses.merit[best_use],
        weight=weights[best],
        reading_count=np.diff(best, append=len(weights)),
        mention_count=np.add.reduceat(uses.free_mentions[readings.use], best),
        mention_to_link=uses.mentions.take(_earliest_credible(readings, weights, is_best, uses)),
        token_counts=token_counts,
    )


def _could_be_links(mentions: Records) -> Flags:
    """Bare numbers could not, nor the bold words of the lead, which name the article itself."""
    starts_with_word = mentions["kind"] <= kinds.UNSPACED
    has_letter = mentions["flags"] & HAS_LETTER > 0
    is_own_name = (mentions["flags"] & (BOLD | IN_LIST | IN_TABLE) == BOLD) & (mentions["section"] == 0)
    could_be: Flags = starts_with_word & has_letter & ~is_own_name
    return could_be


def _drawback(is_inside_link: Flags, is_covered: Flags) -> Ints:
    return 2 * is_inside_link.astype(np.int64) + is_covered


def _choose_mentions(mentions: Records, use_of_mention: Ints, merit_of_use: Float32s, *, as_if_unlinked: bool) -> _Uses:
    """A use without a reading has no merit. It gets a mention that nothing reads."""
    has_reading = merit_of_use[use_of_mention] > 0
    mentions = mentions.compress(has_reading)
    use_of_mention = use_of_mention[has_reading]
    merits = merit_of_use[use_of_mention]
    longer = np.zeros(len(mentions), np.float32)
    shorter = np.zeros(len(mentions), np.float32)
    weigh_overlaps(mentions, merits, longer, shorter)
    is_covered = longer > _SHARE_THAT_COUNTS * merits
    is_inside_link = (mentions["flags"] & LINKED > 0) & (not as_if_unlinked)

    by_use = np.lexsort((_drawback(is_inside_link, is_covered), use_of_mention))
    chosen = by_use[starts_of_runs(use_of_mention[by_use])]

    def for_each_use(values: Array) -> Array:
        spread = np.zeros(len(merit_of_use), values.dtype)
        spread[use_of_mention[chosen]] = values[chosen]
        return spread

    return _Uses(
        mentions=mentions,
        number=for_each_use(np.arange(len(mentions))),
        merit=merit_of_use,
        longer_rival=for_each_use(longer),
        shorter_rival=for_each_use(shorter),
        is_covered=for_each_use(is_covered),
        is_inside_link=for_each_use(is_inside_link),
        free_mentions=np.bincount(use_of_mention[~is_covered], minlength=len(merit_of_use)),
    )


def _by_target_and_weight(readings: Readings, uses: _Uses) -> tuple[Readings, Float32s]:
    """The readings and their weights, in the order of their articles and targets, and then the best first."""
    weights = np.where(uses.is_covered[readings.use], _WEIGHT_WHEN_COVERED * readings.merit, readings.merit)
    pairs = paired(readings.article, readings.target)
    order = np.lexsort((uses.number[readings.use], -weights, uses.is_inside_link[readings.use], pairs))
    return readings.take(order), weights[order]


def _earliest_credible(readings: Readings, weights: Float32s, is_best: Flags, uses: _Uses) -> Ints:
    """For each candidate, the number of its first mention that is its name, or is nearly as good as its best one."""
    best = np.flatnonzero(is_best)
    its_best = best[np.cumsum(is_best) - 1]
    drawbacks = uses.drawback()[readings.use]
    is_name = (readings.kind >= REDIRECT) & (readings.merit >= LEAST_MERIT)
    is_nearly_as_good = weights >= _SHARE_THAT_COUNTS * weights[its_best]
    is_credible = (is_name | is_nearly_as_good) & (drawbacks <= drawbacks[its_best])
    earliest: Ints = np.minimum.reduceat(np.where(is_credible, uses.number[readings.use], len(uses.mentions)), best)
    return earliest
