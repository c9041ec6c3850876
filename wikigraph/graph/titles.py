"""From the titles that users type to page ids, and from a few ids back to titles."""

import difflib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.errors import InputError
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions

_CANDIDATES_PER_PARTITION = 3000


def find_page(graph: Graph, typed: str) -> tuple[int, str]:
    """The id and title of the page that `typed` names exactly, or else if case and underscores are forgiven."""
    matches = graph.titles.flatMap(partial(_matches, graph.partitions, typed)).collect()
    for tolerance in (str, _spaced, _capitalised, str.casefold, lambda _: ""):
        chosen = [(page, title) for page, title in matches if tolerance(title) == tolerance(typed)]
        if len(chosen) == 1:
            return chosen[0]
    if matches:
        raise InputError(f"{typed!r} could be {_either(title for _, title in matches[:5])}. Type it exactly.")
    near = sorted(graph.titles.values().flatMap(partial(_near_matches, typed)).collect())[:3]
    advice = f"Did you mean {_either(title for _, title in near)}?" if near else "Check its spelling."
    raise InputError(f"the graph has no page {typed!r}. {advice}")


def titles_of(graph: Graph, pages: Iterable[int]) -> list[str]:
    wanted = np.fromiter(pages, np.int64)
    found = dict(graph.titles.flatMap(partial(_titles_in_partition, graph.partitions, wanted)).collect())
    return [found[page] for page in wanted.tolist()]


def _spaced(title: str) -> str:
    return title.replace("_", " ").strip()


def _capitalised(title: str) -> str:
    spaced = _spaced(title)
    return spaced[:1].upper() + spaced[1:]


def _either(titles: Iterable[str]) -> str:
    return " or ".join(map(repr, titles))


def _folded(titles: Strings) -> Any:
    import pyarrow.compute as pc

    # Upper case first, so that both of Greek's small sigmas become one.
    return pc.utf8_lower(pc.utf8_upper(pc.utf8_trim_whitespace(pc.replace_substring(titles.to_arrow(), "_", " "))))


def _folded_one(typed: str) -> Any:
    return _folded(Strings.of([typed.encode("utf-8", "replace")]))[0]


def _matches(partitions: Partitions, typed: str, keyed: tuple[int, Strings]) -> list[tuple[int, str]]:
    import pyarrow.compute as pc

    partition, titles = keyed
    places = pc.indices_nonzero(pc.equal(_folded(titles), _folded_one(typed))).to_pylist()
    return [(partitions.span(partition).start + place, titles.text(place)) for place in places]


def _near_matches(typed: str, titles: Strings) -> list[tuple[float, str]]:
    """Titles that are alike, behind their negated likeness. One slip leaves a title's start or its end intact."""
    import pyarrow.compute as pc

    folded, wanted = _folded(titles), _folded_one(typed).as_py()[:255]
    places: list[int] = []
    for length in sorted({len(wanted), len(wanted) // 2, len(wanted) // 4}, reverse=True):
        ends = pc.or_(pc.starts_with(folded, wanted[:length]), pc.ends_with(folded, wanted[len(wanted) - length :]))
        places += pc.indices_nonzero(ends)[: _CANDIDATES_PER_PARTITION // 3].to_pylist()
    likeness = {k: difflib.SequenceMatcher(None, folded[k].as_py()[:255], wanted).ratio() for k in set(places)}
    return sorted((-ratio, titles.text(k)) for k, ratio in likeness.items() if ratio >= 0.6)[:3]


def _titles_in_partition(partitions: Partitions, wanted: Any, keyed: tuple[int, Strings]) -> Iterator[tuple[int, str]]:
    span = partitions.span(keyed[0])
    return ((page, keyed[1].text(page - span.start)) for page in wanted.tolist() if span.start <= page < span.stop)
