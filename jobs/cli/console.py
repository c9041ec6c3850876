"""Standard error: progress on a terminal, the closing summary, warnings and errors."""

import logging
import sys
import time
from typing import TYPE_CHECKING, NoReturn, Self, TextIO

from jobs.cli.arguments import as_flags
from minispark.fs import is_closed_pipe
from wikigraph import Progress
from wikigraph.write.terminal import printable

if TYPE_CHECKING:
    from tqdm import tqdm

_LOGGERS = ("wikigraph", "minispark")
_MESSAGES_REMEMBERED = 10_000


def say(text: str, stream: TextIO) -> None:
    """Write what is only commentary. If its reader has gone, as after `| head`, the job goes on without."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if not is_closed_pipe(error):
            raise


def place(output: str) -> str:
    """The name of an output, for a message."""
    return "standard output" if output == "-" else output


class Console(logging.Handler):
    """A job's messages. While the console is open, it also shows what the libraries log."""

    def __init__(self, quiet: bool) -> None:
        super().__init__(logging.WARNING if quiet else logging.INFO)
        self.quiet = quiet
        self.shows_progress = not quiet and sys.stderr.isatty()
        self.messages = 0
        self._bar: tqdm[NoReturn] | None = None
        self._step = ""  # A bar that TQDM_DISABLE has turned off does not keep its description.
        self._lap_start = time.monotonic()
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        for logger in map(logging.getLogger, _LOGGERS):
            logger.addHandler(self)
            logger.setLevel(logging.INFO)
        return self

    def __exit__(self, *_: object) -> None:
        self.end_progress()
        for logger in map(logging.getLogger, _LOGGERS):
            logger.removeHandler(self)

    def writing_to(self, output: str) -> None:
        """Turns the progress bar off if it would garble rows that go to the same terminal."""
        is_standard_output = output in ("-", "/dev/stdout")
        if output in ("/dev/tty", "/dev/stderr") or (is_standard_output and sys.stdout.isatty()):
            self.shows_progress = False

    def progress(self, progress: Progress) -> None:
        if not self.shows_progress:
            return
        if self._bar is None or self._step != progress.step:
            from tqdm import tqdm

            self.end_progress()
            self._step = progress.step
            self._bar = tqdm(
                desc=progress.step,
                total=progress.total,
                unit=progress.unit,
                unit_scale=progress.unit == "B",
                leave=False,
                dynamic_ncols=True,
            )
        self._bar.update(max(0, progress.done - self._bar.n))

    def lap(self) -> str:
        """The time since the job began, or since the last lap."""
        now = time.monotonic()
        seconds = now - self._lap_start
        self._lap_start = now
        return f"{seconds:.1f} s"

    def print(self, text: str) -> None:
        """Titles on standard output: exact for a pipe, and harmless for a terminal."""
        print(printable(text) if sys.stdout.isatty() else text)

    def summary(self, *lines: str) -> None:
        self.end_progress()
        if not self.quiet:
            self._print("\n".join(lines))

    def error(self, message: str) -> None:
        self.end_progress()
        self._print(f"error: {as_flags(message)}")

    def emit(self, record: logging.LogRecord) -> None:
        """Shows a logged message, but each only once: a watcher reads a small file anew at every change."""
        message = as_flags(record.getMessage())
        if record.levelno >= logging.WARNING:
            label = getattr(record, "label", "warning")
            message = f"{label}: {message}"
        if message not in self._said:
            if len(self._said) == _MESSAGES_REMEMBERED:
                self._said.clear()
            self._said.add(message)
            self._print(message)

    def _print(self, text: str) -> None:
        self.messages += 1
        if self._bar is None:
            say(printable(text) + "\n", sys.stderr)
        else:
            self._bar.write(printable(text), file=sys.stderr)

    def end_progress(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None
