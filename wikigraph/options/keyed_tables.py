"""The options for reading a user's table, whose keys name pages."""

from dataclasses import dataclass
from typing import Literal

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, Texts, like, option, switch
from wikigraph.options.text import TextOptions, check_encoding


@dataclass(frozen=True, kw_only=True)
class KeyedTableOptions(Options):
    """How to read a user's table, one of whose columns has a key to a page in each row."""

    column: str | None = option(None, "the column that has the keys; by default the first", metavar="NAME")
    key: Literal["title", "id", "item"] | None = option(
        None,
        "what the keys are: titles or URLs, page ids, or Wikidata items. By default they show it themselves",
        choices=("title", "id", "item"),
    )
    header: bool = switch("the first line names the columns, although it looks like a row")
    sep: str | None = like(TextOptions, "sep")
    quoted: bool = like(TextOptions, "quoted")
    encoding: str | None = like(TextOptions, "encoding")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)
        if self.sep and not self.sep.isascii():
            raise UsageError(f"`sep=` must be an ASCII character here, not {self.sep!r}")


@dataclass(frozen=True, kw_only=True)
class LookupOptions(KeyedTableOptions):
    """All the options of `lookup`."""

    columns: Texts = option(
        None, "the page table's columns to put after `page` and `matched`; by default rank,place", metavar="A,B"
    )
    loose: bool = switch("forgive case and accents in a title that names no page as it is")
    lines: bool = switch("the file has a key a line and no header, as one named .txt is taken to have")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lines and (self.header or self.column is not None or self.sep):
            raise UsageError("`lines=True` is for a file without columns, so not with `header=`, `column=` or `sep=`")
