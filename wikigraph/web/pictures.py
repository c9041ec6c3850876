"""Pictures of pages in columns, with lines between one column and the next: a page's neighbours, and chains."""

from collections.abc import Iterable
from typing import NamedTuple

# Longer chains are listed, but not drawn.
_MOST_LAYERS = 30


class DrawnLink(NamedTuple):
    """The heights at which a line starts and ends, in percent of the picture's."""

    start: float
    end: float


class Layer(NamedTuple):
    """One column of a picture. `kinds` has the CSS class of some titles, and `lines` come from the column before."""

    name: str
    titles: list[str]
    kinds: dict[str, str]
    lines: list[DrawnLink]


def neighbourhood(title: str, sources: list[str], targets: list[str], linked_both_ways: list[str]) -> list[Layer]:
    """A page, between some `sources` that link to it and some `targets` that it links to."""
    kinds = {each: "both" for each in linked_both_ways if each in sources or each in targets}
    lines_in = _lines(sources, [title], [(source, title) for source in sources])
    lines_out = _lines([title], targets, [(title, target) for target in targets])
    return [
        Layer("Pages that link to it", sources, kinds, []),
        Layer("This page", [title], {title: "end"}, lines_in),
        Layer("Pages that it links to", targets, kinds, lines_out),
    ]


def chains_by_step(chains: list[list[str]]) -> list[Layer]:
    """A layer for each step of some equally long chains, with every page that one of them has at that step."""
    if not chains or len(chains[0]) > _MOST_LAYERS:
        return []
    origin, goal = chains[0][0], chains[0][-1]
    kinds = {origin: "end", goal: "end"}
    layers = [Layer("Step 0", [origin], kinds, [])]
    for step in range(1, len(chains[0])):
        titles = list(dict.fromkeys(chain[step] for chain in chains))
        links = {(chain[step - 1], chain[step]) for chain in chains}
        layers.append(Layer(f"Step {step}", titles, kinds, _lines(layers[-1].titles, titles, links)))
    return layers


def _lines(left: list[str], right: list[str], links: Iterable[tuple[str, str]]) -> list[DrawnLink]:
    return sorted(DrawnLink(_height(left, source), _height(right, target)) for source, target in links)


def _height(titles: list[str], title: str) -> float:
    return round(100 * (titles.index(title) + 0.5) / len(titles), 2)
