"""The options of `attach`."""

from collections.abc import Mapping
from dataclasses import dataclass

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, Texts, each_of, listed_names, option, switch
from wikigraph.options.keyed_tables import KeyedTableOptions


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Options):
    """Which columns `attach` adds to an index, and which it takes off."""

    columns: Texts = option(None, "attach only these columns; by default all but the key", metavar="A,B")
    rename: Texts | Mapping[str, str] = option(
        (), "attach the column OLD under the name NEW; can be repeated", list, "OLD=NEW"
    )
    sum: bool = switch(
        "add up a page's rows, such as those of its redirects. Without it, two rows for one page are an error"
    )
    remove: Texts = option((), "remove an attached or computed column; can be repeated", list, "NAME")
    project: str | None = option(
        None,
        "the wiki whose page views to take, as in en.wikipedia, enwiki or en; by default the index's wiki",
        metavar="WIKI",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.new_names()  # This refuses a malformed `rename`.

    def chosen_columns(self) -> list[str]:
        return listed_names(self.columns)

    def new_names(self) -> dict[str, str]:
        """The new name of each column that is renamed, by its old name."""
        if isinstance(self.rename, Mapping):
            return dict(self.rename)
        names: dict[str, str] = {}
        for each in each_of(self.rename):
            old, equals, new = each.rpartition("=")
            if not equals or not new.strip() or names.setdefault(old, new) != new:
                raise UsageError("`rename=` takes OLD=NEW, as in rank=my_rank, once for each column")
        return names


@dataclass(frozen=True, kw_only=True)
class AttachOptions(ColumnOptions, KeyedTableOptions):
    """All the options of `attach`."""
