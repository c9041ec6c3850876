"""What every stream yields."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from minispark.context import SparkContext
from minispark.errors import PermanentError
from minispark.rdd import RDD


class StreamError(PermanentError):
    """A stream cannot go on."""


@dataclass(frozen=True, slots=True)
class Chunk:
    """Whole lines from `origin`, a file or a connection, that start at its byte `offset`.

    `data` is None for a file that is not text; whoever wants it reads it by name. Only an origin's last chunk
    can lack its final newline.
    """

    origin: str
    data: bytes | None
    offset: int = 0
    lines_before: int = 0


@dataclass
class Batch:
    """A change to a stream's lines: all that came from the `withdrawn` origins is dropped, then `chunks` are added.

    A batch is `caught_up` if nothing more is known to be waiting, and `finished` if the sender is done too.
    """

    context: SparkContext
    chunks: list[Chunk] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    caught_up: bool = False
    finished: bool = False

    @property
    def rdd(self) -> RDD:
        """The new lines, as `(origin, line)` pairs."""
        return self.context.readSplits(self.chunks, _lines)


class Stream(ABC):
    def __init__(self, context: SparkContext, stop: threading.Event | None) -> None:
        self.context = context
        self._stop = stop or threading.Event()

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """Batches until `stop`. Nothing is read ahead, so a slow consumer slows the sender."""

    def foreachBatch(self, f: Callable[[Batch], object], until_finished: bool = False) -> None:
        """Hand each batch to `f`, until `stop` or, if asked, until the sender is done."""
        for batch in self.batches():
            f(batch)
            if until_finished and batch.finished:
                return

    def stop(self) -> None:
        """End the stream after the current batch. Any thread may call this."""
        self._stop.set()


def _lines(chunk: Chunk) -> Iterator[tuple[str, str]]:
    data = chunk.data or b""
    return ((chunk.origin, line.decode("utf-8", "replace")) for line in data.splitlines())
