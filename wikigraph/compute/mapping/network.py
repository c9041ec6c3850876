"""A graph without directions, which is what topics and places are found in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.mapping.network_kernels import (
    Arcs,
    MemberLists,
    Tally,
    count_arcs_within,
    join_directions,
    join_groups,
    keep_arcs_within,
)
from wikigraph.compute.mapping.workshop import Workshop
from wikigraph.native.arrays import Array, Floats, Ids, Ints

_NO_WEIGHTS = np.empty(0, np.uint32)
# The weights of all arcs together must fit in 32 bits, and each link gives two arcs.
MOST_LINKS = (1 << 31) - 1


@dataclass(frozen=True)
class Groups:
    """A division of some nodes. `of_node` has each node's group, from 0 to `count` - 1, and no group is empty."""

    of_node: Ids
    count: int

    @staticmethod
    def of_labels(labels: Array) -> "Groups":
        """The nodes with the same label form a group. Labels are small numbers, whose order the groups keep."""
        is_used = np.bincount(labels) > 0
        numbers = (np.cumsum(is_used) - 1).astype(np.uint32)
        return Groups(numbers[labels], int(is_used.sum()))

    @staticmethod
    def one_each(nodes: int) -> "Groups":
        return Groups(np.arange(nodes, dtype=np.uint32), nodes)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_node, minlength=self.count)

    @cached_property
    def members(self) -> MemberLists:
        return MemberLists(offsets_of(self.sizes), np.argsort(self.of_node, kind="stable").astype(np.uint32))

    @cached_property
    def index_in_group(self) -> Ids:
        """Each node's index among the members of its group."""
        indices = np.empty(len(self.of_node), np.uint32)
        indices[self.members.nodes] = np.arange(len(indices)) - np.repeat(self.members.offsets[:-1], self.sizes)
        return indices

    def members_of(self, group: int) -> Ids:
        offsets = self.members.offsets
        return self.members.nodes[offsets[group] : offsets[group + 1]]

    def sums(self, values: Array) -> Floats:
        """For each group, the sum of its nodes' values."""
        return np.bincount(self.of_node, values, self.count).astype(np.float64, copy=False)

    def arcs_within(self, arcs: Arcs) -> Ints:
        """For each node, how many of its arcs end in its own group."""
        counts = np.empty(len(self.of_node), np.int64)
        count_arcs_within(arcs, self.of_node, counts)
        return counts

    def ordered_by(self, keys: Array) -> "Groups":
        """The same groups, numbered by ascending keys. Of two with equal keys, the one with the first node is first."""
        first_nodes = self.members.nodes[self.members.offsets[:-1]]
        numbers = np.empty(self.count, np.uint32)
        numbers[np.lexsort((first_nodes, keys))] = np.arange(self.count)
        return Groups(numbers[self.of_node], self.count)


@dataclass(frozen=True)
class Network:
    """Nodes with an arc each way between two that are linked. A node is a page, or stands for a group of pages.

    A node's `volume` is the number of arcs of its pages, with those that stay within the node.
    """

    arcs: Arcs
    volumes: Floats

    @staticmethod
    def of_links(links_out: AdjacencyLists, links_in: AdjacencyLists, workshop: Workshop) -> "Network":
        """Two pages are linked once if either links to the other. Every list must ascend."""
        room = len(links_out.neighbours) + len(links_in.neighbours)
        joined = _new_arcs(links_out.pages, room, workshop)
        join_directions(links_out, links_in, joined)
        return Network._of_pages(joined)

    @staticmethod
    def _of_pages(arcs: Arcs) -> "Network":
        return Network(_trimmed(arcs), np.diff(arcs.offsets).astype(np.float64))

    def __len__(self) -> int:
        return len(self.volumes)

    @property
    def arc_count(self) -> int:
        return len(self.arcs.ends)

    def within(self, groups: Groups, group: int, workshop: Workshop) -> "Network":
        """Of a network of pages, one group's members and the arcs among them."""
        members = groups.members_of(group)
        # The kernel writes each arc before it knows whether to keep it.
        room = int(self.volumes[members].sum()) + 1
        kept = _new_arcs(len(members), room, workshop)
        keep_arcs_within(self.arcs, members, groups.of_node, groups.index_in_group, kept)
        return Network._of_pages(kept)

    def among(self, nodes: Ints) -> "Network":
        """Of a small network of groups, some ascending nodes and the arcs among them."""
        is_kept = np.zeros(len(self), np.bool_)
        is_kept[nodes] = True
        starts = np.repeat(np.arange(len(self)), np.diff(self.arcs.offsets))
        kept = is_kept[starts] & is_kept[self.arcs.ends]
        offsets = offsets_of(np.bincount(starts[kept], minlength=len(self))[nodes])
        ends = np.searchsorted(nodes, self.arcs.ends[kept]).astype(np.uint32)
        return Network(Arcs(offsets, ends, self.arcs.weights[kept]), self.volumes[nodes])

    def of_groups(self, groups: Groups, workshop: Workshop) -> "Network":
        """The network in which each group is one node."""
        room = min(self.arc_count, groups.count * groups.count)
        joined = _new_arcs(groups.count, room, workshop)._replace(weights=workshop.link_array(room, np.uint32))
        join_groups(self.arcs, groups.of_node, groups.members, new_tally(groups.count), joined)
        return Network(_trimmed(joined), groups.sums(self.volumes))


def new_tally(groups: int) -> Tally:
    return Tally(np.zeros(groups, np.uint32), np.empty(groups + 1, np.uint32))


def _new_arcs(nodes: int, room: int, workshop: Workshop) -> Arcs:
    """The system gives memory only to the part of the room that is written."""
    return Arcs(np.empty(nodes + 1, np.int64), workshop.link_array(room, np.uint32), _NO_WEIGHTS)


def _trimmed(arcs: Arcs) -> Arcs:
    count = arcs.offsets[-1]
    return Arcs(arcs.offsets, arcs.ends[:count], arcs.weights[:count])
