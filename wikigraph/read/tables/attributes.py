"""The further columns of links: their weights, and those by which rows are chosen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikigraph.columns.blocks import WEIGHT, Links
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.read.tables.numbers import DecimalMark, parse_numbers, thousands_error


class Attributes(NamedTuple):
    """Which column has the `weights`, and the value that each column of `where` must have."""

    weights: int | None = None
    where: tuple[tuple[int, str], ...] = ()

    @property
    def columns(self) -> list[int]:
        """Those of `where`, and then that of the weights."""
        return [column for column, _ in self.where] + ([] if self.weights is None else [self.weights])

    def links(self, columns: Sequence[Spans], describe: Callable[[int], str], decimal: DecimalMark) -> Links:
        """From the source, the target and our own `columns`. `describe` names a row."""
        source, target, *own = columns
        rows = np.arange(count := len(source.starts))
        for (_, value), column in zip(self.where, own, strict=False):
            rows = rows[column.select(rows).equal_to(value.encode("utf-8", "surrogateescape"))]
        if len(rows) < count:
            source, target, own = source.select(rows), target.select(rows), [own[-1].select(rows)]
        if self.weights is None:
            return Links(source, target, passed_over=count - len(rows))
        weights, _, may_be_thousands = parse_numbers(own[-1].packed().to_arrow(), decimal)
        if may_be_thousands.any():
            raise thousands_error(describe(rows[may_be_thousands][0]))
        for row in rows[~((weights >= 0) & (weights < np.inf))][:1].tolist():
            raise InputError(
                f"{describe(row)} has a weight that is not a finite number of 0 or more. Mend or remove it."
            )
        return Links(source, target, {WEIGHT: weights + 0.0}, count - len(rows))
