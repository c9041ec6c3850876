"""The library logs a warning when it follows a redirect or skips something. In the explorer, those are the client's."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# The notes of the request that this thread works on, if it works on one.
_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """A list that gets each distinct warning which this thread logs within the block."""
    logging.getLogger("wikigraph").addHandler(_COLLECTOR)  # A logger takes a handler only once.
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def note(sentence: str | None) -> None:
    """Tell the client of the request that this thread works on."""
    notes = _notes.get()
    if sentence and notes is not None and sentence not in notes:
        notes.append(sentence)


def is_for_the_terminal(_: logging.LogRecord) -> bool:
    """A filter for the terminal's handler, which should not print what a client is told."""
    return _notes.get() is None


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


_COLLECTOR = _Collector(logging.WARNING)
