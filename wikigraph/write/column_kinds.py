"""What the formats must know of a column: what its type is like, and whether it holds titles."""

import logging
from collections.abc import Sequence
from enum import Enum

import pyarrow as pa

from wikigraph.columns.arrow import is_text
from wikigraph.errors import quoted

log = logging.getLogger(__name__)


class Holds(Enum):
    """What the texts of a column are. A field can say so itself, with metadata such as {"wikigraph": "category"}."""

    PAGE = "page"
    REDIRECT = "redirect"
    CATEGORY = "category"
    TEXT = "text"


_METADATA_KEY = b"wikigraph"
_HOLDS_BY_NAME = {
    **dict.fromkeys(("title", "old_title", "page", "source", "target", "redirects"), Holds.PAGE),
    "redirect": Holds.REDIRECT,
    **dict.fromkeys(("category", "categories", "parent"), Holds.CATEGORY),
}


def what_it_holds(field: pa.Field) -> Holds:
    """What the field's metadata says, or else what its name does."""
    declared = (field.metadata or {}).get(_METADATA_KEY)
    for holds in Holds:
        if declared == holds.value.encode():
            return holds
    return _HOLDS_BY_NAME.get(field.name.lower(), Holds.TEXT)


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def is_list_of_text(kind: pa.DataType) -> bool:
    return is_list(kind) and is_text(kind.value_type)


def numbered_apart(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one. A second `title` becomes `title_1`."""
    taken = set(names)
    distinct: list[str] = []
    for name in names:
        new_name = name
        if name in distinct:
            number = 1
            while f"{name}_{number}" in taken:
                number += 1
            new_name = f"{name}_{number}"
            taken.add(new_name)
        distinct.append(new_name)
    return distinct


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names for a format that finds a column by its name. Each that has to change gets a warning."""
    distinct = numbered_apart(names)
    for name, new_name in zip(names, distinct, strict=True):
        if new_name != name:
            log.warning("the name %s is taken, so that column is written as %s", quoted(name), quoted(new_name))
    return distinct
