"""What each text in an article can mean, by the counts of the wiki's other pages.

The model learns from articles that have their links, and is then asked about links that are absent. So an article is
always seen as if it had no links: its own share is taken out of every count, here and in `clues`.
"""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from wikigraph.compute.suggesting.anchors import LINK_TEXT
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.knowledge import Knowledge
from wikigraph.compute.suggesting.list_kernels import are_listed, places_in_lists
from wikigraph.compute.suggesting.mention_kernels import FORMS, HAS_ENDING
from wikigraph.compute.suggesting.mentions import ExistingLinks, paired, unpaired
from wikigraph.compute.suggesting.token_kernels import IS_CAPITALISED
from wikigraph.native.arrays import Array, Flags, Float32s, Floats, Int32s, Ints

# A name counts as so much of a link, by its kind: link text, short name, redirect, title.
_LINKS_OF_A_NAME = np.array([0, 0.15, 0.3, 0.5], np.float32)
# A link that has the text in its other case counts as so much of one, and only a few of those count.
_SHARE_OF_OTHER_CASE = 0.1
_MOST_OF_OTHER_CASE = 3
LEAST_MERIT = 0.01
# An orphan keeps about so many of the pages that have its name, however many they are.
_TRIES_FOR_AN_ORPHAN = 100
# A smaller count has too few examples for the model to learn it by heart.
_LEAST_BLURRED = 6
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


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
    # Whether the article links to the target at all, and whether it does so with this text.
    is_linked: Flags
    is_own_anchor: Flags
    # The pages that have the text; those that link it to the target, in this case and in the other; and those that
    # link to the target with any text.
    pages: Int32s
    links: Array
    other_case_links: Int32s
    linking: Array
    merit: Float32s

    def take(self, rows: Array) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})


def read_uses(uses: Ints, articles: Articles, knowledge: Knowledge, *, as_if_unlinked: bool) -> Readings:
    """The readings that are worth a look. Each *use* is a pair of an article and the entry of a text that it has."""
    readings = _all_readings(uses, articles, knowledge, as_if_unlinked=as_if_unlinked)
    is_itself = readings.target == articles.pages[readings.article]
    # "Hanover" in the article "Hanover, New Hampshire" means that town, whatever it means elsewhere.
    is_settled = is_itself & (readings.kind != LINK_TEXT)
    if not as_if_unlinked:
        is_settled |= readings.is_own_anchor  # The article's editors have said what the text means there.
    has_settled_reading = np.zeros(len(uses), np.bool_)
    has_settled_reading[readings.use[is_settled]] = True
    is_possible = is_settled | ~has_settled_reading[readings.use]
    return readings.take(np.flatnonzero(is_possible & _are_promising(readings, articles, knowledge)))


def _all_readings(uses: Ints, articles: Articles, knowledge: Knowledge, *, as_if_unlinked: bool) -> Readings:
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
    has_this_case = _are_anchors(articles, article[linked], keys, target[linked])
    has_other_case = _are_anchors(articles, article[linked], keys ^ IS_CAPITALISED, target[linked])
    links[linked] -= has_this_case
    other_case_links[linked] -= has_other_case
    is_own_anchor = np.zeros(len(target), np.bool_)
    is_own_anchor[linked] = has_this_case | has_other_case

    kind = lexicon.kinds[senses]
    pages = knowledge.counts.pages[entry] - 1
    linking: Array = knowledge.counts.linking[FORMS * senses + form] - is_linked
    if as_if_unlinked:
        links = blurred(links, articles.pages[article], target)
        linking = blurred(linking, articles.pages[article], target)
    as_name = _LINKS_OF_A_NAME[kind]
    merit_as_it_is = (links + as_name + _SHARE_OF_OTHER_CASE * np.minimum(other_case_links, _MOST_OF_OTHER_CASE)) / (
        pages + 1
    )
    # No link is counted for a text with an ending, so the pages that link to the target at all must stand in.
    merit_with_ending = np.where(kind == LINK_TEXT, 0, (linking + as_name) / (2 * (pages + 1)))
    merit = np.where(form & HAS_ENDING, merit_with_ending, merit_as_it_is).astype(np.float32)
    return Readings(
        article, use, target, kind, form, is_linked, is_own_anchor, pages, links, other_case_links, linking, merit
    )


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
    own = np.sort(_fingerprints(anchors.articles(), anchors.keys, anchors.targets))
    sought = _fingerprints(owners, keys, targets)
    # This is `np.isin(sought, own)`, which would hold the GIL.
    return np.searchsorted(own, sought, "left") < np.searchsorted(own, sought, "right")


def _fingerprints(owners: Ints, keys: Ints, targets: Int32s) -> Ints:
    """Keys are random numbers, so two of these are equal only if all three parts are."""
    return keys ^ paired(owners, targets)


def _are_promising(readings: Readings, articles: Articles, knowledge: Knowledge) -> Flags:
    """Most readings are of common words that someone has linked once. They would only cost the model's time."""
    is_kept = readings.merit >= LEAST_MERIT
    doubtful = np.flatnonzero(~is_kept & (readings.kind != LINK_TEXT))
    source = articles.pages[readings.article[doubtful]]
    target = readings.target[doubtful]
    links_in = knowledge.graph.links_in
    links_back = are_listed(links_in.offsets, links_in.neighbours, source, target)
    is_orphan = links_in.counts_of(target) == readings.is_linked[doubtful]
    has_its_turn = (source.astype(np.int64) + target) % (readings.pages[doubtful] + 1) < _TRIES_FOR_AN_ORPHAN
    is_kept[doubtful] = links_back | (is_orphan & has_its_turn)
    return is_kept
