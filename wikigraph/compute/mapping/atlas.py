"""The steps from a network of pages to their topics, subtopics and places."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from wikigraph.compute.mapping.discs import MOST_DISCS, arranged, sunflower
from wikigraph.compute.mapping.embedding import embedded
from wikigraph.compute.mapping.leiden import Communities, Leiden
from wikigraph.compute.mapping.network import Groups, Network
from wikigraph.compute.mapping.regions import COAST, Mainland
from wikigraph.compute.mapping.rim import rim_discs
from wikigraph.compute.mapping.spacing import spaced_out
from wikigraph.compute.mapping.ties import ties_of_pages
from wikigraph.compute.mapping.workshop import Workshop
from wikigraph.native.arrays import Flags, Ids, Ints, Points

# A small network is divided several times and the best is kept, until the runs have had about so many arcs in all.
_ARCS_IN_ALL_RUNS = 1 << 23
_MOST_RUNS = 32
# A topic without a link to any other is a stray if it has less than this share of the linked pages.
_LEAST_SHARE_OF_AN_ISLAND = 0.02
# A stray of fewer pages is one subtopic, with its pages in the order of their ranks. There may be millions of those.
_LEAST_PAGES_TO_SURVEY = 500
_MARGIN_OF_THE_MAP = 0.02


class Effort(NamedTuple):
    """How many rounds each topic gets. A small wiki can afford more."""

    rounds_a_stage: int
    rounds_of_spacing: int

    @staticmethod
    def for_pages(pages: int) -> "Effort":
        return Effort(25, 40) if pages < 200_000 else Effort(9, 10)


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


def make_atlas(network: Network, resolution: float, workshop: Workshop) -> Atlas:
    is_linked = network.volumes > 0
    found = _find_topics(network, resolution, workshop)
    topics = _by_size(found.groups, is_linked)

    network_of_topics = network.of_groups(topics, workshop)
    on_mainland = _choose_mainland(network_of_topics, topics.sizes)
    numbers = np.flatnonzero(on_mainland)
    discs = arranged(network_of_topics.among(numbers), topics.sizes[numbers])
    mainland = Mainland(network, topics, numbers, discs)

    to_survey = np.flatnonzero(on_mainland | (topics.sizes >= _LEAST_PAGES_TO_SURVEY))
    subtopics, places = _survey_topics(network, topics, to_survey, mainland, workshop)
    _add_rim(places, topics, on_mainland)
    return Atlas(topics, _by_size(subtopics, is_linked), is_linked, _in_unit_square(places), found.modularity)


def _find_topics(network: Network, resolution: float, workshop: Workshop) -> Communities:
    runs = max(1, min(_MOST_RUNS, _ARCS_IN_ALL_RUNS // (1 + len(network) + network.arc_count)))
    if runs == 1:
        sweeps = count(1)
        return Leiden(
            network, resolution, workshop, on_step=lambda: workshop.report("topics", next(sweeps), None, "sweep")
        ).run()
    outcomes = workshop.each(lambda seed: Leiden(network, resolution, workshop, seed=seed).run(), range(runs))
    return max(outcomes, key=lambda found: found.modularity)


def _by_size(groups: Groups, is_linked: Flags) -> Groups:
    return groups.ordered_by(-groups.sums(is_linked))


def _choose_mainland(topics: Network, sizes: Ints) -> Flags:
    """The topics that are not strays. The largest come first, so any past MOST_DISCS are the smallest."""
    has_links = topics.volumes > 0
    has_neighbours = np.diff(topics.arcs.offsets) > 0
    is_large = sizes >= _LEAST_SHARE_OF_AN_ISLAND * sizes[has_links].sum()
    on_mainland = has_links & (has_neighbours | is_large)
    on_mainland[np.flatnonzero(on_mainland)[MOST_DISCS:]] = False
    return on_mainland


class _Survey(NamedTuple):
    """The subtopics and the places of one topic's members."""

    members: Ids
    subtopics: Groups
    places: Points


def _survey_topics(
    network: Network, topics: Groups, to_survey: Ints, mainland: Mainland, workshop: Workshop
) -> tuple[Groups, Points]:
    """Every page's subtopic and place. The places of a topic that is not on the mainland are in the unit disc."""
    effort = Effort.for_pages(len(network))
    places = sunflower(topics.places, topics.sizes[topics.of_node])
    labels = topics.of_node.astype(np.int64)

    def survey(topic: int) -> _Survey:
        subtopics, in_unit_disc = _survey_topic(network.within(topics, topic, workshop), effort, workshop)
        on_map = mainland.placed(topic, in_unit_disc) if topic in mainland else in_unit_disc
        return _Survey(topics.members_of(topic), subtopics, on_map)

    next_label = topics.count
    pages_done = 0
    pages_to_do = int(topics.sizes[to_survey].sum())
    workshop.report("places", pages_done, pages_to_do, "page")
    for each in workshop.each(survey, to_survey.tolist()):
        places[each.members] = each.places
        labels[each.members] = each.subtopics.of_node.astype(np.int64) + next_label
        next_label += each.subtopics.count
        pages_done += len(each.members)
        workshop.report("places", pages_done, pages_to_do, "page")
    return Groups.of_labels(labels), places


def _survey_topic(pages: Network, effort: Effort, workshop: Workshop) -> tuple[Groups, Points]:
    """Each page starts in the disc of its subtopic. From a random start, a large subtopic would end in pieces."""
    subtopics = Leiden(pages, 1.0, workshop).run().groups
    discs = arranged(pages.of_groups(subtopics, workshop), subtopics.sizes)
    places = embedded(discs.filled(subtopics), ties_of_pages(pages, subtopics), effort.rounds_a_stage)
    return subtopics, spaced_out(places, effort.rounds_of_spacing)


def _add_rim(places: Points, topics: Groups, on_mainland: Flags) -> None:
    """Fits the mainland into the unit disc, and moves each stray topic from there to its disc on the rim."""
    is_stray = ~on_mainland[topics.of_node]
    places[~is_stray] /= COAST
    if is_stray.any():
        rim = rim_discs(topics.sizes[~on_mainland], mainland_pages=int((~is_stray).sum()))
        disc = (np.cumsum(~on_mainland) - 1)[topics.of_node[is_stray]]
        places[is_stray] = rim.centres[disc] + rim.radii[disc, None] * places[is_stray]


def _in_unit_square(places: Points) -> Points:
    scale = (0.5 - _MARGIN_OF_THE_MAP) / (float(np.abs(places).max(initial=0)) or 1)
    return (0.5 + scale * places).astype(np.float32)
