"""Opens the index that a question is put to. A graph file, with or without ranks, first gets a temporary one."""

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import wikigraph
from jobs.cli import engines
from jobs.cli.console import Console
from minispark.fs import FileSystem
from wikigraph.options import RankOptions


class OpenedIndex(NamedTuple):
    """`file_system` gives the file system of a path to write to. On Spark, that can be a cluster's."""

    wiki: "wikigraph.Index"
    file_system: Callable[[str], FileSystem]


@contextmanager
def open_index(
    args: argparse.Namespace, console: Console, made_with: RankOptions | None = None
) -> Iterator[OpenedIndex]:
    """The index that the argument `graph` names, or else one in scratch space, which lasts as long as this context.

    If the job takes the argument `ranks`, a graph needs them, and `made_with` says how they were made.
    """
    from wikigraph.write.output import local_files

    ranks = getattr(args, "ranks", None)
    if wikigraph.Index.exists(args.graph) and ranks in (None, args.graph):
        yield OpenedIndex(wikigraph.Index(args.graph), local_files)
        return
    if "ranks" in args and ranks is None:
        if not os.path.exists(args.graph):
            wikigraph.Index(args.graph)  # This raises the error for a path that does not exist.
        raise wikigraph.UsageError(f"{args.graph} is no index, so give its RANKS after it")
    with _temporary_index(args, console, made_with or RankOptions()) as opened:
        yield opened


@contextmanager
def _temporary_index(args: argparse.Namespace, console: Console, made_with: RankOptions) -> Iterator[OpenedIndex]:
    from wikigraph.index import temporary
    from wikigraph.write.destination import Destination
    from wikigraph.write.result import Form

    with engines.open_engine(args, console) as engine:
        graph = engines.find_table(engine, args, "graph")
        ranks = engines.find_table(engine, args, "ranks") if "ranks" in args else None
        inputs = graph.names if ranks is None else [*graph.names, *ranks.names]
        Destination.at(engine, args.output, Form.TEXT).refuse_inputs(engine, inputs)
        directory = temporary.unranked(graph) if ranks is None else temporary.ranked(graph, ranks, made_with)
        wiki = wikigraph.Index(directory)
        engine.check_inputs()
        yield OpenedIndex(wiki, engine.file_system)
