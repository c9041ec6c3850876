"""Shows the changes of the rank list on standard output."""

import shutil
import sys
from typing import TYPE_CHECKING

from jobs.cli.console import Console, say
from wikigraph.errors import counted
from wikigraph.write.terminal import printable

if TYPE_CHECKING:
    from wikigraph import ListChange

_TOP_ROWS = 10
_MOVED_TITLES = 5
# The lines that a terminal must have beside the top rows.
_OTHER_LINES = 5

# A terminal's control sequences.
_UP_AND_ERASE_BELOW = "\x1b[{lines}F\x1b[J"
_WRAPPING_OFF = "\x1b[?7l"
_WRAPPING_ON = "\x1b[?7h"


class ListView:
    """On a terminal, a panel that is redrawn in place. Piped, a line for each title that came or went."""

    def __init__(self, console: Console, threshold: float) -> None:
        self._console = console
        self._threshold = threshold
        # The lines of the last panel, and how many messages the console had shown when it was drawn.
        self._height = 0
        self._messages = 0

    def show(self, change: "ListChange") -> None:
        if not self._console.quiet:
            say(self._panel(change) if sys.stdout.isatty() else self._lines(change), sys.stdout)

    def show_count(self, listed: int) -> None:
        if not self._console.quiet:
            say(f"{counted(listed, 'page')} above {self._threshold:g}\n", sys.stdout)

    def _count(self, change: "ListChange") -> str:
        moved = f"+{change.came_count:,} -{change.went_count:,}"
        return f"{counted(change.listed, 'page')} above {self._threshold:g} ({moved})"

    def _lines(self, change: "ListChange") -> str:
        lines = []
        are_all_named = len(change.came) == change.came_count and len(change.went) == change.went_count
        if are_all_named:
            lines += [f"+\t{title}\t{rank!r}" for title, rank in change.came]
            lines += [f"-\t{title}\t{rank!r}" for title, rank in change.went]
        return _as_text([*lines, self._count(change)])

    def _panel(self, change: "ListChange") -> str:
        room = max(0, shutil.get_terminal_size().lines - _OTHER_LINES)
        lines = [self._count(change), *ranking(change.top[: min(room, _TOP_ROWS)])]
        if change.came_count:
            lines.append(f"came: {_some_titles(change.came, change.came_count)}")
        if change.went_count:
            lines.append(f"went: {_some_titles(change.went, change.went_count)}")

        erase = ""
        if self._height and self._messages == self._console.messages:  # A warning below the last panel must stay.
            erase = _UP_AND_ERASE_BELOW.format(lines=self._height)
        self._height = len(lines)
        self._messages = self._console.messages
        # Wrapping is off, so that the panel is as high as it has lines.
        return erase + _WRAPPING_OFF + _as_text(lines) + _WRAPPING_ON


def ranking(rows: list[tuple[str, float]]) -> list[str]:
    """A line for each title, with its place and its rank."""
    return [f"{place:4}  {rank:<11.6g} {title}" for place, (title, rank) in enumerate(rows, 1)]


def _some_titles(rows: list[tuple[str, float]], count: int) -> str:
    """The first few of `count` titles."""
    titles = ", ".join(title for title, _ in rows[:_MOVED_TITLES])
    if count > _MOVED_TITLES:
        return f"{titles} and {count - _MOVED_TITLES:,} more"
    return titles


def _as_text(lines: list[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
