"""How good a map is, by igraph and SciPy. The tests and the benchmarks share these."""

import random
from collections import defaultdict

import numpy as np

NEAREST = 10


def undirected(wiki):
    """The index's links in igraph, each pair of pages once."""
    import igraph

    links = wiki.to_scipy().tocoo()
    return igraph.Graph(len(wiki), np.column_stack([links.row, links.col])).simplify()


def seeded(seed):
    """Makes igraph's next results repeatable."""
    import igraph

    igraph.set_random_number_generator(random.Random(seed))


def membership(wiki, column):
    """Each page's topic or subtopic, counted from 0. A page that has none is in one of its own."""
    numbers = wiki.pages[column].fill_null(0).to_numpy().copy()
    is_alone = numbers == 0
    numbers[is_alone] = numbers.max(initial=0) + 1 + np.arange(is_alone.sum())
    return (numbers - 1).tolist()


def best_modularity_of_igraph(graph, runs=5, resolution=1):
    """Each run goes on until nothing improves."""
    seeded(1)
    found = (graph.community_leiden("modularity", resolution=resolution, n_iterations=-1) for _ in range(runs))
    return max(graph.modularity(each.membership, resolution=resolution) for each in found)


def places_of(wiki):
    return np.column_stack([wiki.pages["x"].to_numpy(), wiki.pages["y"].to_numpy()])


def nearest(places, pages):
    """For each of some pages, the ten others that lie nearest."""
    from scipy.spatial import KDTree

    _, found = KDTree(places).query(places[pages], NEAREST + 1)
    return [
        [other for other in row if other != page][:NEAREST] for page, row in zip(pages, found.tolist(), strict=True)
    ]


def share_with_a_common_subject(places, subjects):
    """Of the ten nearest of each page that has subjects, the share that have one of them too."""
    pages = [page for page, own in enumerate(subjects) if own]
    pairs = zip(pages, nearest(places, pages), strict=True)
    return float(
        np.mean([not subjects[page].isdisjoint(subjects[other]) for page, others in pairs for other in others])
    )


def categories_of(wiki):
    return list(map(set, wiki.pages["categories"].to_pylist()))


def subjects_in(path, wiki):
    """From a file with a title and a subject on each line."""
    subjects = defaultdict(set)
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            title, subject = line.split("\t")
            subjects[title].add(subject)
    return [subjects[title] for title in wiki.pages["title"].to_pylist()]


def agreement_with_planted(wiki):
    """For titles such as `TOPIC.SUBTOPIC.NUMBER`: the NMI of topics and of subtopics, and the nearest in a subtopic."""
    import igraph

    topics, subtopics, _ = np.array([title.split(".") for title in wiki.pages["title"].to_pylist()], np.int64).T
    sample = list(range(0, len(wiki), len(wiki) // 50_000 + 1))
    return (
        igraph.compare_communities(membership(wiki, "topic"), topics.tolist(), "nmi"),
        igraph.compare_communities(membership(wiki, "subtopic"), subtopics.tolist(), "nmi"),
        float((subtopics[nearest(places_of(wiki), sample)] == subtopics[sample, None]).mean()),
    )
