"""The measures that count clicks, beside igraph's strong components and breadth-first search."""

import sys
from functools import partial

import wikigraph
from benchmarks.commands import job, link_index
from benchmarks.measure import Case, Contender

# The peer takes the numbered links from the index's files, so it parses no text either. It prints a line for each page.
_LOAD_INTO_IGRAPH = """
import sys, igraph, numpy, pyarrow
counts = pyarrow.ipc.open_file(pyarrow.memory_map(sys.argv[1] + "/pages.arrow")).read_all()["links_out"].to_numpy()
sources = numpy.repeat(numpy.arange(len(counts)), counts)
targets = numpy.fromfile(sys.argv[1] + "/links_out.uint32", numpy.uint32)
graph = igraph.Graph(len(counts), numpy.column_stack([sources, targets]), directed=True)
"""
_BOW_TIE = """
core = max(graph.connected_components("strong"), key=len)
parts = numpy.full(len(counts), "other")
parts[graph.subcomponent(core[0], "in")] = "in"
parts[graph.subcomponent(core[0], "out")] = "out"
parts[core] = "core"
print("\\n".join(parts.tolist()))
"""
_DEPTH = """
print("\\n".join(map(str, graph.distances(0, mode="out")[0])).replace("inf", "None"))
"""


def measures(inputs):
    """igraph's harmonic centrality is exact, and would take a search from every page. So `harmonic` has no peer."""
    index = inputs["1m-topics-index"]
    top_title = wikigraph.Index(index).pages["title"][0].as_py()
    copy = inputs.directory / "out"  # It is cleared away after each run.

    def ours(column, *arguments):
        answers = {column: lambda _: list(map(str, wikigraph.Index(copy).pages[column].to_pylist()))}
        return Contender(
            " ".join(arguments),
            job("measure", "{directory}", *arguments),
            answers,
            before=partial(link_index, index, copy),
        )

    def igraph(name, column, script):
        command = [sys.executable, "-c", _LOAD_INTO_IGRAPH + script, index]
        return Contender(f"igraph, {name}", command, {column: lambda out: out.read_text().split()}, prints=True)

    return Case(
        [
            ours("bow_tie", "bow-tie"),
            igraph("strong components and two searches", "bow_tie", _BOW_TIE),
            ours("depth", "depth", "--from", top_title),
            igraph("breadth-first search", "depth", _DEPTH),
            ours("harmonic", "harmonic"),
            ours("harmonic", "harmonic", "--memory", "256M"),
        ]
    )
