"""Chooses the pages that an article's mentions can mean.

The model learns from articles that have their links, and is then asked about links that are absent. So an article is
always seen as if it had no links: its own share is taken out of every count, here and in `clues`.
"""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from wikigraph.columns.arrays import starts_of_runs
from wikigraph.compute.suggesting import characters as kinds
from wikigraph.compute.suggesting.anchors import LINK_TEXT, REDIRECT
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.knowledge import Knowledge
from wikigraph.compute.suggesting.list_kernels import are_listed, places_in_lists
from wikigraph.compute.suggesting.mention_kernels import FORMS, HAS_ENDING, HAS_LETTER, weigh_overlaps
from wikigraph.compute.suggesting.mentions import ExistingLinks, mentions_in, paired, unpaired
from wikigraph.compute.suggesting.token_kernels import BOLD, IN_LIST, IN_TABLE, IS_CAPITALISED, LINKED
from wikigraph.native.arrays import Array, Flags, Float32s, Floats, Int32s, Ints, Records

# A name counts as so much of a link, by its kind: link text, short name, redirect, title.
_LINKS_OF_A_NAME = np.array([0, 0.15, 0.3, 0.5], np.float32)
# A link that has the text in its other case counts as so much of one.
_SHARE_OF_OTHER_CASE = 0.1
_LEAST_MERIT = 0.01
# An orphan keeps about so many of the pages that have its name, however many they are.
_TRIES_FOR_AN_ORPHAN = 100
# A smaller count has too few examples for the model to learn it by heart.
_LEAST_BLURRED = 6
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
# A suggestion goes to an earlier mention than its best one if that has at least this share of its merit.
_SHARE_OF_BEST_MERIT = 0.5


@dataclass(frozen=True)
class Readings:
    """A *reading* is a form of a text that an article has, with one of its senses. The counts are of other pages.

    `merit` is a rough chance of a link: the share of the pages with the text that link it to the target.
    """

    article: Ints
    # The number of the article's use of this form, among all uses in the block.
    use: Ints
    target: Int32s
    kind: Array
    form: Ints
    is_linked: Flags
    pages: Int32s
    links: Array
    other_case_links: Int32s
    linking: Array
    merit: Float32s

    def take(self, rows: Array) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})


@dataclass(frozen=True)
class Candidates:
    """A row for each article and target, in that order. `best` has each one's reading of the highest merit."""

    best: Readings
    # The mention of that reading, and the merits of the mentions that overlap it, as `weigh_overlaps` gives them.
    mention: Records
    longer_rival: Float32s
    shorter_rival: Float32s
    # The merit of the best reading of the same text.
    merit_of_text: Float32s
    # Its merit, less what a longer mention takes of it.
    weight: Float32s
    # Of all its readings: their number, and the number of their mentions that no longer one covers.
    reading_count: Ints
    mention_count: Ints
    # The mention that is to become the link.
    place: Records
    # For each article.
    token_counts: Int32s


def find_candidates(articles: Articles, knowledge: Knowledge, *, as_if_unlinked: bool) -> Candidates:
    """Unless the articles are taken `as_if_unlinked`, a place is inside a link only if the target has no other."""
    mentions, token_counts = mentions_in(articles, knowledge.search)
    mentions = mentions.compress(_could_be_links(mentions))
    uses, use_of_mention = np.unique(paired(mentions["article"], mentions["entry"]), return_inverse=True)
    readings = _promising(_readings_of(uses, articles, knowledge, as_if_unlinked=as_if_unlinked), articles, knowledge)

    merit_of_use = np.zeros(len(uses), np.float32)
    np.maximum.at(merit_of_use, readings.use, readings.merit)
    has_reading = merit_of_use[use_of_mention] > 0
    mentions = mentions.compress(has_reading)
    use_of_mention = use_of_mention[has_reading]
    merits = merit_of_use[use_of_mention]
    longer = np.zeros(len(mentions), np.float32)
    shorter = np.zeros(len(mentions), np.float32)
    weigh_overlaps(mentions, merits, longer, shorter)

    # "York" in "New York" is covered, and is no mention of York as long as the article has another.
    is_covered = longer > _SHARE_OF_BEST_MERIT * merits
    is_taken = (mentions["flags"] & LINKED > 0) & (not as_if_unlinked)
    drawback = 2 * is_taken + is_covered
    by_use = np.lexsort((drawback, use_of_mention))
    firsts = by_use[starts_of_runs(use_of_mention[by_use])]
    mention_of_use = np.zeros(len(uses), np.int64)
    mention_of_use[use_of_mention[firsts]] = firsts
    free_mentions = np.bincount(use_of_mention[~is_covered], minlength=len(uses))

    chosen = mention_of_use[readings.use]
    weights = readings.merit * np.where(is_covered[chosen], np.float32(0.1), np.float32(1))
    pairs = paired(readings.article, readings.target)
    order = np.lexsort((chosen, -weights, is_taken[chosen], pairs))
    is_first = starts_of_runs(pairs[order])
    starts = np.flatnonzero(is_first)
    best = order[starts]

    best_of_each = best[np.cumsum(is_first) - 1]
    is_name = (readings.kind[order] >= REDIRECT) & (readings.merit[order] >= _LEAST_MERIT)
    is_credible = is_name | (weights[order] >= _SHARE_OF_BEST_MERIT * weights[best_of_each])
    is_credible &= drawback[chosen[order]] <= drawback[chosen[best_of_each]]
    places = np.minimum.reduceat(np.where(is_credible, chosen[order], len(mentions)), starts)
    return Candidates(
        best=readings.take(best),
        mention=mentions.take(chosen[best]),
        longer_rival=longer[chosen[best]],
        shorter_rival=shorter[chosen[best]],
        merit_of_text=merit_of_use[readings.use[best]],
        weight=weights[best],
        reading_count=np.diff(starts, append=len(order)),
        mention_count=np.add.reduceat(free_mentions[readings.use[order]], starts),
        place=mentions.take(places),
        token_counts=token_counts,
    )


