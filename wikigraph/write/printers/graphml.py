"""Prints links as GraphML. It holds each distinct title, to declare its node just before its first edge."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import number_array, text_scalar
from wikigraph.columns.exchange import Dictionary, scatter
from wikigraph.columns.strings import Strings
from wikigraph.write.printers.rows import Printer, escaped, joined

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


class GraphmlPrinter(Printer):
    """A node's id and its `name` are its title. Columns after the first two are data of the edge."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self._seen = Dictionary()

    def head(self) -> str:
        keys = [("name", "node"), *((name, "edge") for name in self.names[2:])]
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
            + "".join(f'<key id="{name}" for="{of}" attr.name="{name}" attr.type="string"/>\n' for name, of in keys)
            + '<graph edgedefault="directed">\n'
        )

    def tail(self) -> str:
        return "</graph>\n</graphml>\n"

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        source, target, *more = (escaped(column.cast(pa.large_string()), _ESCAPES) for column in columns)
        nodes = (
            pc.if_else(
                number_array(is_new),
                joined('<node id="', end, '"><data key="name">', end, "</data></node>\n"),
                text_scalar(""),
            )
            for end, is_new in zip((source, target), self._are_new(source, target).T, strict=True)
        )
        data = (
            joined(f'<data key="{name}">', each, "</data>") for name, each in zip(self.names[2:], more, strict=True)
        )
        return joined(*nodes, '<edge source="', source, '" target="', target, '">', *data, "</edge>\n")

    def _are_new(self, source: pa.Array, target: pa.Array) -> Any:
        """For each row, whether its source and its target come for the first time."""
        ends = Strings.from_arrow(pa.concat_arrays([source, target])).spans()
        is_new = np.zeros(len(ends.starts), np.bool_)
        for request in scatter(ends.select(np.arange(len(is_new)).reshape(2, -1).T.ravel()), (0, 0), 1):
            is_new[self._seen.add(request)[0]] = True
        return is_new.reshape(-1, 2)
