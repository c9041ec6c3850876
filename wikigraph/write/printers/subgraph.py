"""Prints pages with their columns, and the links among them, as GraphML."""

import logging
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import is_text, text_array, text_scalar
from wikigraph.errors import counted
from wikigraph.write.column_kinds import distinct_names, is_list
from wikigraph.write.printers.graphml_markup import ESCAPES, GRAPH_START, HEAD, TAIL, key
from wikigraph.write.printers.texts import as_text, count_changed, end_to_end, escaped, joined

log = logging.getLogger(__name__)

# A parser would turn these into spaces in an attribute, and a carriage return into a newline anywhere.
_ESCAPES = ESCAPES | {"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
# XML cannot hold these characters in any way. Each is written as the replacement character and its code.
_REPLACEMENT = "\ufffd"
_FORBIDDEN_CODES = [code for code in (*range(0x20), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n\r"]
_STAND_INS = {chr(code): f"{_REPLACEMENT}{code:04X}" for code in _FORBIDDEN_CODES}
# In an id, the replacement character has a stand-in too, so that no two titles get the same id.
_STAND_INS_OF_IDS = {_REPLACEMENT: f"{_REPLACEMENT}FFFD"} | _STAND_INS
# Gephi shows a node's label. igraph gives a node's id as an attribute, and Gephi as a column.
_RESERVED_NAMES = "label", "id"
# GraphML's numbers are Java's.
_SPECIAL_FLOATS = {"inf": "Infinity", "nan": "NaN"}


class SubgraphPrinter:
    """A node's id and its `label` are its title. The other attributes are the columns of the page table."""

    def __init__(self, page_schema: pa.Schema, pages: Iterable[pa.Table], *, has_weights: bool) -> None:
        self._page_schema = page_schema
        self._pages = pages
        self._has_weights = has_weights
        self._changed = 0

    def document(self, links: Iterable[pa.Table]) -> Iterator[bytes | memoryview]:
        """The text of the file, in pieces: all nodes, and then all edges."""
        yield (HEAD + "".join(self._keys()) + GRAPH_START).encode()
        for table in self._pages:
            for batch in table.to_batches():
                yield end_to_end(self._nodes(batch))
        for table in links:
            for batch in table.to_batches():
                yield end_to_end(self._edges(batch))
        yield TAIL.encode()

    def finish(self) -> None:
        if self._changed:
            log.warning(
                "%s held control characters, which XML forbids. Each was written as %s and its code",
                counted(self._changed, "value"),
                _REPLACEMENT,
            )

    def _keys(self) -> Iterator[str]:
        yield key("label", "node", "label", "string")
        names = distinct_names([*_RESERVED_NAMES, *self._page_schema.names])[len(_RESERVED_NAMES) :]
        escaped_names = self._text(text_array(names)).to_pylist()
        for number, (name, kind) in enumerate(zip(escaped_names, self._page_schema.types, strict=True)):
            yield key(_key_id(number), "node", name, _graphml_type(kind))
        if self._has_weights:
            yield key("weight", "edge", "weight", "double")

    def _nodes(self, pages: pa.RecordBatch) -> pa.Array:
        values = [self._values(column) for column in pages.columns]
        label = _data("label", values[pages.schema.get_field_index("title")])
        data = [_data(_key_id(number), texts) for number, texts in enumerate(values)]
        return joined('<node id="', _ids(pages["title"]), '">', label, *data, "</node>\n")

    def _edges(self, links: pa.RecordBatch) -> pa.Array:
        start = '<edge source="', _ids(links["source"]), '" target="', _ids(links["target"])
        if not self._has_weights:
            return joined(*start, '"/>\n')
        return joined(*start, '">', _data("weight", self._values(links["weight"])), "</edge>\n")

    def _values(self, column: pa.Array) -> pa.Array:
        texts = as_text(column)
        if is_text(column.type) or is_list(column.type):
            return self._text(texts)
        if pa.types.is_floating(column.type) and pc.is_finite(column).false_count:
            return escaped(texts, _SPECIAL_FLOATS)
        return texts

    def _text(self, texts: pa.Array) -> pa.Array:
        allowed = escaped(texts, _STAND_INS)
        self._changed += count_changed(texts, allowed)
        return escaped(allowed, _ESCAPES)


def _key_id(column: int) -> str:
    """A column's name can be any text, and a key's id cannot."""
    return f"column{column}"


def _graphml_type(kind: pa.DataType) -> str:
    if pa.types.is_boolean(kind):
        return "boolean"
    if pa.types.is_integer(kind):
        return "int" if pa.types.is_int32(kind) else "long"
    return "double" if pa.types.is_floating(kind) else "string"


def _ids(titles: pa.Array) -> pa.Array:
    return escaped(titles, _STAND_INS_OF_IDS | _ESCAPES)


def _data(key_id: str, texts: pa.Array) -> pa.Array:
    """An element for each text, and nothing for a null."""
    return joined(f'<data key="{key_id}">', texts, "</data>").fill_null(text_scalar(""))
