"""The options for reading a text file of links or ranks."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, documented, listed_names, option, switch


def check_encoding(encoding: str | None) -> None:
    try:
        b"a".decode(encoding or "utf-8", "ignore")
    except LookupError as error:
        raise UsageError(f"there is no text encoding named {encoding!r}") from error


@documented
@dataclass(frozen=True)
class TextOptions(Options):
    """How to read a graph or rank file where the file does not make it plain.

    Args:
        {options}
    """

    header: bool | None = option(
        None,
        "whether the first row names the columns. By default it does if it has usual names, such as source and target",
        bool,
    )
    sep: str | None = option(
        None,
        "the character between fields; by default a tab, or it is detected if the file has no tabs",
        metavar="CHAR",
        valid=(lambda sep: len(sep) == 1 and sep not in '"\r\n', "one character, and no quote or line end"),
    )
    quoted: bool = switch("undo CSV quoting in a tab-separated file")
    encoding: str | None = option(
        None,
        "the file's encoding, such as cp1252; by default UTF-8, or UTF-16 if the file starts as UTF-16",
        metavar="NAME",
    )

    columns: str | Sequence[str | int] | None = option(
        None,
        "the two columns to read, by name or by number from 1; by default those with usual names, or else the "
        "first two",
        metavar="A,B",
    )
    adjacency: bool = switch("read each line as a page followed by all the pages that it links to")

    def attribute_columns(self) -> list[str]:
        """The columns that are read beside the two ends of a link. Only `GraphText` has any."""
        return []

    def chosen_columns(self) -> list[str]:
        return listed_names(self.columns)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.columns is not None and (self.adjacency or not self._has_two_columns()):
            raise UsageError(
                "`columns=` takes two columns, by name or by number from 1, and does not go with `adjacency=True`"
            )
        check_encoding(self.encoding)

    def _has_two_columns(self) -> bool:
        chosen = self.chosen_columns()
        return len(chosen) == 2 and chosen[0] != chosen[1] and "" not in chosen and "0" not in chosen
