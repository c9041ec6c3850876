"""Shows the changes of the rank list on standard output."""

import shutil
import sys
from typing import TYPE_CHECKING

from jobs.cli.console import Console, counted, say
from wikigraph.write.terminal import printable

if TYPE_CHECKING:
    from wikigraph import ListChange

_TOP_ROWS, _MOVED_TITLES = 10, 5


class ListView:
    """On a terminal, a panel that is redrawn in place. Piped, a line for each title that came or went."""

    def __init__(self, console: Console, threshold: float) -> None:
        self._console, self._threshold = console, threshold
        self._height = self._messages = 0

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
        if (len(change.came), len(change.went)) == (change.came_count, change.went_count):
            lines += [f"+\t{title}\t{rank!r}" for title, rank in change.came]
            lines += [f"-\t{title}\t{rank!r}" for title, rank in change.went]
        return "".join(f"{printable(line)}\n" for line in [*lines, self._count(change)])

    def _panel(self, change: "ListChange") -> str:
        rows = max(0, min(_TOP_ROWS, shutil.get_terminal_size().lines - 5))
        lines = [self._count(change), *ranking(change.top[:rows])]
        for label, named, count in (("came", change.came, change.came_count), ("went", change.went, change.went_count)):
            if count:
                more = f" and {count - _MOVED_TITLES:,} more" * (count > _MOVED_TITLES)
                lines.append(f"{label}: {', '.join(title for title, _ in named[:_MOVED_TITLES])}{more}")
        # A warning printed since the last panel must stay. Wrapping is off so that a line is one row.
        erase = f"\x1b[{self._height}F\x1b[J" if self._height and self._messages == self._console.messages else ""
        self._height, self._messages = len(lines), self._console.messages
        return f"{erase}\x1b[?7l" + "".join(f"{printable(line)}\n" for line in lines) + "\x1b[?7h"


def ranking(rows: list[tuple[str, float]]) -> list[str]:
    return [f"{place:4}  {rank:<11.6g} {title}" for place, (title, rank) in enumerate(rows, 1)]
