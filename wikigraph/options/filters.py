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

    match: Texts = option((), "pages whose title contains TEXT, ignoring case and accents", list, "TEXT")
    category: Texts = option((), "pages in this category", list, "NAME")
    depth: int = count(0, "how many levels of subcategories `category=` includes")
    links_to: Texts = option((), "pages that link to this page, which may be a missing one", list, "TITLE")
    links_from: Texts = option((), "pages that this page links to", list, "TITLE")
    in_: Listing | Sequence[Listing] | None = option((), "pages that this file lists, one title a line", list, "FILE")
    where: Texts = option(
        (),
        "pages that pass a test of a column, such as 'bytes<2000'. The operators are =, !=, <, <=, > and >=",
        list,
        "TEST",
    )
    missing_in: str | PathLike[str] | Sequence[str | PathLike[str]] | None = option(
        (), "pages that have a Wikidata item which this other wiki lacks", list, "INDEX"
    )
    orphans: bool = switch(
        "pages that no page of the index links to. An index of an XML dump lacks the links made by templates"
    )
    dead_ends: bool = switch("pages that link to no page of the index. They may link to missing pages")

    not_match: Texts = option((), "the opposite of `match=`", list, "TEXT")
    not_category: Texts = option((), "the opposite of `category=`, at the same `depth=`", list, "NAME")
    not_links_to: Texts = option((), "the opposite of `links_to=`", list, "TITLE")
    not_links_from: Texts = option((), "the opposite of `links_from=`", list, "TITLE")
    not_in: Listing | Sequence[Listing] | None = option((), "the opposite of `in_=`", list, "FILE")
    not_where: Texts = option((), "the opposite of `where=`", list, "TEST")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.in_ == []:  # It could mean no filter, or no title.
            raise UsageError("`in_=` has an empty list. Give titles as a set, or None for no filter")
        if self.depth and not each_of(self.category) and not each_of(self.not_category):
            raise UsageError("`depth=` needs `category=`")


@dataclass(frozen=True, kw_only=True)
class CategoryOptions(Options):
    """A category must pass every filter. As for pages, `A|B` means "or"."""

    match: Texts = option((), "categories whose name contains TEXT, ignoring case and accents", list, "TEXT")
    parent: Texts = option((), "the subcategories of this category", list, "NAME")
    depth: int = count(0, "how many further levels of subcategories `parent=` includes")
    child: Texts = option((), "categories that have this subcategory", list, "NAME")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.depth and not each_of(self.parent):
            raise UsageError("`depth=` needs `parent=`")
