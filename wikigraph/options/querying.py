"""The options of `sql` and `to_duckdb`."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike

from wikigraph.options.declaring import Options, count, option


@dataclass(frozen=True, kw_only=True)
class QueryOptions(Options):
    """What DuckDB may use, and the other indexes that it sees."""

    with_: Mapping[str, str | PathLike[str]] | None = option(
        None, "another index, whose tables are then NAME.pages, NAME.links and so on", list, "NAME=INDEX"
    )
    memory: int | str = option("1G", "bound on the memory beyond the index's mapped files", metavar="SIZE")
    workers: int | None = count(None, "threads; by default the usable cores, as far as the memory allows", least=1)
    scratch: str | PathLike[str] | None = option(
        None, "where data past the bound goes; by default beside the output, or in your cache", metavar="DIR"
    )
