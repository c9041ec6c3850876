"""Which two of a table's columns to read."""

import logging
import re
from collections.abc import Sequence

from wikigraph.errors import InputError
from wikigraph.options import GraphText, TextOptions
from wikigraph.tables.attributes import Attributes

log = logging.getLogger(__name__)

# For each kind of table, the pairs of column names that make a row its header. The first that fits is taken:
# beside a score, "rank" is a place, and titles go before ids.
HEADERS = {
    "graph": [
        *((f"source{end}", f"{target}{end}") for end in ("", "title") for target in ("target", "destination")),
        ("src", "dst"),
        ("src", "dest"),
        ("from", "to"),
        ("pagetitlefrom", "pagetitleto"),
        ("linksource", "linktarget"),
        ("fromnodeid", "tonodeid"),
        *((f"{a}id", f"{b}id") for a, b in [("source", "target"), ("src", "dst"), ("from", "to"), ("start", "end")]),
    ],
    "ranks": [(name, value) for name in ("title", "page", "id", "node") for value in ("pagerank", "score", "rank")],
}


def known_columns(names: list[str], kind: str, options: TextOptions) -> tuple[int, int] | None:
    """Where the two columns are, if `names` has the names that were asked for, or else the usual ones."""
    asked = options.chosen_columns()
    plain, pairs = list(map(_plain, names)), HEADERS[kind]
    if any(not column.isdecimal() for column in asked):
        plain += map(str, range(1, len(names) + 1))
        pairs = [(_plain(asked[0]), _plain(asked[1]))]
    found = next(((plain.index(a), plain.index(b)) for a, b in pairs if a in plain and b in plain), None)
    return found and (found[0] % len(names), found[1] % len(names))


def pick_attributes(file: str, names: list[str], options: TextOptions) -> Attributes:
    plain, places = list(map(_plain, names)), []
    for column in options.attribute_columns():
        is_number = column.isdecimal() and 0 < int(column) <= len(names)
        if not is_number and _plain(column) not in plain:
            raise InputError(f"{file} has no column {column}. It has {', '.join(map(repr, names[:20]))}.")
        places.append(
            int(column) - 1 if is_number else names.index(column) if column in names else plain.index(_plain(column))
        )
    return placed_attributes(places, options)


def placed_attributes(places: Sequence[int], options: TextOptions) -> Attributes:
    if not isinstance(options, GraphText):
        return Attributes()
    values = [value for _, _, value in options.attributes._conditions()]
    return Attributes(places[-1] if len(places) > len(values) else None, tuple(zip(places, values, strict=False)))


def names_an_attribute(fields: list[str], options: TextOptions) -> bool:
    return any(not each.isdecimal() and _plain(each) in map(_plain, fields) for each in options.attribute_columns())


def pick_columns(file: str, names: list[str], kind: str, options: TextOptions) -> tuple[int, int]:
    """The columns that were asked for, those with the usual names, or the first two. Names those that go unused."""
    asked = options.chosen_columns()
    if asked and all(column.isdecimal() and int(column) <= len(names) for column in asked):
        return int(asked[0]) - 1, int(asked[1]) - 1
    columns = known_columns(names, kind, options)
    if asked and (not columns or all(map(str.isdecimal, asked))):
        raise InputError(f"{file} has no columns {' and '.join(asked)}. It has {', '.join(map(repr, names[:20]))}.")
    first = int(len(names) > 2 and not names[0])  # pandas gives its index no name.
    attributes = pick_attributes(file, names, options)
    others = [k for k in range(first, len(names)) if k != attributes.weights]
    if not columns and len(others) < 2:
        raise InputError(f"{file} has no two columns of titles beside its weights.")
    columns = columns or (others[0], others[1])
    if not asked and (
        unused := [name for k, name in enumerate(names) if k not in (*columns, *attributes.columns) and name]
    ):
        log.warning(
            "%s: only the columns %r and %r are read, and not %s (see `columns=`)",
            file,
            *(names[column] for column in columns),
            ", ".join(map(repr, unused[:20])),
        )
    return columns


def _plain(name: str) -> str:
    """Without SNAP's `#`, Neo4j's `name:` and `(group)`, quotes, spaces, underscores and capitals."""
    return re.sub(r"""[\s_"]|^#|^"?\w*:(?=(START|END)_ID)|(?<=_ID)\(.*\)""", "", name[:200]).lower()
