"""`map` beside igraph: its speed and memory on planted topics, and its topics and places on real wikis."""

import shutil
import time

import numpy as np

import wikigraph
from benchmarks.commands import adding_to_copy, job, peer
from benchmarks.measure import Case, Contender
from tests import map_quality as quality

# Each is a path from the folder of outside data.
REAL_WIKIS = {
    "Wikispeedia": "graphs/wikispeedia.tsv",
    "Veps": "wikis/vepwiki-2022.xml.bz2",
    "Cornish": "wikis/kwwiki-2022.xml.bz2",
    "English of 2006": "dumps/enwiki-2006-100mb.xml.bz2",
}
_RUNS_OF_DRL = 3


def planted_map(inputs):
    index = inputs["1m-topics-index"]
    leiden = {"Leiden's own time": lambda out: print(out.read_text(), end="")}
    return Case(
        [
            _map_of(inputs, index, "wikigraph map", scored=True),
            _map_of(inputs, index, "with --memory 256M", "--memory", "256M", most_runs=1),
            Contender("igraph, loading and Leiden", peer("topics_igraph", index), leiden, most_runs=1, prints=True),
        ]
    )


def _map_of(inputs, index, name, *flags, scored=False, **settings):
    ours = adding_to_copy(inputs, index, name, job("map", "{directory}", *flags), **settings)
    if scored:
        ours.answers["agreement"] = lambda _: _print_agreement(inputs.directory / "out")
    return ours


def _print_agreement(index):
    topics, subtopics, nearest = quality.agreement_with_planted(wikigraph.Index(index))
    print(f"NMI with the planted topics: {topics:.4f}; with the subtopics: {subtopics:.4f}")
    print(f"of a page's ten nearest, in its planted subtopic: {nearest:.1%}", flush=True)


def map_quality(inputs):
    data = inputs.dumps.parent
    print(
        "| Wiki | Modularity | igraph's best of 5 | Nearest with a subject | DrL's best of 3 | Ratio | Seconds | DrL |"
    )
    print("| --- " * 8 + "|")
    for name, path in REAL_WIKIS.items():
        wiki = wikigraph.Index.build(data / path, inputs.directory / "map-quality")
        wiki.map()  # This compiles the kernels.
        _, seconds = _timed(wiki.map)
        if name == "Wikispeedia":
            subjects = quality.subjects_in(data / "graphs/wikispeedia.subjects.tsv", wiki)
        else:
            subjects = quality.categories_of(wiki)
        graph = quality.undirected(wiki)
        ours = quality.share_with_a_common_subject(quality.places_of(wiki), subjects)
        quality.seeded(1)
        layouts, seconds_of_drl = zip(*(_timed(graph.layout_drl) for _ in range(_RUNS_OF_DRL)), strict=True)
        theirs = max(quality.share_with_a_common_subject(np.array(each.coords), subjects) for each in layouts)
        print(
            f"| {name} | {graph.modularity(quality.membership(wiki, 'topic')):.4f} "
            f"| {quality.best_modularity_of_igraph(graph):.4f} | {ours:.1%} | {theirs:.1%} | {ours / theirs:.2f} "
            f"| {seconds:.1f} | {np.median(seconds_of_drl):.0f} |",
            flush=True,
        )
        shutil.rmtree(wiki.directory)


def _timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start
