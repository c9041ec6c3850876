"""The columns of the page table as users name them: which there are, how to get one, and how its values compare."""

from collections.abc import Sequence
from typing import TypeVar

import pyarrow as pa

from wikigraph.errors import UsageError, quoted
from wikigraph.options import listed_names
from wikigraph.store.column_files import name_key
from wikigraph.store.map_files import MAP_COLUMNS
from wikigraph.store.store import Store

Cells = TypeVar("Cells", pa.Array, pa.ChunkedArray)

_FROM_A_DUMP = "Only an index of a wiki's dump has it"
_PAGE_PROPS = "Build the index again with the wiki's page_props.sql.gz beside its dump, where `download` puts it"
# How to get each column that an index may lack, or have no values in.
_WAYS_TO_GET = {
    "page_id": _FROM_A_DUMP,
    "namespace": _FROM_A_DUMP,
    "bytes": _FROM_A_DUMP,
    "categories": "They come from an XML dump, or from the SQL table categorylinks",
    "wikidata": _PAGE_PROPS,
    "disambiguation": f"{_PAGE_PROPS}; or with `--disambiguation TEMPLATE`, for the template that marks them",
    "views": "`wikigraph attach INDEX pageviews-*` adds it, from the files that `download WIKI --kind views` fetches",
    "cheirank": "`wikigraph measure INDEX cheirank` adds it",
    "hub": "`wikigraph measure INDEX hits` adds it",
    "authority": "`wikigraph measure INDEX hits` adds it",
    "bow_tie": "`wikigraph measure INDEX bow-tie` adds it",
    "harmonic": "`wikigraph measure INDEX harmonic` adds it",
    "depth": "`wikigraph measure INDEX depth --from TITLE` adds it",
    **dict.fromkeys(MAP_COLUMNS, "`wikigraph map INDEX` adds it"),
}


def column_names(store: Store, given: str | Sequence[str] | None) -> list[str]:
    """The columns that a user named, each once; by default all. Case does not count."""
    known: list[str] = store.pages.schema.names
    if given is None:
        return known
    by_key = {name_key(name): name for name in known}
    names = [by_key.get(name_key(name), name) for name in listed_names(given)]
    for name in names or [""]:
        if name not in known:
            raise UsageError(
                f"there is no column {quoted(name)}; the page table has {', '.join(known)}{way_to_get(name)}"
            )
    return list(dict.fromkeys(names))


def has_values(store: Store, column: str) -> bool:
    return len(store.categories) > 0 if column == "categories" else store.pages.has_values(column)


def require_values(store: Store, column: str) -> None:
    """Raise UsageError if the column is null for every page, since a test of it would then say nothing."""
    if len(store.pages) and not has_values(store, column):
        raise UsageError(f"no page of {store.name} has a value in the column {quoted(column)}{way_to_get(column)}")


def way_to_get(column: str) -> str:
    """A sentence to end a message with, on how to get the column. It is empty if no way is known."""
    return f". {_WAYS_TO_GET[column]}" if column in _WAYS_TO_GET else ""


def comparable(column: str, cells: Cells) -> Cells:
    """What sorts and filters compare: a list's length, the number of a Wikidata item, and any other value itself."""
    import pyarrow.compute as pc  # It takes a fifth of a small question's time to import.

    if pa.types.is_large_list(cells.type):
        return pc.list_value_length(cells)
    if column == "wikidata":
        return pc.ascii_ltrim(cells, "Q").cast(pa.int64())
    return cells
