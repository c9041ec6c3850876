"""The one place where the engine is chosen."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from minispark import SparkContext
from minispark.fs import PathLike, scratch_place
from wikigraph.engine.local import LocalEngine
from wikigraph.engine.protocols import Engine
from wikigraph.progress import ProgressCallback


@contextmanager
def open_engine(
    context: Any = None, progress: ProgressCallback | None = None, output: PathLike | None = None
) -> Iterator[Engine]:
    """An engine for one run on `context`, which is of minispark or of Apache Spark.

    Without a context, it starts one of minispark for this run alone, with its scratch files beside `output`.
    """
    with ExitStack() as cleanup:
        engine: Engine
        if context is None:
            context = cleanup.enter_context(SparkContext(scratch=scratch_place(output)))
        if isinstance(context, SparkContext):
            engine = LocalEngine(context, cleanup, progress)
        else:
            from wikigraph.engine.spark.engine import SparkEngine  # PySpark is slow to import, and may be absent.

            engine = SparkEngine(context, cleanup, progress)
        try:
            yield engine
        except Exception:
            engine.check_inputs()  # A changed input would be the cause, whatever it made a task say.
            raise
        engine.check_inputs()
