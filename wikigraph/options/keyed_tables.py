"""The options for reading a user's table, whose keys name pages."""

from dataclasses import dataclass
from typing import Literal

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, Texts, like, option, switch
from wikigraph.options.text import TextOptions, check_encoding


@dataclass(frozen=True, kw_only=True)
class KeyedTableOptions(Options):
    """How to read a user's table, one of whose columns has a key to a page in each row."""

    column: str | None = option(
        None, "the column whose values, the keys, name the pages; by default the first", metavar="NAME"
    )
    key: Literal["title", "id", "item"] | None = option(
        None,
        "whether the keys are titles or URLs, page ids, or Wikidata items; by default their form decides",
        choices=("title", "id", "item"),
    )
    header: bool = switch("take the first line as the header, even if it looks like a row")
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
        None, "the index's columns to add after `page` and `matched`; by default rank,place", metavar="A,B"
    )
    loose: bool = switch("if a title matches no page, try again ignoring case and accents")
    lines: bool = switch("read the file like a .txt file: one key a line, and no header")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lines and (self.header or self.column is not None or self.sep):
            raise UsageError("`lines=True` is for a file without columns, so not with `header=`, `column=` or `sep=`")
