"""The steps from a network of pages to their topics, subtopics and places."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from wikigraph.compute.mapping.discs import MOST_DISCS, arranged, sunflower
from wikigraph.compute.mapping.embedding import embedded
from wikigraph.compute.mapping.leiden import Communities, Leiden
from wikigraph.compute.mapping.network import Groups, Network
from wikigraph.compute.mapping.regions import Mainland
from wikigraph.compute.mapping.rim import rim_discs
from wikigraph.compute.mapping.spacing import spaced_out
from wikigraph.compute.mapping.ties import ties_of_pages
from wikigraph.compute.mapping.workshop import Workshop
from wikigraph.native.arrays import Flags, Ids, Ints, Points

# A small network is divided several times and the best is kept, until the tries have had about so many arcs in all.
_ARCS_IN_ALL_TRIES = 1 << 23
_MOST_TRIES = 32
# A topic without a link to any other is a stray if it has less than this share of the linked pages.
_LEAST_SHARE_OF_A_LONE_TOPIC = 0.02
# A stray of fewer pages is one subtopic, with its pages in the order of their ranks. There may be millions of those.
_LEAST_PAGES_TO_LAY_OUT = 500
# Neither the subtopics nor the ties of so few pages would tell anything.
_MOST_PAGES_WITHOUT_STRUCTURE = 3
# Each topic on the mainland must be packed against all others.
_MOST_TOPICS_ON_THE_MAINLAND = MOST_DISCS
_MARGIN_OF_THE_MAP = 0.02


class Effort(NamedTuple):
    """How many rounds each topic gets. A small wiki can afford more."""

    rounds_a_stage: int
    rounds_of_separation: int


_FULL_EFFORT = Effort(rounds_a_stage=25, rounds_of_separation=40)
_EFFORT_FOR_A_LARGE_WIKI = Effort(rounds_a_stage=9, rounds_of_separation=10)
_PAGES_OF_A_LARGE_WIKI = 200_000


@dataclass(frozen=True)
class Atlas:
    """Each page's topic and subtopic, and its place in the square from 0 to 1.

    The groups are numbered by falling size. A page without links is a group of its own, so all those come last.
    """

    topics: Groups
    subtopics: Groups
    is_linked: Flags
    places: Points
    modularity: float

    @property
    def unlinked_pages(self) -> int:
        return int((~self.is_linked).sum())

    def count_linked(self, groups: Groups) -> int:
        """How many of the topics, or of the subtopics, are more than a page without links."""
        return groups.count - self.unlinked_pages


def make_atlas(network: Network, resolution: float, workshop: Workshop) -> Atlas:
    """Finds the topics, gives each a region of the mainland, lays out its pages there, and adds the rim."""
    is_linked = network.volumes > 0
    found = _find_topics(network, resolution, workshop)
    topics = _by_size(found.groups, is_linked)

    network_of_topics = network.of_groups(topics, workshop)
    on_mainland = _choose_mainland(network_of_topics, topics.sizes)
    numbers = np.flatnonzero(on_mainland)
    discs = arranged(network_of_topics.among(numbers), topics.sizes[numbers])
    mainland = Mainland(network, topics, numbers, discs)

    to_lay_out = np.flatnonzero(on_mainland | (topics.sizes >= _LEAST_PAGES_TO_LAY_OUT))
    subtopics, places = _lay_out_topics(network, topics, to_lay_out, mainland, workshop)
    _add_rim(places, topics, on_mainland)
    return Atlas(topics, _by_size(subtopics, is_linked), is_linked, _in_unit_square(places), found.modularity)


def _find_topics(network: Network, resolution: float, workshop: Workshop) -> Communities:
    work_of_a_try = 1 + len(network) + network.arc_count
    tries = min(_MOST_TRIES, _ARCS_IN_ALL_TRIES // work_of_a_try)
    if tries <= 1:
        steps = count(1)

        def report_a_step() -> None:
            workshop.report("topics", next(steps), None, "step")

        return Leiden(network, resolution, workshop, on_step=report_a_step).run()
    outcomes = workshop.each(lambda seed: Leiden(network, resolution, workshop, seed=seed).run(), range(tries))
    return max(outcomes, key=lambda found: found.modularity)


def _by_size(groups: Groups, is_linked: Flags) -> Groups:
    return groups.ordered_by(-groups.sums(is_linked))


def _choose_mainland(topics: Network, sizes: Ints) -> Flags:
    """The topics that are not strays. The largest come first, so any that are too many are the smallest."""
    has_links = topics.volumes > 0
    has_neighbours = np.diff(topics.arcs.offsets) > 0
    is_large = sizes >= _LEAST_SHARE_OF_A_LONE_TOPIC * sizes[has_links].sum()
    on_mainland = has_links & (has_neighbours | is_large)
    on_mainland[np.flatnonzero(on_mainland)[_MOST_TOPICS_ON_THE_MAINLAND:]] = False
    return on_mainland


class _TopicLayout(NamedTuple):
    """The subtopics and the places of one topic's members."""

    members: Ids
    subtopics: Groups
    places: Points


