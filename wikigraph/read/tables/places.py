"""Tells places from ranks. People call both a rank, but the best place is the lowest and the best rank the highest."""

import logging

import numpy as np

from wikigraph.errors import InputError
from wikigraph.native.arrays import Floats
from wikigraph.options import TextOptions
from wikigraph.read.tables.column_names import plain_name

log = logging.getLogger(__name__)

# How many of a column's first values are looked at.
ROWS_SEEN = 1000
_PLACE_NAMES = {
    *("place", "position", "pos", "order", "no", "nr", "newplace", "oldplace"),
    *("platz", "puesto", "posición", "posição", "posizione", "classement", "место", "順位", "排名", "순위"),
}
_RANK_NAMES = {"rank", "ranking", "rang", "rango", "ранг"}
# Among so many, scores would not all be whole by chance.
_MANY = 10
# So many scores would not be just 1, 2, 3 and so on by chance.
_SEVERAL = 5


def refuse_places(file: str, column: str, values: Floats, options: TextOptions, *, have_decimals: bool) -> None:
    """Raises if the column that would be read as ranks holds places. If `columns=` asked for it, only warns.

    `values` are the column's first values. `have_decimals` says that they are written with decimals, as in 1.0.
    """
    name = plain_name(column).rstrip("0123456789#")  # As in rank_2020.
    if not _holds_places(name, values[np.isfinite(values)], have_decimals=have_decimals):
        return
    problem = f"{file}: the column {column!r} seems to hold places, where the lowest is the best"
    if options.columns:
        log.warning("%s. It is read as ranks, where the highest is", problem)
        return
    raise InputError(
        f"{problem}. A rank is a score, where the highest is, so the order would be upside down. Name the titles and "
        "a column of scores with `columns=`; that can be this column, if it does hold scores."
    )


def _holds_places(name: str, values: Floats, *, have_decimals: bool) -> bool:
    is_each_place_once = (np.sort(values) == np.arange(1, len(values) + 1)).all()
    is_named_so = name in _RANK_NAMES or name in _PLACE_NAMES or "rank" in name
    if is_each_place_once and len(values) >= _SEVERAL and is_named_so:
        return True
    if len(np.unique(values)) < 2 or (have_decimals and len(values) < _MANY):
        return False
    if name in _PLACE_NAMES:
        return _are_whole(values)
    return name in _RANK_NAMES and _look_like_places(values)


def _look_like_places(values: Floats) -> bool:
    """Whether numbers under a name such as `rank`, which may mean either, are more like places than like scores."""
    count = len(values)
    ascending = np.sort(values)
    if not _are_whole(values):
        # pandas and spreadsheets give tied rows the mean of their places, which keeps the sum of 1, 2, 3 and so on.
        return _are_whole(2 * values) and ascending[0] >= 1 and values.sum() == count * (count + 1) / 2
    # Tied rows may also share the best of their places, as in 1, 1, 3.
    from_one = ascending[0] == 1 and (ascending <= np.arange(1, count + 1)).all()
    from_zero = (ascending == np.arange(count)).all()
    # Some rows of a longer list have gaps between their places.
    in_order = count > 2 and ascending[0] >= 1 and (values == ascending).all()
    mostly_distinct = count >= _MANY and 2 * len(np.unique(values)) > count
    # A sorted list has the best first, so falling numbers are scores.
    is_falling = (values == ascending[::-1]).all()
    return bool(from_one or from_zero or in_order or (mostly_distinct and not is_falling))


def _are_whole(values: Floats) -> bool:
    return bool(((values >= 0) & (values == np.floor(values))).all())
