"""Which of a table's columns to read, by their names.

Columns are counted from 0. Names are compared in their plain form, which `plain_name` gives. The two columns of a
graph are its *ends*: the source and the target of each link.
"""

import logging
import re
from collections.abc import Sequence

from wikigraph.errors import InputError
from wikigraph.options import GraphText, TextOptions
from wikigraph.read.tables.attributes import Attributes

log = logging.getLogger(__name__)

ColumnPair = tuple[int, int]
NamePairs = list[tuple[str, str]]

_MOST_COLUMNS = 1000
_IGNORED_IN_NAMES = re.compile(
    r"""
    [\s_"]                              # spaces, underscores and quotes
    | (?<=\w)[.-]                       # points and hyphens after a word
    | ^\#                               # SNAP's comment mark
    | ^"?\w*:(?=(START|END)_ID)         # Neo4j's `name:` before START_ID
    | (?<=_ID)\(.*\)                    # Neo4j's `(group)` after it
    """,
    re.VERBOSE,
)


def _pairs(text: str) -> NamePairs:
    """The pairs in a text such as `source/target from/to`."""
    return re.findall(r"(\w+)/(\w+)", text)


# What tools call the two ends of a link. In each list, the first pair that fits is taken.
# No graph has a link between pages of these names, so they make a row a header whatever stands below it.
_SURE_ENDS = _pairs("source/target source/destination source/dest src/dst src/dest src/tgt src/trg src/target from/to")
# These and the next could be titles too, so they are only likely to be a header.
_LIKELY_DIRECTED_ENDS = _pairs(
    "prev/curr previous/current start/end origin/destination origin/target citing/cited linking/linked "
    "follower/followee follower/followed referrer/resource referer/resource sender/receiver sender/recipient "
    "von/nach quelle/ziel source/cible origen/destino origem/destino origine/destinazione van/naar"
)
# These do not tell which way a link goes, so their order in the file does.
_LIKELY_UNDIRECTED_ENDS = _pairs(
    "node1/node2 id1/id2 page1/page2 title1/title2 article1/article2 vertex1/vertex2 v1/v2 nodea/nodeb pagea/pageb "
    "u/v parent/child head/tail subject/object page/link title/link article/link page/outlink page/linksto "
    "title/linksto page/target title/target node/neighbor node/neighbour "
    "page/linked title/linked source/linked page/pl page/lt plfrom/pl plfrom/lt plfrom/pltarget c0/c1 x1/x2 "
    "col0/col1 col1/col2 column0/column1 column1/column2 field1/field2"
)
# Qualifiers are the words that may stand around an end's name, as in `page_title_from`.
_QUALIFIERS = "(?:title|name|label|page|article|node|vertex|link|url|entity|item|id)*"

# What tools call the two columns of ranks. "rank" comes last, because beside a score it is a place.
_TITLE_NAMES = ("title", "page", "id", "node", "pagetitle", "article", "name", "vertex", "url", "pageid", "nodeid")
_SCORE_NAMES = ("pagerank", "score", "rank")


def plain_name(name: str) -> str:
    """A column's name in lower case, without the marks by which tools spell one name in different ways."""
    return _IGNORED_IN_NAMES.sub("", name[:200]).lower()


def pick_columns(file: str, names: list[str], kind: str, options: TextOptions) -> ColumnPair:
    """The columns that were asked for, those with the usual names, or the first two. Warns of any that go unused."""
    asked = options.chosen_columns()
    if asked and all(column.isdecimal() and int(column) <= len(names) for column in asked):
        return int(asked[0]) - 1, int(asked[1]) - 1
    columns = known_columns(names, kind, options)
    if asked and not (columns and _asks_by_name(options)):
        raise InputError(f"{file} has no columns {' and '.join(asked)}. It has {_listed(names)}.")
    attributes = pick_attributes(file, names, options)
    columns = columns or _first_two(file, names, attributes)

    first, second = columns
    if kind == "graph" and first > second and not sure_columns(names, kind, options):
        message = "%s: links are read from the column %r back to %r (see `columns=`)"
        log.warning(message, file, names[first], names[second])
    used = {first, second, *attributes.columns}
    unused = [name for column, name in enumerate(names) if name and column not in used]
    if unused and not asked:
        message = "%s: only the columns %r and %r are read, and not %s (see `columns=`)"
        log.warning(message, file, names[first], names[second], _listed(unused))
    return columns


def known_columns(names: list[str], kind: str, options: TextOptions) -> ColumnPair | None:
    """The two columns whose names were asked for, or else the two with the usual names, be those sure or likely."""
    if columns := sure_columns(names, kind, options):
        return columns
    if kind == "graph" and not _asks_by_name(options):
        return _likely_ends([plain_name(name) for name in names])
    return None


