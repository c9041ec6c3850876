"""Wikidata's items, such as Q42, are kept as their numbers."""

import numpy as np

from wikigraph.columns import keys
from wikigraph.columns.arrow import number_array
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Array


def item_names(numbers: Array) -> Strings:
    if not len(numbers):  # The cast imports Arrow's functions, which takes a while.
        return Strings.of([])
    digits = Strings.from_arrow(number_array(numbers).cast("large_string"))
    return keys.joined(np.full(len(numbers), ord("Q"), np.uint8), digits.spans())
