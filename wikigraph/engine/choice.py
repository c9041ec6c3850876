"""The one place where the engine is chosen."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from minispark import SparkContext
from wikigraph.engine.local import LocalEngine
from wikigraph.engine.protocols import Engine
from wikigraph.progress import ProgressCallback


@contextmanager
def open_engine(context: Any = None, progress: ProgressCallback | None = None) -> Iterator[Engine]:
    """A run on `context`, or on a default minispark context that ends with it."""
    with ExitStack() as cleanup:
        engine: Engine
        if context is None or isinstance(context, SparkContext):
            engine = LocalEngine(context or cleanup.enter_context(SparkContext()), cleanup, progress)
        else:
            from wikigraph.engine.spark.engine import SparkEngine  # PySpark is slow to import, and may be absent.

            engine = SparkEngine(context, cleanup, progress)
        try:
            yield engine
        except Exception:
            engine.check_inputs()  # A changed input would be the cause, whatever it made a task say.
            raise
        engine.check_inputs()
