"""Which two of a table's columns to read."""

import logging
import re
from collections.abc import Sequence

from wikigraph.errors import InputError
from wikigraph.options import GraphText, TextOptions
from wikigraph.read.tables.attributes import Attributes

log = logging.getLogger(__name__)

_MOST_COLUMNS = 1000


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(first, second) for first, second in (pair.split("/") for pair in text.split())]


# What tools call the two ends of a link. No graph starts with a row of the first kind, but one may with the others.
_SURE_ENDS = _pairs("source/target source/destination source/dest src/dst src/dest src/tgt src/trg src/target from/to")
_DIRECTED_ENDS = _pairs(
    "prev/curr previous/current start/end origin/destination origin/target citing/cited linking/linked "
    "follower/followee follower/followed referrer/resource referer/resource sender/receiver sender/recipient "
    "von/nach quelle/ziel source/cible origen/destino origem/destino origine/destinazione van/naar"
)
# These do not tell which way a link goes, so their order in the file does.
_UNDIRECTED_ENDS = _pairs(
    "node1/node2 id1/id2 page1/page2 title1/title2 article1/article2 vertex1/vertex2 v1/v2 nodea/nodeb pagea/pageb "
    "u/v parent/child head/tail subject/object page/link title/link article/link page/outlink page/linksto "
    "title/linksto page/target title/target node/neighbor node/neighbour "
    "page/linked title/linked source/linked page/pl page/lt plfrom/pl plfrom/lt plfrom/pltarget c0/c1 x1/x2 "
    "col0/col1 col1/col2 column0/column1 column1/column2 field1/field2"
)
# Such words may stand around an end's name, as in `page_title_from`.
_QUALIFIERS = "(?:title|name|label|page|article|node|vertex|link|url|entity|item|id)*"
# The first pair that fits is taken: beside a score, "rank" is a place.
_RANK_COLUMNS = [
    (title, value)
    for title in ("title", "page", "id", "node", "pagetitle", "article", "name", "vertex", "url", "pageid", "nodeid")
    for value in ("pagerank", "score", "rank")
]


def known_columns(names: list[str], kind: str, options: TextOptions) -> tuple[int, int] | None:
    """Where the two columns are, if `names` has the names that were asked for, or else the usual ones."""
    if (columns := sure_columns(names, kind, options)) or kind != "graph" or _asks_by_name(options):
        return columns
    plain = list(map(plain_name, names))
    if columns := _weak_ends([name if "title" in name else "" for name in plain]):
        return columns
    # Further right, such words name other things: in `user,friend,start,end` they are times.
    for some in (plain[:2], plain):
        columns = _weak_ends(some)
        if columns and min(columns) <= 1:
            return columns
    return None


def _weak_ends(plain: list[str]) -> tuple[int, int] | None:
    if columns := _find_ends(plain, _DIRECTED_ENDS):
        return columns
    columns = _find_ends(plain, _UNDIRECTED_ENDS)
    return columns and (min(columns), max(columns))


def sure_columns(names: list[str], kind: str, options: TextOptions) -> tuple[int, int] | None:
    """As `known_columns`, for the names that make a row a header whatever stands below it."""
    plain = list(map(plain_name, names))
    if _asks_by_name(options):
        first, second = map(plain_name, options.chosen_columns())
        found = _find_pair(plain + [str(k + 1) for k in range(len(names))], [(first, second)])
        return found and (found[0] % len(names), found[1] % len(names))
    if kind != "graph":
        return _find_pair(plain, _RANK_COLUMNS)
    # Names and labels need not be unique, as titles and ids are, so they are the last choice.
    unique = ["" if "name" in name or "label" in name else name for name in plain]
    return _find_ends(unique, _SURE_ENDS) or _find_ends(plain, _SURE_ENDS)


def _asks_by_name(options: TextOptions) -> bool:
    return not all(map(str.isdecimal, options.chosen_columns()))


def _find_pair(plain: list[str], pairs: list[tuple[str, str]]) -> tuple[int, int] | None:
    return next(((plain.index(a), plain.index(b)) for a, b in pairs if a in plain and b in plain), None)


def _find_ends(plain: list[str], ends: list[tuple[str, str]]) -> tuple[int, int] | None:
    """Titles go before ids, and a column of one is never paired with a column of the other."""
    for of_ids in (False, True):
        for source_word, target_word in ends:
            source, target = _find_end(plain, source_word, of_ids), _find_end(plain, target_word, of_ids)
            if source is not None and target is not None and source != target:
                return source, target
    return None


def _find_end(plain: list[str], word: str, of_ids: bool) -> int | None:
    """The column whose name is the word with the fewest qualifiers."""
    pattern = re.compile(f"({_QUALIFIERS}){word}({_QUALIFIERS})s?")
    fitting = [
        (len(name), k)
        for k, name in enumerate(plain[:_MOST_COLUMNS])
        if word in name and (found := pattern.fullmatch(name)) and ("id" in found[1] + found[2]) == of_ids
    ]
    return min(fitting)[1] if fitting else None


def pick_attributes(file: str, names: list[str], options: TextOptions) -> Attributes:
    places = [_place_of(column, file, names) for column in options.attribute_columns()]
    return placed_attributes(places, options)


def _place_of(column: str, file: str, names: list[str]) -> int:
    """By its number from 1, by its exact name, or by a name that is spelled nearly so."""
    if column.isdecimal() and 0 < int(column) <= len(names):
        return int(column) - 1
    if column in names:
        return names.index(column)
    plain = list(map(plain_name, names))
    if plain_name(column) not in plain:
        raise InputError(f"{file} has no column {column}. It has {', '.join(map(repr, names[:20]))}.")
    return plain.index(plain_name(column))


def placed_attributes(places: Sequence[int], options: TextOptions) -> Attributes:
    if not isinstance(options, GraphText):
        return Attributes()
    values = [value for _, _, value in options.attributes._conditions()]
    return Attributes(places[-1] if len(places) > len(values) else None, tuple(zip(places, values, strict=False)))


def names_an_attribute(fields: list[str], options: TextOptions) -> bool:
    return any(
        not each.isdecimal() and plain_name(each) in map(plain_name, fields) for each in options.attribute_columns()
    )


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
    if kind == "graph" and columns[0] > columns[1] and not sure_columns(names, kind, options):
        source, target = (names[column] for column in columns)
        log.warning("%s: links are read from the column %r back to %r (see `columns=`)", file, source, target)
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


def plain_name(name: str) -> str:
    """Without SNAP's `#`, Neo4j's `name:` and `(group)`, quotes, the marks between words, and capitals."""
    return re.sub(r"""[\s_"]|(?<=\w)[.-]|^#|^"?\w*:(?=(START|END)_ID)|(?<=_ID)\(.*\)""", "", name[:200]).lower()
