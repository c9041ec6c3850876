"""What every reader of a table gives: blocks of rows, which are then taken for links or for ranks."""

from typing import NamedTuple, Protocol

from wikigraph.columns.blocks import Links
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native.arrays import Floats

# How many of a block's bad rows get a message of their own.
PROBLEMS_NAMED = 5


class ParsedRanks(NamedTuple):
    """The good rows, and messages about the others."""

    titles: Spans
    ranks: Floats
    problems: list[str]


class Rows(Protocol):
    """A block of a table's rows, not yet parsed."""

    def links(self) -> Links:
        """The rows as links. A bad row is an InputError that names it."""

    def ranks(self) -> ParsedRanks:
        """The rows as titles and ranks. A bad row is left out, with a message."""


def rank_problems(first_rows: list[str], count: int) -> list[str]:
    """Messages about `count` bad rows, given descriptions of the first few."""
    problems = [f"{row} is not a title in UTF-8 and a rank" for row in first_rows]
    if more := count - len(problems):
        problems[-1] += f", nor are {more:,} more lines after it"
    return problems


def no_ranks(first_problem: str) -> InputError:
    """The error for a file that has bad rows and no good one."""
    return InputError(f"{first_problem}. No row there can be read as ranks; see `sep=`, `quoted=True` and `columns=`.")
