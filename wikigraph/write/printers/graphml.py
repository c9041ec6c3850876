"""Prints links as GraphML, where no list of their pages is at hand."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import number_array, text_scalar
from wikigraph.columns.exchange import Dictionary, scatter
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Flags
from wikigraph.write.printers.graphml_markup import ESCAPES, GRAPH_START, HEAD, TAIL, key
from wikigraph.write.printers.rows import Printer
from wikigraph.write.printers.texts import escaped, joined


class GraphmlPrinter(Printer):
    """A node's id and its `name` are its title. Columns after the first two are data of the edge.

    The printer holds each distinct title, so that it can declare a node just before the node's first edge.
    """

    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self._data_names = names[2:]
        self._seen = Dictionary()

    def head(self) -> str:
        node_key = key("name", "node", "name", "string")
        edge_keys = (key(name, "edge", name, "string") for name in self._data_names)
        return HEAD + node_key + "".join(edge_keys) + GRAPH_START

    def tail(self) -> str:
        return TAIL

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        source, target, *further = (escaped(column.cast(pa.large_string()), ESCAPES) for column in columns)
        source_is_new, target_is_new = self._are_new(source, target)
        nodes = [_new_nodes(source, source_is_new), _new_nodes(target, target_is_new)]
        data = [
            joined(f'<data key="{name}">', values, "</data>")
            for name, values in zip(self._data_names, further, strict=True)
        ]
        return joined(*nodes, '<edge source="', source, '" target="', target, '">', *data, "</edge>\n")

    def _are_new(self, source: pa.Array, target: pa.Array) -> tuple[Flags, Flags]:
        """For each row, whether its source comes for the first time, and whether its target does."""
        count = len(source)
        titles = Strings.from_arrow(pa.concat_arrays([source, target])).spans()
        # The titles are added as they are printed: the first source, the first target, the second source, and so on.
        printed_order = np.column_stack([np.arange(count), count + np.arange(count)]).ravel()
        is_new = np.zeros(2 * count, np.bool_)
        for request in scatter(titles.select(printed_order), (0, 0), 1):
            first_comers, _ = self._seen.add(request)
            is_new[first_comers] = True
        return is_new[0::2], is_new[1::2]


def _new_nodes(titles: pa.Array, is_new: Flags) -> pa.Array:
    """A node's line for each title that is new, and an empty string for each other."""
    nodes = joined('<node id="', titles, '"><data key="name">', titles, "</data></node>\n")
    return pc.if_else(number_array(is_new), nodes, text_scalar(""))
