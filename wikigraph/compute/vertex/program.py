"""What a user writes: gather, apply and scatter over arrays."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from wikigraph.graph.graph import Graph
from wikigraph.graph.titles import find_page
from wikigraph.native.arrays import Array, Flags, Floats, Ids, Ints

# An array whose last axis has an entry for each page or for each link.
Values = Array


class Pages:
    """A graph's pages, numbered from 0. `out_degrees` has each one's number of links."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.out_degrees: Ids = graph.out_degrees()

    def __len__(self) -> int:
        return len(self.out_degrees)

    def find(self, title: str) -> int:
        """A page's number. Case and underscores are forgiven."""
        page, _ = find_page(self._graph, title)
        return page


class AllLinks(NamedTuple):
    """All links, in the order of their data. `weights` is None if they have none."""

    sources: Ids
    targets: Ids
    weights: Floats | None


class Program(ABC):
    """The model that `run_steps` runs. `wikigraph.VertexProgram` documents it, and adds `run`.

    A checkpoint records a digest of the class attributes, so one more here would keep stored ones from resuming.
    """

    combine: Any = np.add
    identity: Any = 0.0
    both_ways = False
    phases = 1
    defers_sinks = False
    max_steps: int | None = None
    consistency = "synchronous"
    fixed_steps: int | None = None
    synced: Any = None

    @abstractmethod
    def start(self, pages: Pages) -> Values:
        """The first values: an array with an entry for each page, or with several rows of them."""

    def first_active(self, values: Values) -> Flags:
        """Which pages are active in the first step. By default, all."""
        return np.ones(values.shape[-1], np.bool_)

    @abstractmethod
    def gather(self, values: Values, neighbours: Ids) -> Values:
        """What comes along each link from `neighbours`. It runs in the tasks, and must change nothing."""

    @abstractmethod
    def apply(self, values: Values, pages: Ints, gathered: Values) -> None:
        """Update `values` in place, given what each of the active `pages` gathered. It runs in the driver."""

    def scatter(self, before: Values, after: Values) -> Flags:
        """Which pages activate their neighbours after a step. By default, those whose value changed."""
        return np.asarray(np.atleast_2d(before != after).any(axis=0))

    def start_links(self, links: AllLinks) -> Values | None:
        """The links' first data, with an entry for each link. If there is any, `gather` gets the data of the links
        that it follows as a third argument."""
        return None

    def scatter_links(self, values: Values, pages: Ints, neighbours: Ids, data: Values) -> Values:
        """The new data of the links from the `pages` that `scatter` picked to `neighbours`. It runs in the tasks."""
        return data

    def sync_values(self, values: Values) -> Any:
        """An aggregate of all values, which the next step finds in `synced`. It runs in the driver."""
        return None

    def _defines(self, method: str) -> bool:
        """Whether a subclass has overridden the method."""
        return getattr(type(self), method) is not getattr(Program, method)

    def _parameters(self) -> dict[str, Any]:
        """The attributes, of the object or its classes, with which a checkpoint must have been made."""
        attributes: dict[str, Any] = {}
        for owner in [*reversed(type(self).__mro__), self]:
            attributes.update(vars(owner))
        return {name: value for name, value in attributes.items() if _is_parameter(name, value)}


def _is_parameter(name: str, value: object) -> bool:
    if name in ("max_steps", "fixed_steps", "synced"):  # A run may resume with other values of these.
        return False
    if name.startswith("__") or name == "_abc_impl":  # Python keeps these for itself.
        return False
    is_method_or_property = hasattr(type(value), "__get__")
    return not is_method_or_property
