"""The filters that select pages."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from os import PathLike
from typing import TypeAlias

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, Texts, count, each_of, option, switch

# The path of a file that has a title a line, or a set of titles.
Listing: TypeAlias = str | PathLike[str] | Set[str]


@dataclass(frozen=True, kw_only=True)
class PageOptions(Options):
    """A page must pass every filter, and each value of a filter that is given several. In a value, `A|B` means "or"."""

    match: Texts = option((), "whose title holds this, in any case and with any accents", list, "TEXT")
    category: Texts = option((), "in this category", list, "NAME")
    depth: int = count(0, "or in its subcategories, so many levels down")
    links_to: Texts = option((), "that link to this page, which may be a missing one", list, "TITLE")
    links_from: Texts = option((), "that this page links to", list, "TITLE")
    in_: Listing | Sequence[Listing] | None = option((), "that this file lists, a title a line", list, "FILE")
    where: Texts = option((), "of which this holds, as in 'bytes<2000', with =, !=, <, <=, > or >=", list, "TEST")
    missing_in: str | PathLike[str] | Sequence[str | PathLike[str]] | None = option(
        (), "that have a Wikidata item which this other wiki lacks", list, "INDEX"
    )
    orphans: bool = switch("that no page of the index links to. From XML, links that templates make are not seen")
    dead_ends: bool = switch("that link to no page of the index. They may have red links")

    not_match: Texts = option((), "that `match=` would not keep", list, "TEXT")
    not_category: Texts = option((), "that `category=` would not keep, at the same `depth=`", list, "NAME")
    not_links_to: Texts = option((), "that `links_to=` would not keep", list, "TITLE")
    not_links_from: Texts = option((), "that `links_from=` would not keep", list, "TITLE")
    not_in: Listing | Sequence[Listing] | None = option((), "that `in_=` would not keep", list, "FILE")
    not_where: Texts = option((), "that `where=` would not keep", list, "TEST")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.in_ == []:  # It could mean no filter, or no title.
            raise UsageError("`in_=` has an empty list. Give titles as a set, or None for no filter")
        if self.depth and not each_of(self.category) and not each_of(self.not_category):
            raise UsageError("`depth=` needs `category=`")


@dataclass(frozen=True, kw_only=True)
class CategoryOptions(Options):
    """A category must pass every filter. As for pages, `A|B` means "or"."""

    match: Texts = option((), "whose name holds this, in any case and with any accents", list, "TEXT")
    parent: Texts = option((), "that are subcategories of this one", list, "NAME")
    depth: int = count(0, "or lie below those, so many further levels down")
    child: Texts = option((), "that have this one as a subcategory", list, "NAME")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.depth and not each_of(self.parent):
            raise UsageError("`depth=` needs `parent=`")
