"""The flags for Apache Spark, and the context that they open."""

import argparse
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import wikigraph
from jobs.cli.arguments import setting
from minispark.storage.scratch import Scratch

if TYPE_CHECKING:
    import pyspark


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Apache Spark")
    group.add_argument(
        "--master",
        metavar="URL",
        help="run on Apache Spark instead of the built-in engine, minispark: spark://HOST:PORT, yarn or local[N]",
    )
    group.add_argument(
        "--conf",
        type=setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a Spark setting, such as spark.driver.memory=8g; can be repeated",
    )


def is_asked_for(args: argparse.Namespace) -> bool:
    """Whether --master is given, or the job runs under spark-submit."""
    return bool(args.master or os.environ.get("PYSPARK_GATEWAY_PORT"))


@contextmanager
def open_context(args: argparse.Namespace, default_scratch: Path) -> Iterator["pyspark.SparkContext"]:
    from wikigraph.engine.spark.session import is_local, spark_context

    if args.metrics:
        raise wikigraph.UsageError("--metrics is minispark's; on Spark, use --conf spark.eventLog.enabled=true")
    settings = _settings_of_flags(args)
    with ExitStack() as cleanup:
        if args.scratch and "://" not in args.scratch:
            settings["spark.local.dir"] = args.scratch
        elif is_local(args.master):
            scratch = Scratch(default_scratch)
            cleanup.callback(scratch.remove)
            if "," not in str(scratch.directory):  # Spark would take it for a list of directories.
                settings["spark.local.dir"] = scratch.made()
        yield cleanup.enter_context(spark_context(args.master, settings | dict(args.conf)))


def _settings_of_flags(args: argparse.Namespace) -> dict[str, str]:
    """What --debug, --memory and --workers mean to Spark."""
    from wikigraph.engine.spark.session import is_local

    settings = {"spark.log.level": "WARN" if args.debug else "OFF"}
    if args.memory:
        role = "driver" if is_local(args.master) else "executor"  # In local mode the driver is the executor.
        settings[f"spark.{role}.memory"] = f"{args.memory >> 20}m"
    if args.workers:
        settings["spark.cores.max"] = str(args.workers)
    return settings