def _lay_out_topics(
    network: Network, topics: Groups, to_lay_out: Ints, mainland: Mainland, workshop: Workshop
) -> tuple[Groups, Points]:
    """Every page's subtopic and place. The places of a topic that is not on the mainland are in the unit disc."""
    effort = _FULL_EFFORT if len(network) < _PAGES_OF_A_LARGE_WIKI else _EFFORT_FOR_A_LARGE_WIKI
    places = sunflower(topics.index_in_group, topics.sizes[topics.of_node])
    labels = topics.of_node.astype(np.int64)

    def lay_out(topic: int) -> _TopicLayout:
        subtopics, in_unit_disc = _lay_out_topic(network.within(topics, topic, workshop), effort, workshop)
        on_map = mainland.placed(topic, in_unit_disc) if topic in mainland else in_unit_disc
        return _TopicLayout(topics.members_of(topic), subtopics, on_map)

    next_label = topics.count
    pages_done = 0
    pages_to_do = int(topics.sizes[to_lay_out].sum())
    workshop.report("places", pages_done, pages_to_do, "page")
    for each in workshop.each(lay_out, to_lay_out.tolist()):
        places[each.members] = each.places
        labels[each.members] = each.subtopics.of_node.astype(np.int64) + next_label
        next_label += each.subtopics.count
        pages_done += len(each.members)
        workshop.report("places", pages_done, pages_to_do, "page")
    return Groups.of_labels(labels), places


def _lay_out_topic(pages: Network, effort: Effort, workshop: Workshop) -> tuple[Groups, Points]:
    """Each page starts in the disc of its subtopic. From a random start, a large subtopic would end in pieces."""
    if len(pages) <= _MOST_PAGES_WITHOUT_STRUCTURE:
        one_subtopic = Groups(np.zeros(len(pages), np.uint32), 1)
        return one_subtopic, spaced_out(sunflower(np.arange(len(pages)), len(pages)), effort.rounds_of_separation)
    subtopics = Leiden(pages, 1.0, workshop).run().groups
    discs = arranged(pages.of_groups(subtopics, workshop), subtopics.sizes)
    places = embedded(discs.filled(subtopics), ties_of_pages(pages, subtopics), effort.rounds_a_stage)
    return subtopics, spaced_out(places, effort.rounds_of_separation)


def _add_rim(places: Points, topics: Groups, on_mainland: Flags) -> None:
    """Fits the mainland into the unit disc, and moves each stray topic from there to its disc on the rim."""
    is_stray = ~on_mainland[topics.of_node]
    radius_of_mainland = np.linalg.norm(places[~is_stray], axis=1).max(initial=0)
    places[~is_stray] /= radius_of_mainland or 1
    if is_stray.any():
        rim = rim_discs(topics.sizes[~on_mainland], mainland_pages=int((~is_stray).sum()))
        disc_of_topic = np.cumsum(~on_mainland) - 1
        disc = disc_of_topic[topics.of_node[is_stray]]
        places[is_stray] = rim.centres[disc] + rim.radii[disc, None] * places[is_stray]


def _in_unit_square(places: Points) -> Points:
    scale = (0.5 - _MARGIN_OF_THE_MAP) / (float(np.abs(places).max(initial=0)) or 1)
    return (0.5 + scale * places).astype(np.float32)
