"""The options of `attach`."""

from collections.abc import Mapping
from dataclasses import dataclass

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, Texts, each_of, listed_names, option, switch
from wikigraph.options.keyed_tables import KeyedTableOptions


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Options):
    """Which columns `attach` adds to an index, and which it takes off."""

    columns: Texts = option(None, "attach only these; by default all but the key", metavar="A,B")
    rename: Texts | Mapping[str, str] = option((), "attach a column under another name", list, "OLD=NEW")
    sum: bool = switch("add up the rows of a page that has several, such as those of its redirects")
    remove: Texts = option((), "take this added column off", list, "NAME")
    project: str | None = option(
        None, "whose rows to take from page views, such as en.wikipedia; by default the index's wiki", metavar="WIKI"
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