def sure_columns(names: list[str], kind: str, options: TextOptions) -> ColumnPair | None:
    """As `known_columns`, but only for names that make a row a header whatever stands below it."""
    plain = [plain_name(name) for name in names]
    if _asks_by_name(options):
        return _asked_columns(plain, options)
    if kind != "graph":
        return _rank_columns(plain)
    # Names and labels need not be unique, as titles and ids are, so they are the last choice.
    without_labels = ["" if "name" in name or "label" in name else name for name in plain]
    return _find_ends(without_labels, _SURE_ENDS) or _find_ends(plain, _SURE_ENDS)


def pick_attributes(file: str, names: list[str], options: TextOptions) -> Attributes:
    """Where the columns are that `weights=` and `where=` name."""
    places = [_attribute_column(column, file, names) for column in options.attribute_columns()]
    return placed_attributes(places, options)


def placed_attributes(places: Sequence[int], options: TextOptions) -> Attributes:
    """The attributes, given a place for each of `options.attribute_columns()`."""
    if not isinstance(options, GraphText):
        return Attributes()
    values = [value for _, _, value in options.attributes.where_conditions()]
    where = tuple(zip(places[: len(values)], values, strict=True))
    has_weights = len(places) > len(values)
    return Attributes(places[-1] if has_weights else None, where)


def names_an_attribute(fields: list[str], options: TextOptions) -> bool:
    """Whether one of the fields is a name that `weights=` or `where=` gives."""
    wanted = {plain_name(column) for column in options.attribute_columns() if not column.isdecimal()}
    return bool(wanted) and any(plain_name(field) in wanted for field in fields)


def _asks_by_name(options: TextOptions) -> bool:
    return any(not column.isdecimal() for column in options.chosen_columns())


def _asked_columns(plain: list[str], options: TextOptions) -> ColumnPair | None:
    """The columns of `columns=`, of which one may be given by its number."""
    numbers = [str(column + 1) for column in range(len(plain))]
    found = []
    for asked in map(plain_name, options.chosen_columns()):
        if asked in plain:
            found.append(plain.index(asked))
        elif asked in numbers:
            found.append(numbers.index(asked))
        else:
            return None
    return found[0], found[1]


def _rank_columns(plain: list[str]) -> ColumnPair | None:
    titles = [plain.index(name) for name in _TITLE_NAMES if name in plain]
    scores = [plain.index(name) for name in _SCORE_NAMES if name in plain]
    return (titles[0], scores[0]) if titles and scores else None


def _likely_ends(plain: list[str]) -> ColumnPair | None:
    """The ends by their likely names.

    Further right, such words name other things: in `user,friend,start,end` they are times. So unless both names say
    `title`, one of the two must be in the first two columns.
    """
    only_titles = [name if "title" in name else "" for name in plain]
    if columns := _find_likely_ends(only_titles):
        return columns
    if columns := _find_likely_ends(plain[:2]):
        return columns
    columns = _find_likely_ends(plain)
    return columns if columns and min(columns) < 2 else None


def _find_likely_ends(plain: list[str]) -> ColumnPair | None:
    if columns := _find_ends(plain, _LIKELY_DIRECTED_ENDS):
        return columns
    if columns := _find_ends(plain, _LIKELY_UNDIRECTED_ENDS):
        return min(columns), max(columns)
    return None


def _find_ends(plain: list[str], ends: NamePairs) -> ColumnPair | None:
    """The columns of the first pair that fits. Titles go before ids, and a title is never paired with an id."""
    for of_ids in (False, True):
        for source_word, target_word in ends:
            source = _find_end(plain, source_word, of_ids)
            target = _find_end(plain, target_word, of_ids)
            if source is not None and target is not None and source != target:
                return source, target
    return None


def _find_end(plain: list[str], word: str, of_ids: bool) -> int | None:
    """The column whose name is the word with the fewest qualifiers. With `of_ids`, `id` is one of the qualifiers."""
    fitting = []
    for column, name in enumerate(plain[:_MOST_COLUMNS]):
        if word not in name:
            continue
        match = re.fullmatch(f"(?P<before>{_QUALIFIERS}){word}(?P<after>{_QUALIFIERS})s?", name)
        if not match:
            continue
        is_id = "id" in match["before"] + match["after"]
        if is_id == of_ids:
            fitting.append(column)
    return min(fitting, key=lambda column: len(plain[column]), default=None)


def _first_two(file: str, names: list[str], attributes: Attributes) -> ColumnPair:
    """The first two columns that are neither the weights nor pandas' index, which has no name."""
    has_index = len(names) > 2 and not names[0]
    start = 1 if has_index else 0
    columns = [column for column in range(start, len(names)) if column != attributes.weights]
    if len(columns) < 2:
        raise InputError(f"{file} has no two columns of titles beside its weights.")
    return columns[0], columns[1]


def _attribute_column(column: str, file: str, names: list[str]) -> int:
    """Finds a column by its number from 1, by its exact name, or by its plain name."""
    if column.isdecimal() and 0 < int(column) <= len(names):
        return int(column) - 1
    if column in names:
        return names.index(column)
    plain = [plain_name(name) for name in names]
    if plain_name(column) not in plain:
        raise InputError(f"{file} has no column {column}. It has {_listed(names)}.")
    return plain.index(plain_name(column))


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name) for name in names[:20])
