"""The two shapes in which the reader hands over pages."""

from typing import NamedTuple

from wikigraph.links.xml import page_kernels as columns
from wikigraph.native.arrays import Bytes, Ints

_ESCAPES = {
    "&lt;": "<",
    "&gt;": ">",
    "&quot;": '"',
    "&apos;": "'",
    "&#039;": "'",
    "\r\n": "\n",
    "\r": "\n",
    "&amp;": "&",
}


class Page(NamedTuple):
    """A page at its newest revision. `redirect` is empty if the dump flags a redirect but names no target."""

    title: str
    text: str = ""
    namespace: str | None = None
    redirect: str | None = None
    model: str | None = None


class PlainPages(NamedTuple):
    """Pages still in their XML, for kernels: a row of `table` has a page's spans. Valid until the next pages."""

    data: Bytes
    table: Ints

    def from_row(self, row: int) -> "PlainPages":
        return PlainPages(self.data, self.table[row:])

    def field(self, row: int, column: int) -> str | None:
        start, end = self.table[row, column : column + 2].tolist()
        text = self.data[start:end].tobytes().decode()
        for escape, character in _ESCAPES.items():
            text = text.replace(escape, character)
        return text if start else None

    def page(self, row: int) -> Page:
        title, text = (self.field(row, column) or "" for column in (columns.TITLE, columns.TEXT))
        return Page(title, text, *(self.field(row, c) for c in (columns.NAMESPACE, columns.REDIRECT, columns.MODEL)))
