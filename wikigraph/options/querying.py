"""The options of `sql` and `to_duckdb`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike

from minispark import parse_size
from wikigraph.errors import UsageError, quoted
from wikigraph.options.declaring import Options, count, option

_NAME = re.compile(r"[^\W\d]\w*")
# DuckDB has a schema or a database of each of these names.
_TAKEN_NAMES = "main", "memory", "system", "temp", "information_schema", "pg_catalog"
_LEAST_MEMORY = "32M"


def _is_enough_memory(size: int | str) -> bool:
    try:
        return parse_size(size) >= parse_size(_LEAST_MEMORY)
    except ValueError:
        return False


@dataclass(frozen=True, kw_only=True)
class QueryOptions(Options):
    """The other indexes that DuckDB sees, and what it may use."""

    with_: Mapping[str, str | PathLike[str]] | None = option(
        None,
        "also open another index, whose tables are then NAME.pages, NAME.links and so on; can be repeated",
        list,
        "NAME=INDEX",
    )
    memory: int | str = option(
        "1G",
        "the most memory to use, not counting the index's memory-mapped files",
        metavar="SIZE",
        valid=(_is_enough_memory, f"a size from {_LEAST_MEMORY}, such as 512M or 5G"),
    )
    workers: int | None = count(
        None, "how many threads to use (default: the usable cores, but at most one for each 128M of `memory=`)", least=1
    )
    scratch: str | PathLike[str] | None = option(
        None,
        "where to put data that does not fit in memory (default: beside the output, or in your cache directory)",
        metavar="DIR",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.with_, Mapping | None):
            raise UsageError(f"`with_=` must be a dict from names to the paths of indexes, not {self.with_!r}")
        taken = set(_TAKEN_NAMES)
        for name in self.with_ or {}:
            if not _NAME.fullmatch(name):
                raise UsageError(f"a name in `with_=` is a letter and then letters, digits or _, unlike {quoted(name)}")
            if name.lower() in taken:
                raise UsageError(f"the name {quoted(name)} in `with_=` is taken; choose another")
            taken.add(name.lower())