def _could_be_links(mentions: Records) -> Flags:
    """Bare numbers could not, nor the bold words of the lead, which name the article itself."""
    starts_with_word = mentions["kind"] <= kinds.UNSPACED
    has_letter = mentions["flags"] & HAS_LETTER > 0
    is_own_name = (mentions["flags"] & (BOLD | IN_LIST | IN_TABLE) == BOLD) & (mentions["section"] == 0)
    could_be: Flags = starts_with_word & has_letter & ~is_own_name
    return could_be


def _readings_of(uses: Ints, articles: Articles, knowledge: Knowledge, *, as_if_unlinked: bool) -> Readings:
    """Each use is a pair of an article and an entry."""
    lexicon = knowledge.search.lexicon
    owners, entries = unpaired(uses)
    use, senses = places_in_lists(lexicon.sense_offsets, entries // FORMS)
    article = owners[use]
    entry = entries[use]
    form = entry % FORMS
    case = form & IS_CAPITALISED
    target = lexicon.targets[senses]
    is_linked = ExistingLinks(articles, knowledge.graph.links_out).lead_to(article, target)

    links: Array = lexicon.links[2 * senses + case]
    other_case_links = lexicon.links[2 * senses + 1 - case]
    linked = np.flatnonzero(is_linked)
    keys = lexicon.keys[entry[linked] // FORMS] | case[linked]
    links[linked] -= _are_anchors(articles, article[linked], keys, target[linked])
    other_case_links[linked] -= _are_anchors(articles, article[linked], keys ^ IS_CAPITALISED, target[linked])

    kind = lexicon.kinds[senses]
    pages = knowledge.counts.pages[entry] - 1
    linking: Array = knowledge.counts.linking[FORMS * senses + form] - is_linked
    if as_if_unlinked:
        links = blurred(links, articles.pages[article], target)
        linking = blurred(linking, articles.pages[article], target)
    as_name = _LINKS_OF_A_NAME[kind]
    merit_as_it_is = (links + as_name + _SHARE_OF_OTHER_CASE * np.minimum(other_case_links, 3)) / (pages + 1)
    # No link is counted for a text with an ending, so the pages that link to the target at all must stand in.
    merit_with_ending = np.where(kind == LINK_TEXT, 0, (linking + as_name) / (2 * (pages + 1)))
    merit = np.where(form & HAS_ENDING, merit_with_ending, merit_as_it_is).astype(np.float32)
    return Readings(article, use, target, kind, form, is_linked, pages, links, other_case_links, linking, merit)


def blurred(counts: Array, sources: Int32s, targets: Int32s) -> Floats:
    """Counts of links to the targets, with so much noise that a difference of one cannot be seen in a large one.

    Taking out an article's own link would else give the answer away. If 900 pages link "Paris", the model would learn
    that a count of 899 means yes and 900 no. The noise depends only on the two pages, and so is the same in each run.
    """
    noise = (paired(sources, targets).view(np.uint64) * _SCRAMBLER).view(np.int64) / 2.0**63
    reach = np.where(counts < _LEAST_BLURRED, 0, np.minimum(np.sqrt(counts), counts / _LEAST_BLURRED))
    result: Floats = counts + noise * reach
    return result


def _are_anchors(articles: Articles, owners: Ints, keys: Ints, targets: Int32s) -> Flags:
    """Whether each article has a link with this text to this target."""
    anchors = articles.anchors
    own = _fingerprints(anchors.articles(), anchors.keys, anchors.targets)
    return np.isin(_fingerprints(owners, keys, targets), own)


def _fingerprints(owners: Ints, keys: Ints, targets: Int32s) -> Ints:
    """Keys are random numbers, so two of these are equal only if all three parts are."""
    return keys ^ paired(owners, targets)


def _promising(readings: Readings, articles: Articles, knowledge: Knowledge) -> Readings:
    """Most readings are of common words that someone has linked once. They would only cost the model's time."""
    is_kept = readings.merit >= _LEAST_MERIT
    doubtful = np.flatnonzero(~is_kept & (readings.kind != LINK_TEXT))
    source = articles.pages[readings.article[doubtful]]
    target = readings.target[doubtful]
    links_in = knowledge.graph.links_in
    links_back = are_listed(links_in.offsets, links_in.neighbours, source, target)
    is_orphan = links_in.counts_of(target) == readings.is_linked[doubtful]
    has_its_turn = (source.astype(np.int64) + target) % (readings.pages[doubtful] + 1) < _TRIES_FOR_AN_ORPHAN
    is_kept[doubtful] = links_back | (is_orphan & has_its_turn)
    return readings.take(np.flatnonzero(is_kept))
