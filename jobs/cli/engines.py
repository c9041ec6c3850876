"""The flags that choose and size the engine, and the context that they open."""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import minispark
import wikigraph
from jobs.cli.arguments import build, positive_count
from jobs.cli.console import Console
from minispark.fs import Commit, FileSystem, scratch_place
from minispark.resources import parse_size, usable_cores
from minispark.storage.scratch import Scratch
from wikigraph.options import RankOptions

if TYPE_CHECKING:
    from wikigraph.engine.protocols import Engine
    from wikigraph.read.tables.inputs import Table
    from wikigraph.store.store import Store

# The most that a task needs whatever its input: one that scans bzip2.
_MEMORY_PER_WORKER = 40 << 20


def size(text: str) -> int:
    try:
        if (count := parse_size(text)) < 1 << 10:
            raise ValueError(f"{text!r} would be {count} bytes: add a unit, as in 512M or 5G")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_minispark(parser)
    _add_spark(parser)


def add_minispark(parser: argparse.ArgumentParser, metrics: str | None = None) -> None:
    group = parser.add_argument_group("engine")
    group.add_argument("--workers", type=positive_count, metavar="N", help="threads (default: the usable cores)")
    group.add_argument(
        "--memory", type=size, metavar="SIZE", help="bound on the data in memory, such as 5G (default: half of all)"
    )
    group.add_argument(
        "--scratch", metavar="DIR", help="where data past that goes (default: beside the output, or in your cache)"
    )
    group.add_argument(
        "--metrics",
        default=metrics,
        metavar="FILE",
        help="log each task there; a .json file is a Chrome trace" + f" (default: {metrics})" * bool(metrics),
    )


def _add_spark(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Apache Spark")
    group.add_argument(
        "--master", metavar="URL", help="run on Spark, not minispark: spark://HOST:PORT, yarn or local[N]"
    )
    group.add_argument("--conf", type=setting, action="append", default=[], metavar="KEY=VALUE", help="a Spark setting")


def setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key, value


@contextmanager
def _spark_context(args: argparse.Namespace) -> Iterator[Any]:
    from wikigraph.engine.spark.session import spark_context

    if args.metrics:
        raise wikigraph.UsageError("--metrics is minispark's; on Spark, use --conf spark.eventLog.enabled=true")
    settings = {"spark.log.level": "WARN" if args.debug else "OFF"}
    is_local = re.match(r"local(\[|$)", args.master or "")
    if args.memory:  # In local mode the driver is the executor.
        role = "driver" if is_local else "executor"
        settings[f"spark.{role}.memory"] = f"{args.memory >> 20}m"
    if args.workers:
        settings["spark.cores.max"] = str(args.workers)
    with ExitStack() as cleanup:
        if args.scratch and "://" not in args.scratch:
            settings["spark.local.dir"] = args.scratch
        elif is_local:
            scratch = Scratch(_default_scratch(args))
            cleanup.callback(scratch.remove)
            if "," not in str(scratch.directory):  # Spark would take it for a list of directories.
                settings["spark.local.dir"] = scratch.made()
        yield cleanup.enter_context(spark_context(args.master, settings | dict(args.conf)))


def _default_scratch(args: argparse.Namespace) -> Path:
    return scratch_place(getattr(args, "output", None))


def minispark_context(args: argparse.Namespace, executor: str = "local") -> "minispark.SparkContext":
    if args.metrics:
        for name in ("dumps", "graph", "ranks", "files", "output"):
            paths = getattr(args, name, None) or []
            if os.path.realpath(args.metrics) in map(os.path.realpath, [paths] if isinstance(paths, str) else paths):
                raise wikigraph.UsageError(f"the metrics would overwrite {args.metrics}; give --metrics another file")
    workers = args.workers or usable_cores()
    if args.memory:  # Each running task needs room to work in.
        workers = max(1, min(workers, args.memory // _MEMORY_PER_WORKER))
    scratch = args.scratch or _default_scratch(args)
    return minispark.SparkContext(f"{executor}[{workers}]", memory=args.memory, scratch=scratch, metrics=args.metrics)


@contextmanager
def open_context(args: argparse.Namespace, default_metrics: str | None = None) -> Iterator[Any]:
    """Apache Spark's with --master or under spark-submit, and else minispark's."""
    if args.master or os.environ.get("PYSPARK_GATEWAY_PORT"):
        with _spark_context(args) as context:
            yield context
        return
    if args.conf:
        raise wikigraph.UsageError("--conf passes settings to Apache Spark, so it needs --master")
    with Commit() as commit:  # A run that fails leaves the log of the results that are there.
        if default_metrics and not args.metrics and "://" not in default_metrics:
            args.metrics = commit.file(default_metrics)
        with minispark_context(args) as context:
            yield context


@contextmanager
def open_engine(args: argparse.Namespace, console: Console, default_metrics: str | None = None) -> Iterator["Engine"]:
    from wikigraph.engine import choice

    with open_context(args, default_metrics) as context, choice.open_engine(context, console.progress) as engine:
        yield engine


def find_table(engine: "Engine", args: argparse.Namespace, kind: str) -> "Table":
    """The input that the argument `graph` or `ranks` names."""
    from wikigraph.read.tables.inputs import Table

    text = build(wikigraph.TextOptions, args)
    if kind == "ranks" and "graph" in args:  # These two then describe the graph.
        text = replace(text, columns=None, adjacency=False)
    return Table.find(engine, getattr(args, kind), kind, text)


@contextmanager
def open_store(
    args: argparse.Namespace, console: Console, made_with: RankOptions | None = None
) -> Iterator[tuple["Store", Callable[[str], FileSystem]]]:
    """The index that `graph` names; or else one in scratch space of that graph and its `ranks`, if the job has any.

    It comes with the file systems that the job can write to.
    """
    from wikigraph.store.layout import is_local_index
    from wikigraph.store.store import Store
    from wikigraph.write.output import local_files

    ranks = getattr(args, "ranks", None)
    if is_local_index(args.graph) and ranks in (None, args.graph):
        with (store := Store(args.graph)).reading():
            yield store, local_files
        return
    if "ranks" in args and ranks is None:
        if not os.path.exists(args.graph):
            Store(args.graph)  # Says so.
        raise wikigraph.UsageError(f"{args.graph} is no index, so give its RANKS after it")
    from wikigraph.index import temporary
    from wikigraph.write.destination import Destination
    from wikigraph.write.result import Form

    with open_engine(args, console) as engine:
        tables = [find_table(engine, args, kind) for kind in ("graph", "ranks") if kind in args]
        Destination.at(engine, args.output, Form.TEXT).refuse_inputs(engine, [n for each in tables for n in each.names])
        store = Store(
            temporary.ranked(tables[0], tables[1], made_with or RankOptions()) if ranks else temporary.unranked(*tables)
        )
        engine.check_inputs()
        yield store, engine.file_system
