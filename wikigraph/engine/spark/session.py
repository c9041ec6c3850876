"""Starts a SparkContext of Apache Spark, ships this project to its executors, and explains its errors."""

import os
import re
import shutil
import socket
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from wikigraph import errors
from wikigraph.errors import SparkError, UsageError, WikigraphError

_ARCHIVE = "wikigraph-code.zip"
_ROOT = Path(__file__).parents[3]
_DEFAULTS = {
    "spark.app.name": "wikigraph",
    "spark.ui.showConsoleProgress": "false",
    # Past this, PySpark spills a group to disk. A group here is a block or two, and a worker starts at 200 MB.
    "spark.python.worker.memory": "2g",
}
_CONNECT_SECONDS = 10


@contextmanager
def spark_context(master: str | None, settings: dict[str, str]) -> Iterator[Any]:
    """A running context. Under spark-submit `master` may be None."""
    _check_installed()
    from pyspark import SparkConf, SparkContext

    if master:
        _check_master(master)
        settings = _DEFAULTS | {"spark.master": master} | local_settings(master, settings) | settings
        if master.startswith(("local", "spark://")):
            os.environ.setdefault("PYSPARK_PYTHON", settings.get("spark.pyspark.python", sys.executable))
    with explained():
        SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll(settings.items()))
        conf = SparkConf().setAll(settings.items())  # Only now can it see what spark-submit was given.
        for key, value in _DEFAULTS.items():
            if conf.get(key) in (None, "pyspark-shell"):  # The latter is the name that PySpark gives by default.
                conf.set(key, value)
        with SparkContext(conf=conf) as context:
            yield context


def _check_installed() -> None:
    if not find_spec("pyspark"):
        raise WikigraphError(
            '`master=` needs Apache Spark. In a clone: uv sync --extra spark, or pip install ".[spark]"'
        )
    java_home = os.environ.get("JAVA_HOME")
    search_path = os.path.join(java_home, "bin") if java_home else None
    if not shutil.which("java", path=search_path):
        raise WikigraphError("Apache Spark needs Java 17 or later. Install it, and put it on PATH or set JAVA_HOME.")


def is_local(master: str | None) -> bool:
    """Whether the master asks for Spark's local mode, in which the driver is the only executor."""
    return re.match(r"local(\[|$)", master or "") is not None


def local_settings(master: str, given: dict[str, str]) -> dict[str, str]:
    """Settings that halve the cost of a task: wikigraph's daemon, and Unix sockets.

    They are safe only where the workers are sure to run this Python. Windows has neither daemons nor such sockets.
    """
    workers_python = given.get("spark.pyspark.python", os.environ.get("PYSPARK_PYTHON", sys.executable))
    if not is_local(master) or os.name != "posix" or workers_python != sys.executable:
        return {}
    return {
        "spark.python.daemon.module": "wikigraph.engine.spark.daemon",
        "spark.executorEnv.PYTHONPATH": str(_ROOT),
        "spark.python.unix.domain.socket.enabled": "true",
    }


def ship_code(context: Any) -> None:
    """Make `wikigraph` and `minispark` importable on the executors, once for each context."""
    if _ARCHIVE in context._python_includes:
        return
    # Spark serves the file for as long as the context lives, and then removes this directory.
    path = os.path.join(tempfile.mkdtemp(dir=context._temp_dir), _ARCHIVE)
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted([*_ROOT.glob("wikigraph/**/*"), *_ROOT.glob("minispark/**/*")]):
            if file.suffix in (".py", ".txt", ".json"):
                archive.write(file, file.relative_to(_ROOT))
    search_path = list(sys.path)
    context.addPyFile(path)
    sys.path[:] = search_path  # The driver keeps importing its own files, not the archive's.


@contextmanager
def explained() -> Iterator[None]:
    """Spark reports every failure as pages of Java and Python traceback. Raise its cause instead."""
    try:
        yield
    except Exception as error:
        if not type(error).__module__.startswith(("py4j", "pyspark")):
            raise
        raise _cause(str(error)) from error


def _cause(text: str) -> WikigraphError:
    """The error behind a traceback. An error in a task reaches the driver only as text, so its words must tell."""
    if ours := re.search(r"^wikigraph\.errors\.(?P<name>\w+): (?P<message>.*)", text, re.MULTILINE):
        error_class: type[WikigraphError] = getattr(errors, ours["name"])
        return error_class(ours["message"])
    advice = "Install wikigraph's dependencies on every worker, and name that Python in PYSPARK_PYTHON."
    if missing := re.search(r"No module named '?([\w.]+)", text):
        return WikigraphError(f"an executor's Python lacks {missing[1]}. {advice}")
    if program := re.search(r'Cannot run program "(.*?)"', text):
        return WikigraphError(f"an executor has no {program[1]}. {advice}")
    if "JAVA_GATEWAY_EXITED" in text:
        return WikigraphError("Spark's JVM did not start. It needs Java 17 or later; its own message is above.")
    if re.search(r"No FileSystem for scheme|Class \S+FileSystem not found", text):
        return WikigraphError(
            "Spark has no connector for that kind of URL. Add one with the setting spark.jars.packages."
        )
    named = re.search(r"[\w.]+(?:Exception|Error): (.+)", text)
    cause = named[1] if named else text.strip().partition("\n")[0]
    return SparkError(f"Spark failed: {cause[:400]}")


def _check_master(master: str) -> None:
    if not re.fullmatch(r"local(\[.+\])?|local-cluster\[.+\]|yarn|k8s://.+|spark://[^/]+:\d+/?", master):
        raise UsageError(f"{master!r} is no Spark master: write spark://HOST:PORT, yarn or local[N]")
    if master.startswith("spark://") and "," not in master:  # Spark itself tries for a minute, and then says little.
        address = urlsplit(master)
        try:
            socket.create_connection((address.hostname, address.port or 0), _CONNECT_SECONDS).close()
        except OSError as error:
            raise WikigraphError(
                f"cannot reach the master {master}: {error}. Check its address, and that it is up."
            ) from error
