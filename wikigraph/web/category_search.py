"""Finds categories by any words of their names, in any order."""

import re
from typing import Any, NamedTuple

from wikigraph.api.index import Index
from wikigraph.errors import UnknownTitleError
from wikigraph.query.alternatives import literal
from wikigraph.titles.spelling import loose

# Only so many of the largest matches are put in the order of their nearness.
_MOST_WEIGHED = 2000


class FoundCategories(NamedTuple):
    """Some `rows` of `Index.categories`, and the `total` of the categories that match."""

    rows: list[dict[str, Any]]
    total: int


def texts_to_match(wiki: Index, typed: str) -> list[str]:
    """The values of the filter `match` that find the names with all the typed words."""
    return [literal(word) for word in _words(wiki, typed)] or [literal(typed)]


def best_categories(wiki: Index, typed: str, limit: int) -> FoundCategories:
    """The category of that name; then names with the whole words; with words that start so; and that hold them.

    Within each kind the largest come first.
    """
    matches = wiki.categories(match=texts_to_match(wiki, typed))
    rows = matches[:_MOST_WEIGHED].to_pylist()
    words = [re.escape(loose(word)) for word in _words(wiki, typed)]
    whole_words = [re.compile(rf"(?<!\w){word}(?!\w)") for word in words]
    word_starts = [re.compile(rf"(?<!\w){word}") for word in words]

    def distance(row: dict[str, Any]) -> tuple[bool, bool]:
        name = loose(row["name"])
        return not all(each.search(name) for each in whole_words), not all(each.search(name) for each in word_starts)

    rows.sort(key=distance)
    named = _named(wiki, typed)
    if named is not None:
        rows = [named, *(row for row in rows if row != named)]
    return FoundCategories(rows[:limit], max(len(matches), len(rows)))


def _words(wiki: Index, typed: str) -> list[str]:
    """The typed words, without the prefix that a category's page has on the wiki."""
    prefix, colon, name = typed.partition(":")
    prefixes = "category", loose(wiki.manifest["category_namespace"] or "")
    if colon and name.strip() and loose(prefix.strip()) in prefixes:
        typed = name
    return list(dict.fromkeys(re.findall(r"[^\s,_]+", typed)))


def _named(wiki: Index, typed: str) -> dict[str, Any] | None:
    try:
        name, _note = wiki.resolve_category(typed)
    except UnknownTitleError:
        return None
    return wiki.category(name)
