"""Turns the filters of an address into those of `Index.select`. No request can name a file or a directory."""

import os
from collections.abc import Sequence

from wikigraph.api.index import Index
from wikigraph.errors import MissingPageError, UnknownTitleError, UsageError, quoted
from wikigraph.query.alternatives import alternatives_in, literal
from wikigraph.web.category_search import best_categories
from wikigraph.web.errors import DepthWithoutCategory
from wikigraph.web.filter_kinds import KIND_OF, parameters_holding
from wikigraph.web.parameters import Asked

FILTERS = [*KIND_OF, "depth", "orphans", "dead_ends"]
# These filters read a list that the index has stored, and scan nothing.
_STORED_LISTS = "category", "links_to", "links_from"
_FEW_LISTS = 4
_MOST_SUGGESTED = 8


def are_quick(asked: Asked) -> bool:
    """Whether the filters among the parameters read only a few stored lists."""
    if any(name in asked for name in FILTERS if name not in _STORED_LISTS):
        return False
    lists = sum(value.count("|") + 1 for name in _STORED_LISTS for value in asked.get(name, ()))
    return lists <= _FEW_LISTS


class PageFilters:
    """`others` has the indexes that were given when the server was started. A request knows them only by name."""

    def __init__(self, wiki: Index, others: Sequence[Index]) -> None:
        self._wiki = wiki
        self.other_wikis = _by_name([os.path.normpath(other.directory) for other in others])

    def for_index(self, asked: Asked) -> Asked:
        """The keyword arguments of `Index.select`. All values can be hashed, so that counts can be remembered."""
        filters = filters_in(asked)
        if filters.get("depth") and not filters.keys() & parameters_holding("category"):
            raise DepthWithoutCategory("`depth=` needs `category=`")
        # The library would take a text for the name of a file, and takes a set for the titles themselves.
        if "in" in filters:
            filters["in_"] = tuple(map(_titles_in, filters.pop("in")))
        if "not_in" in filters:
            filters["not_in"] = tuple(map(_titles_in, filters["not_in"]))
        if "missing_in" in filters:
            filters["missing_in"] = tuple(map(self._directories_of, filters["missing_in"]))
        return filters

    def true_names(self, asked: Asked) -> dict[str, list[list[str]]]:
        """For each filter that names pages or categories, the alternatives of each value as the wiki spells them."""
        names = {}
        for parameter in asked.keys() & parameters_holding("category"):
            names[parameter] = [list(map(self.category_name, alternatives_in(value))) for value in asked[parameter]]
        for parameter in asked.keys() & parameters_holding("title"):
            names[parameter] = [self._titles(value, parameter) for value in asked[parameter]]
        return names

    def category_name(self, typed: str) -> str:
        """The name of the category that is meant. If there is none, the error also offers those with these words."""
        try:
            name, _note = self._wiki.resolve_category(typed)
        except UnknownTitleError as error:
            with_these_words = best_categories(self._wiki, typed, _MOST_SUGGESTED).rows
            error.near = list(dict.fromkeys([*error.near, *(row["name"] for row in with_these_words)]))
            raise
        return name

    def _titles(self, value: str, parameter: str) -> list[str]:
        is_one_title = "|" in value and value in self._wiki  # A plain graph may have a bar in a title.
        titles = []
        for typed in [value] if is_one_title else alternatives_in(value):
            try:
                titles.append(self._wiki.title(typed))
            except MissingPageError as missing:
                if KIND_OF[parameter].parameter != "links_to":
                    raise
                titles.append(missing.title)
        return titles

    def _directories_of(self, value: str) -> str:
        names = [value] if value in self.other_wikis else alternatives_in(value)
        for name in names:
            if name not in self.other_wikis:
                known = ", ".join(map(quoted, self.other_wikis)) or "none"
                raise UsageError(
                    f"the explorer has no other wiki {quoted(name)}; it has {known}. "
                    "Start `wikigraph explore` with --missing-in OTHER_INDEX to give it one."
                )
        return "|".join(literal(self.other_wikis[name]) for name in names)


def _titles_in(pasted: str) -> frozenset[str]:
    """A browser ends each line of a field with CR LF. No other character parts two titles."""
    lines = pasted.replace("\r", "\n").split("\n")
    return frozenset(line.strip() for line in lines if line.strip())


def _by_name(directories: list[str]) -> dict[str, str]:
    """Each directory under its own name. Those that share a name are told apart by a number."""
    named: dict[str, str] = {}
    for directory in dict.fromkeys(directories):
        own_name = os.path.basename(os.path.abspath(directory))
        name = own_name
        number = 1
        while name in named:
            number += 1
            name = f"{own_name}-{number}"
        named[name] = directory
    return named


def filters_in(asked: Asked) -> Asked:
    """The parameters that are filters, always in the same order."""
    return {name: asked[name] for name in FILTERS if name in asked}
