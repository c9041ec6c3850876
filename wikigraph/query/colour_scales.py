"""Sorts the values of a column into a few steps, so that each step can have a colour on the map.

The steps are numbered from 1. Step 0 is for the pages without a value.
"""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, is_text, number_array, take_by_batch, text_array
from wikigraph.native.arrays import Array, Bytes, Flags, Floats
from wikigraph.query.page_columns import comparable

NO_VALUE = 0
# A reader tells no more colours apart than this.
_MOST_VALUES = 10
_MOST_RANGES = 8
# The steps are chosen from about so many values, spread evenly over the column.
_SAMPLED = 1 << 16
# The ranges grow by a factor, and not by a sum, if the highest values are so many times the median.
_LONG_TAIL = 8


@dataclass(frozen=True)
class StepsByText:
    """A step for each of the `texts`, and if the column `has_others`, a last one for all those."""

    texts: list[str]
    has_others: bool

    def steps_of(self, cells: pa.Array) -> Array:
        places = pc.index_in(_as_texts(cells), value_set=text_array(self.texts))
        return np.where(_are_valid(places), as_numpy(places, np.int32), len(self.texts)) + 1


@dataclass(frozen=True)
class StepsByNumber:
    """Each step has the numbers from its own start up to that of the next. If it `is_exact`, it has only its start."""

    starts: list[float]
    is_exact: bool

    def steps_of(self, cells: pa.Array) -> Array:
        numbers = _as_floats(cells)
        # The first step also has whatever lies below its start.
        steps = np.searchsorted(self.starts[1:], numbers, "right") + 1
        return np.where(np.isfinite(numbers), steps, NO_VALUE)


@dataclass(frozen=True)
class ColourScale:
    """The steps of one column. It `has_gaps` if some page has no value, or one that is not finite."""

    column: str
    steps: StepsByText | StepsByNumber
    has_gaps: bool

    def steps_of(self, cells: pa.ChunkedArray) -> Bytes:
        """The step of each of some values of the column."""
        values = comparable(self.column, cells).combine_chunks()
        return np.where(_are_valid(values), self.steps.steps_of(values), NO_VALUE).astype(np.uint8)


def colour_scale(column: str, cells: pa.ChunkedArray) -> ColourScale:
    """The scale for all the `cells` of a column. A list counts by its length, as it does in a sort."""
    values = comparable(column, cells)
    has_value = _are_valid(values)
    if pa.types.is_floating(values.type):
        has_value &= np.isfinite(_as_floats(values.combine_chunks()))
    rows = np.flatnonzero(has_value)
    sample = _taken(values, rows[:: math.ceil(len(rows) / _SAMPLED) or 1])
    if is_text(values.type) or pa.types.is_boolean(values.type):
        return ColourScale(column, _steps_by_text(values, sample), has_gaps=not has_value.all())
    return ColourScale(column, _steps_by_number(values, sample), has_gaps=not has_value.all())


def _steps_by_text(values: pa.ChunkedArray, sample: pa.Array) -> StepsByText:
    """The commonest texts come first."""
    if pa.types.is_boolean(values.type):
        return StepsByText(["false", "true"], has_others=False)
    counts = pc.value_counts(sample)
    if len(counts) <= _MOST_VALUES:  # Then it is cheap to look for the rare texts that the sample has missed.
        counts = pc.value_counts(pc.drop_null(values))
    commonest = np.argsort(-as_numpy(counts.field("counts"), np.int64), kind="stable")[:_MOST_VALUES]
    texts = counts.field("values").take(number_array(commonest)).to_pylist()
    return StepsByText(texts, has_others=len(counts) > _MOST_VALUES)


def _steps_by_number(values: pa.ChunkedArray, sample: pa.Array) -> StepsByNumber:
    numbers = _as_floats(sample)
    if len(np.unique(numbers)) <= _MOST_VALUES:
        # Rare values may have escaped the sample.
        distinct = _as_floats(pc.drop_null(pc.unique(values)))
        numbers = np.unique(distinct[np.isfinite(distinct)])
        if len(numbers) <= _MOST_VALUES:
            return StepsByNumber(numbers.tolist(), is_exact=True)
    edges = _round_edges(numbers)
    if pa.types.is_integer(values.type):
        edges = np.ceil(edges)
    edges = np.unique(edges[(edges > numbers.min()) & (edges <= numbers.max())])
    if len(edges) < 2:  # No round numbers part the values.
        edges = _even_edges(np.unique(numbers))
    return StepsByNumber([float(numbers.min()), *np.unique(edges).tolist()], is_exact=False)


def _round_edges(numbers: Floats) -> Floats:
    """Round numbers at which to part the ranges. A few outliers do not stretch the scale."""
    low, median, high = np.quantile(numbers, [0.005, 0.5, 0.995], method="nearest").tolist()
    if low >= 0 and high > _LONG_TAIL * median:
        least = float(np.quantile(numbers[numbers > 0], 0.02, method="nearest"))
        edges = np.geomspace(least, max(least, high), _MOST_RANGES)[1:]
        return np.array([float(f"{edge:.1g}") for edge in edges])
    least_width = high / _MOST_RANGES - low / _MOST_RANGES
    if least_width < 1e-300:
        return np.empty(0)
    power = 10.0 ** math.floor(math.log10(least_width))
    width = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_width)
    multiples = range(math.floor(low / width) + 1, math.floor(high / width) + 1)
    return np.array([float(f"{multiple * width:.12g}") for multiple in multiples])


def _even_edges(distinct: Floats) -> Floats:
    """Edges that give each range as many of the values. They have the fewest digits that keep them apart."""
    exact = np.quantile(distinct, np.arange(1, _MOST_RANGES) / _MOST_RANGES, method="higher")
    for digits in range(2, 17):
        rounded = np.array([float(f"{edge:.{digits}g}") for edge in exact])
        if (np.diff([distinct[0], *rounded, distinct[-1]]) > 0).all():
            return rounded
    return np.asarray(exact)


def _taken(values: pa.ChunkedArray, rows: Array) -> pa.Array:
    return take_by_batch(pa.Table.from_arrays([values], ["values"]), rows).column(0).combine_chunks()


def _are_valid(cells: pa.Array | pa.ChunkedArray) -> Flags:
    flags = pc.is_valid(cells)
    return as_numpy(flags.combine_chunks() if isinstance(flags, pa.ChunkedArray) else flags, np.bool_)


def _as_floats(cells: pa.Array) -> Floats:
    """A null becomes some number."""
    return as_numpy(cells.cast(pa.float64(), safe=False), np.float64)


def _as_texts(cells: pa.Array) -> pa.Array:
    return cells.cast(pa.large_string())
