"""What every reader of a table gives: blocks of rows, which are then taken for links or for ranks."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.blocks import Links
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native.arrays import Flags, Floats

if TYPE_CHECKING:
    import pyarrow as pa

PROBLEMS_NAMED = 5
_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$"


class ParsedRanks(NamedTuple):
    """The good rows, and messages about the others."""

    titles: Spans
    ranks: Floats
    problems: list[str]


class Rows(Protocol):
    def links(self) -> Links:
        """A bad row is an InputError that names it."""

    def ranks(self) -> ParsedRanks: ...


def rank_problems(first_rows: list[str], count: int) -> list[str]:
    """Messages about `count` bad rows, given descriptions of the first few."""
    problems = [f"{row} is not a title in UTF-8 and a rank" for row in first_rows]
    if more := count - len(problems):
        problems[-1] += f", nor are {more:,} more lines after it"
    return problems


def parse_numbers(texts: "pa.Array", *, decimal_comma: bool = False) -> tuple[Floats, Flags]:
    """The numbers, and which texts are one."""
    import pyarrow as pa
    import pyarrow.compute as pc

    try:
        return as_numpy(texts.cast(pa.float64()), np.float64), np.ones(len(texts), np.bool_)
    except (pa.ArrowInvalid, UnicodeError):
        texts = pc.ascii_trim_whitespace(pc.replace_substring(texts, ",", ".") if decimal_comma else texts)
        matches = pc.match_substring_regex(texts.view(pa.large_binary()), _NUMBER)
        numbers, is_number = np.full(len(texts), np.nan), as_numpy(matches, np.bool_)
        numbers[is_number] = as_numpy(texts.filter(matches).cast(pa.float64()), np.float64)
        return numbers, is_number


def no_ranks(first_problem: str) -> InputError:
    return InputError(f"{first_problem}. No row there can be read as ranks; see `sep=`, `quoted=True` and `columns=`.")
