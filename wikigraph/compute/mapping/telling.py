"""Scores how well each page tells what its topic is about.

Rank would not do: the highest page of a topic is often one that every topic links to, such as a year or a country. A
telling page gets links from all over its own topic, and few from elsewhere.
"""

import math

import numpy as np

from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.mapping.network import Groups, new_tally
from wikigraph.compute.mapping.network_kernels import Tally, add_to_tally
from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.native.jit import kernel


def telling_scores(links_in: AdjacencyLists, groups: Groups, subtopics: Groups) -> Floats:
    """The `groups` are the topics, or the subtopics themselves."""
    scores = np.empty(len(groups.of_node))
    _score_pages(links_in, groups.of_node, subtopics.of_node, subtopics.sizes, new_tally(subtopics.count), scores)
    return scores


@kernel
def _score_pages(
    links_in: AdjacencyLists, groups: Ids, subtopics: Ids, sizes: Ints, tally: Tally, scores: Floats
) -> None:
    """A page's score is its breadth squared, times the share of its links in that come from its own group.

    The breadth adds up, over the group's subtopics, the square root of the links from each times its size. For a
    given number of links, that is greatest if they come evenly from all subtopics.
    """
    for page in range(len(groups)):
        start, stop = links_in.offsets[page], links_in.offsets[page + 1]
        tallied = 0
        from_within = 0
        for link in range(start, stop):
            source = links_in.neighbours[link]
            if groups[source] == groups[page] and source != page:
                tallied = add_to_tally(tally, tallied, subtopics[source], 1)
                from_within += 1
        breadth = 0.0
        for entry in range(tallied):
            subtopic = tally.groups[entry]
            breadth += math.sqrt(tally.weights[subtopic] * sizes[subtopic])
            tally.weights[subtopic] = 0
        scores[page] = breadth * breadth * from_within / max(1, stop - start)
