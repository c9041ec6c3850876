"""Arguments that several jobs take, and the objects made of them."""

import argparse
import os
import re
from contextlib import AbstractContextManager
from dataclasses import fields
from typing import Any, TypeVar

import wikigraph
from minispark import SparkContext
from minispark.resources import parse_size, usable_cores

T = TypeVar("T")

_MEMORY_PER_WORKER = 16 << 20


def count(text: str) -> int:
    """An argument type: a whole number that is not negative."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def positive_count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def size(text: str) -> int:
    try:
        if (count := parse_size(text)) < 1 << 10:
            raise ValueError(f"{text!r} would be {count} bytes: add a unit, as in 512M or 5G")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return count


def add_output(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        default=default,
        metavar="PATH",
        help="a .tsv, .csv or .txt file (also with .gz, .bz2 or .zst), a .parquet file, a directory of parts, or - "
        "(default: %(default)s)",
    )


def add_text_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading text files")
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns (default: if it has the usual names)",
    )
    group.add_argument(
        "--sep",
        type=lambda text: text.replace(r"\t", "\t"),
        metavar="CHAR",
        help="the separator (default: tab; in a file without tabs, detected)",
    )
    group.add_argument("--quoted", action="store_true", help="undo CSV quoting in a tab-separated file")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1252 (default: UTF-8 or UTF-16)")


def add_engine(parser: argparse.ArgumentParser, metrics: str | None = None) -> None:
    group = parser.add_argument_group("engine")
    group.add_argument("--workers", type=positive_count, metavar="N", help="threads (default: the usable cores)")
    group.add_argument(
        "--memory", type=size, metavar="SIZE", help="bound on the data in memory, such as 5G (default: half of all)"
    )
    group.add_argument("--scratch", metavar="DIR", help="where data past that goes (default: the temporary directory)")
    group.add_argument(
        "--metrics",
        default=metrics,
        metavar="FILE",
        help="log each task there; a .json file is a Chrome trace" + f" (default: {metrics})" * bool(metrics),
    )


def add_master(parser: argparse.ArgumentParser) -> None:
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


def is_on_spark(args: argparse.Namespace) -> bool:
    """With --master, or under spark-submit."""
    return hasattr(args, "master") and bool(args.master or os.environ.get("PYSPARK_GATEWAY_PORT"))


def _spark_context(args: argparse.Namespace) -> AbstractContextManager[Any]:
    from wikigraph.cluster.session import spark_context

    if args.metrics:
        raise wikigraph.UsageError("--metrics is minispark's; on Spark, use --conf spark.eventLog.enabled=true")
    settings = {"spark.log.level": "WARN" if args.debug else "OFF"}
    if args.memory:  # In local mode the driver is the executor.
        role = "driver" if re.match(r"local(\[|$)", args.master or "") else "executor"
        settings[f"spark.{role}.memory"] = f"{args.memory >> 20}m"
    if args.workers:
        settings["spark.cores.max"] = str(args.workers)
    if args.scratch and "://" not in args.scratch:
        settings["spark.local.dir"] = args.scratch
    return spark_context(args.master, settings | dict(args.conf))


def open_context(args: argparse.Namespace, executor: str = "local") -> AbstractContextManager[Any]:
    if is_on_spark(args):
        return _spark_context(args)
    if getattr(args, "conf", None):
        raise wikigraph.UsageError("--conf passes settings to Apache Spark, so it needs --master")
    if args.metrics:
        for name in ("dumps", "graph", "ranks", "files", "output"):
            paths = getattr(args, name, [])
            if os.path.realpath(args.metrics) in map(os.path.realpath, [paths] if isinstance(paths, str) else paths):
                raise wikigraph.UsageError(f"the metrics would overwrite {args.metrics}; give --metrics another file")
    workers = args.workers or usable_cores()
    if args.memory:  # Each running task needs room to work in.
        workers = max(1, min(workers, args.memory // _MEMORY_PER_WORKER))
    return SparkContext(f"{executor}[{workers}]", memory=args.memory, scratch=args.scratch, metrics=args.metrics)


def build(kind: type[T], args: argparse.Namespace, **given: Any) -> T:
    """One of the library's dataclasses, each field from `given` or else from the flag of its name."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    if "text" in names and "text" not in given:
        given["text"] = build(wikigraph.TextOptions, args)
    return kind(**{name: getattr(args, name) for name in names if hasattr(args, name)} | given)
