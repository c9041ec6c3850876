"""The two shapes in which the reader hands over pages."""

from typing import NamedTuple

from wikigraph.native.arrays import Bytes, Ints, padded
from wikigraph.read.xml import page_kernels as columns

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


class Revision(NamedTuple):
    """Which page a `<page>` element is of, and when."""

    title: str
    namespace: str | None
    timestamp: str

    def is_of_same_page(self, other: "Revision") -> bool:
        """Without dates, neither could be told to be the newer, so both count."""
        return self[:2] == other[:2] and bool(self.timestamp and other.timestamp)


class Page(NamedTuple):
    """A page at its newest revision. `redirect` is empty if the dump flags a redirect but names no target."""

    title: str
    text: str = ""
    namespace: str | None = None
    redirect: str | None = None
    model: str | None = None
    id: str | None = None
    timestamp: str = ""

    def revision(self) -> Revision:
        return Revision(self.title, self.namespace, self.timestamp)


class PlainPages(NamedTuple):
    """Pages still in their XML, for kernels: a row of `table` has a page's spans. Valid until the next pages."""

    data: Bytes
    table: Ints

    def rows(self, start: int, stop: int | None = None) -> "PlainPages":
        return PlainPages(self.data, self.table[start:stop])

    def field(self, row: int, column: int) -> str | None:
        start, end = self.table[row, column : column + 2].tolist()
        text = self.data[start:end].tobytes().decode()
        for escape, character in _ESCAPES.items():
            text = text.replace(escape, character)
        return text if start else None

    def page(self, row: int) -> Page:
        title, namespace, timestamp = self.revision(row)
        text, redirect, model, id_ = (
            self.field(row, c) for c in (columns.TEXT, columns.REDIRECT, columns.MODEL, columns.ID)
        )
        return Page(title, text or "", namespace, redirect, model, id_, timestamp)

    def revision(self, row: int = 0) -> Revision:
        title, namespace, timestamp = (
            self.field(row, c) for c in (columns.TITLE, columns.NAMESPACE, columns.TIMESTAMP)
        )
        return Revision(title or "", namespace, timestamp or "")

    def copy_of_last(self) -> "PlainPages":
        spans = self.table[-1, : columns.FIELD_COLUMNS].tolist()
        start, table = min(filter(None, spans)) - 1, self.table[-1:].copy()
        table[0, : len(spans)] = [at and at - start for at in spans]
        return PlainPages(padded(self.data[start : max(spans)]), table)
