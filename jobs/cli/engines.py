"""The flags that choose and size the engine, and the context that they open."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import minispark
import wikigraph
from jobs.cli import arguments, spark
from jobs.cli.console import Console
from minispark.fs import Commit, scratch_place
from minispark.resources import usable_cores
from minispark.storage.heap import reuse_freed_memory

if TYPE_CHECKING:
    import pyspark

    from wikigraph.engine.protocols import Engine
    from wikigraph.read.tables.inputs import Table

# The most that a task needs whatever its input: one that scans bzip2.
_MEMORY_PER_WORKER = 40 << 20
# A fresh buffer takes memory only where it is written to, but a reused one takes its whole size. So reusing freed
# memory costs each worker some 20 MB, which only a worker with this much can spare.
_AMPLE_MEMORY_PER_WORKER = 256 << 20
# The arguments in which jobs take the paths that they read and write.
_PATH_ARGUMENTS = "dumps", "graph", "ranks", "files", "output"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags of a job that runs on either engine."""
    add_minispark(parser)
    spark.add_arguments(parser)


def add_minispark(parser: argparse.ArgumentParser, metrics: str | None = None) -> None:
    """The flags of a job that runs on minispark. `metrics` is the default of --metrics."""
    group = add_sizes(parser)
    metrics_help = "log each task to this file, as a Chrome trace if it ends in .json"
    if metrics:
        metrics_help += f" (default: {metrics})"
    group.add_argument("--metrics", default=metrics, metavar="FILE", help=metrics_help)


def add_sizes(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    """The flags of a job that takes its threads, memory and scratch files from minispark, but runs no tasks there."""
    parser.set_defaults(metrics=None)
    group = parser.add_argument_group("engine")
    group.add_argument(
        "--workers",
        type=arguments.positive_count,
        metavar="N",
        help="how many threads to use, at most one for each 40M of --memory (default: the usable cores)",
    )
    group.add_argument(
        "--memory",
        type=arguments.size,
        metavar="SIZE",
        help="the most data to hold in memory, such as 5G (default: half of the machine's memory)",
    )
    group.add_argument(
        "--scratch",
        metavar="DIR",
        help="where to put data that does not fit in memory (default: beside the output, or in your cache directory)",
    )
    return group


def minispark_context(args: argparse.Namespace, executor: str = "local") -> "minispark.SparkContext":
    if args.metrics:
        _refuse_metrics_over_data(args)
    master = f"{executor}[{_count_workers(args)}]"
    scratch = args.scratch or _default_scratch(args)
    return minispark.SparkContext(master, memory=args.memory, scratch=scratch, metrics=args.metrics)


@contextmanager
def open_context(
    args: argparse.Namespace, default_metrics: str | None = None, *, mostly_waits: bool = False
) -> Iterator["minispark.SparkContext | pyspark.SparkContext"]:
    """Apache Spark's context with --master or under spark-submit, and else minispark's.

    A job with ample memory keeps what it has freed, to use it again. A job that `mostly_waits` leaves freed memory to
    other programs.
    """
    if spark.is_asked_for(args):
        with spark.open_context(args, _default_scratch(args)) as context:
            yield context
        return
    if args.conf:
        raise wikigraph.UsageError("--conf passes settings to Apache Spark, so it needs --master")
    if _has_ample_memory(args) and not mostly_waits:
        reuse_freed_memory()
    with Commit() as commit:  # If the run fails, the earlier log stays with the earlier results.
        if default_metrics and not args.metrics and "://" not in default_metrics:
            args.metrics = commit.file(default_metrics)
        with minispark_context(args) as context:
            yield context


@contextmanager
def open_engine(
    args: argparse.Namespace, console: Console, default_metrics: str | None = None, *, mostly_waits: bool = False
) -> Iterator["Engine"]:
    """The engine on the context of `open_context`, with its progress on the console."""
    from wikigraph.engine import choice

    with (
        open_context(args, default_metrics, mostly_waits=mostly_waits) as context,
        choice.open_engine(context, console.progress) as engine,
    ):
        yield engine


def find_table(engine: "Engine", args: argparse.Namespace, kind: str) -> "Table":
    """The input that the argument `kind` names, which is `graph` or `ranks`."""
    from wikigraph.read.tables.inputs import Table

    text = arguments.build(wikigraph.TextOptions, args)
    if kind == "ranks" and "graph" in args:  # In a job that reads both, --columns and --adjacency describe the graph.
        text = replace(text, columns=None, adjacency=False)
    return Table.find(engine, getattr(args, kind), kind, text)


def _count_workers(args: argparse.Namespace) -> int:
    workers: int = args.workers or usable_cores()
    if args.memory:  # Each running task needs room to work in.
        workers = max(1, min(workers, args.memory // _MEMORY_PER_WORKER))
    return workers


def _has_ample_memory(args: argparse.Namespace) -> bool:
    """The default is ample, since it leaves half of the machine's memory."""
    return not args.memory or args.memory >= _AMPLE_MEMORY_PER_WORKER * _count_workers(args)


def _default_scratch(args: argparse.Namespace) -> Path:
    return scratch_place(getattr(args, "output", None))


def _refuse_metrics_over_data(args: argparse.Namespace) -> None:
    metrics = os.path.realpath(args.metrics)
    for name in _PATH_ARGUMENTS:
        given = getattr(args, name, None) or []
        paths = [given] if isinstance(given, str) else given
        if metrics in map(os.path.realpath, paths):
            raise wikigraph.UsageError(f"the metrics would overwrite {args.metrics}; give --metrics another file")
