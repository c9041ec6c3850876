"""The kernels on networks, each against a dense matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.click_graphs import lists_of, small_graphs
from wikigraph.compute.mapping.leiden import Leiden, modularity
from wikigraph.compute.mapping.leiden_kernels import Division, Objective, move_nodes, refine
from wikigraph.compute.mapping.network import Groups, Network, new_tally
from wikigraph.compute.mapping.placing_kernels import add_directions
from wikigraph.compute.mapping.telling import telling_scores
from wikigraph.compute.mapping.tie_kernels import MOST_SAMPLED, Ties, tie_by_shared_neighbours, tie_by_weights
from wikigraph.compute.mapping.workshop import Workshop

WORKSHOP = Workshop()


@st.composite
def grouped_graphs(draw):
    pages, links = draw(small_graphs(most_pages=MOST_SAMPLED))
    labels = draw(st.lists(st.integers(0, 4), min_size=pages, max_size=pages))
    return pages, links, Groups.of_labels(np.array(labels))


def network_of(pages, links):
    return Network.of_links(lists_of(pages, links), lists_of(pages, links, reverse=True), WORKSHOP)


def plain_matrix(pages, links):
    matrix = np.zeros((pages, pages), np.int64)
    for source, target in links:
        matrix[source, target] = matrix[target, source] = source != target
    return matrix


def matrix_of(network):
    offsets, ends, weights = network.arcs
    matrix = np.zeros((len(network), len(network)), np.int64)
    starts = np.repeat(np.arange(len(network)), np.diff(offsets))
    np.add.at(matrix, (starts, ends), weights if len(weights) else 1)
    assert np.count_nonzero(matrix) == len(ends)
    return matrix


def indicators(groups):
    return np.eye(groups.count, dtype=np.int64)[groups.of_node]


def plain_modularity(matrix, labels, resolution=1):
    degrees, total = matrix.sum(axis=1), max(1, matrix.sum())
    return ((matrix - resolution * np.outer(degrees, degrees) / total) * (labels[:, None] == labels)).sum() / total


def is_connected(matrix, members):
    reach = matrix[np.ix_(members, members)] + np.eye(len(members))
    return (np.linalg.matrix_power(reach, len(members)) > 0).all()


@given(grouped_graphs())
def test_networks_and_the_networks_made_of_them(graph):
    pages, links, groups = graph
    network, matrix = network_of(pages, links), plain_matrix(pages, links)
    assert (matrix_of(network) == matrix).all()
    assert (
        groups.arcs_within(network.arcs).tolist()
        == (matrix @ indicators(groups))[range(pages), groups.of_node].tolist()
    )
    for group in range(groups.count):
        members = np.flatnonzero(groups.of_node == group)
        assert (matrix_of(network.within(groups, group, WORKSHOP)) == matrix[np.ix_(members, members)]).all()

    joined, between = network.of_groups(groups, WORKSHOP), indicators(groups).T @ matrix @ indicators(groups)
    assert joined.volumes.tolist() == between.sum(axis=1).tolist()
    np.fill_diagonal(between, 0)
    assert (matrix_of(joined) == between).all()
    assert (matrix_of(joined.among(np.arange(0, groups.count, 2))) == between[::2, ::2]).all()
    halves = Groups.of_labels(np.arange(groups.count) // 2)
    twice = indicators(halves).T @ between @ indicators(halves)
    assert (matrix_of(joined.of_groups(halves, WORKSHOP)) == twice - np.diag(np.diag(twice))).all()


@given(grouped_graphs(), st.sampled_from([0.5, 1, 3]))
def test_a_sweep_gains_what_it_says_and_ends_where_no_move_helps(graph, resolution):
    pages, links, groups = graph
    network, matrix = network_of(pages, links), plain_matrix(pages, links)
    before = plain_modularity(matrix, groups.of_node, resolution)
    assert modularity(network, groups, resolution) == pytest.approx(before)

    objective = Objective(network.arcs, network.volumes, resolution / max(1, matrix.sum()))
    labels = groups.of_node.copy()
    division = Division(labels, np.bincount(labels, network.volumes, pages))
    order, gains = np.arange(pages, dtype=np.uint32), [1]
    while gains[-1] > 1e-9:
        gains.append(move_nodes(objective, division, order, np.ones(pages, np.bool_), new_tally(pages)))
    after = plain_modularity(matrix, labels, resolution)
    assert after - before == pytest.approx(2 * sum(gains[1:]) / max(1, matrix.sum()), abs=1e-9)
    for page, neighbour in np.argwhere(matrix):
        moved = np.where(np.arange(pages) == page, labels[neighbour], labels)
        assert plain_modularity(matrix, moved, resolution) <= after + 1e-9


@given(grouped_graphs())
def test_refining_gives_connected_parts_of_the_communities(graph):
    pages, links, communities = graph
    network, matrix = network_of(pages, links), plain_matrix(pages, links)
    density = 1 / max(1, matrix.sum())
    degrees, expected = matrix.sum(axis=1), np.arange(pages)
    for page in range(pages):
        if (expected == expected[page]).sum() == 1:
            near = np.flatnonzero(matrix[page] * (communities.of_node == communities.of_node[page]))
            worths = {expected[page]: 0}
            for part in expected[near]:
                in_part = expected == part
                worths[part] = matrix[page, in_part].sum() - density * degrees[page] * degrees[in_part].sum()
            expected[page] = max(worths, key=worths.get)

    order = np.arange(pages, dtype=np.uint32)
    parts = Division(order.copy(), network.volumes.copy())
    refine(Objective(network.arcs, network.volumes, density), communities.of_node, parts, order, new_tally(pages))
    assert parts.groups.tolist() == expected.tolist()
    assert all(is_connected(matrix, np.flatnonzero(expected == part)) for part in set(expected))


@given(small_graphs(), st.sampled_from([0.2, 1, 4]))
def test_every_community_is_connected(graph, resolution):
    matrix = plain_matrix(*graph)
    found = Leiden(network_of(*graph), resolution, WORKSHOP).run()
    assert found.modularity == pytest.approx(plain_modularity(matrix, found.groups.of_node, resolution))
    assert all(is_connected(matrix, found.groups.members_of(group)) for group in range(found.groups.count))


def assert_strongest(ties, strengths):
    padded = np.pad(strengths, [(0, 0), (0, 3)])
    assert ties.strengths == pytest.approx(-np.sort(-padded, axis=1)[:, :3], rel=1e-5)
    of_partners = np.take_along_axis(strengths, ties.partners.astype(np.int64), axis=1)
    assert of_partners[ties.strengths > 0] == pytest.approx(ties.strengths[ties.strengths > 0], rel=1e-5)


def three_ties_each(nodes):
    return Ties(np.zeros((nodes, 3), np.uint32), np.zeros((nodes, 3), np.float32))


@given(grouped_graphs())
def test_ties(graph):
    pages, links, groups = graph
    network, matrix = network_of(pages, links), plain_matrix(pages, links)
    degrees = np.maximum(1, matrix.sum(axis=1))
    across = np.where(groups.of_node[:, None] == groups.of_node, 1, 0.5)
    ties, is_marked = three_ties_each(pages), np.zeros(pages, np.bool_)
    tie_by_shared_neighbours(network.arcs, groups.of_node, groups.members.nodes, 0.5, is_marked, ties)
    assert_strongest(ties, matrix * (1 + matrix @ matrix) * across / np.sqrt(np.outer(degrees, degrees)))
    assert not is_marked.any()

    joined, ties = network.of_groups(groups, WORKSHOP), three_ties_each(groups.count)
    tie_by_weights(joined.arcs, joined.volumes, ties)
    assert_strongest(ties, matrix_of(joined) ** 2 / np.maximum(1, np.outer(joined.volumes, joined.volumes)))


def test_the_shared_neighbours_of_well_linked_pages_are_estimated():
    network = network_of(200, [(one, other) for one in range(200) for other in range(one)])
    ties, everyone = three_ties_each(200), Groups.of_labels(np.zeros(200, np.int64))
    tie_by_shared_neighbours(network.arcs, everyone.of_node, everyone.members.nodes, 1.0, np.zeros(200, np.bool_), ties)
    assert ties.strengths == pytest.approx(np.ones((200, 3)), rel=0.05)


@given(grouped_graphs())
def test_directions_are_added_up(graph):
    pages, links, groups = graph
    directions = np.arange(2 * groups.count, dtype=np.float32).reshape(-1, 2)
    members = groups.members_of(0)
    sums = np.empty((len(members), 2), np.float32)
    add_directions(network_of(pages, links).arcs, members, groups.of_node, directions, sums)
    assert (sums == (plain_matrix(pages, links) @ directions[groups.of_node])[members]).all()


@given(grouped_graphs())
def test_telling_scores(graph):
    pages, links, subtopics = graph
    topics = Groups.of_labels(subtopics.of_node // 2)
    expected = []
    for page in range(pages):
        sources = [source for source, target in links if target == page]
        within = [source for source in sources if topics.of_node[source] == topics.of_node[page] and source != page]
        breadth = np.sqrt(indicators(subtopics)[within].sum(axis=0) * subtopics.sizes).sum()
        expected.append(breadth**2 * len(within) / max(1, len(sources)))
    assert telling_scores(lists_of(pages, links, reverse=True), topics, subtopics) == pytest.approx(expected)
