"""The attributes of links, which are their further columns: the weights, and the columns that `where=` tests."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikigraph.columns.blocks import WEIGHT, Links
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native.arrays import Floats
from wikigraph.read.tables.numbers import DecimalMark, parse_numbers, thousands_error


class Attributes(NamedTuple):
    """The place of the column of `weights`, and for each column of `where` its place and the value it must have."""

    weights: int | None = None
    where: tuple[tuple[int, str], ...] = ()

    @property
    def columns(self) -> list[int]:
        """The places of the columns of `where`, and then the place of the weights."""
        places = [place for place, _ in self.where]
        if self.weights is not None:
            places.append(self.weights)
        return places

    def links(self, columns: Sequence[Spans], describe: Callable[[int], str], decimal: DecimalMark) -> Links:
        """The links that `where` keeps, with any weights.

        `columns` are the source, the target, and one for each of `self.columns`. `describe` names a row by its number.
        """
        source, target, *further = columns
        kept = np.arange(len(source.starts))
        for (_, value), column in zip(self.where, further, strict=False):
            kept = kept[column.select(kept).equal_to(value.encode("utf-8", "surrogateescape"))]
        passed_over = len(source.starts) - len(kept)
        if passed_over:
            source, target = source.select(kept), target.select(kept)
        if self.weights is None:
            return Links(source, target, passed_over=passed_over)
        texts = further[-1].select(kept) if passed_over else further[-1]
        weights = _parse_weights(texts, lambda row: describe(int(kept[row])), decimal)
        return Links(source, target, {WEIGHT: weights}, passed_over)


def _parse_weights(texts: Spans, describe: Callable[[int], str], decimal: DecimalMark) -> Floats:
    weights, _, may_be_thousands = parse_numbers(texts.packed().to_arrow(), decimal)
    if may_be_thousands.any():
        raise thousands_error(describe(int(may_be_thousands.argmax())))
    is_weight = (weights >= 0) & (weights < np.inf)
    if not is_weight.all():
        row = describe(int(is_weight.argmin()))
        raise InputError(f"{row} has a weight that is not a finite number of 0 or more. Mend or remove it.")
    return weights + 0.0  # This turns -0.0 into 0.0.
