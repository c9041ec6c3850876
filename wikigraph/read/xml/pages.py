"""The two forms in which the reader hands over pages: a Page of Python strings, and PlainPages for kernels."""

from typing import NamedTuple

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Bytes, Ints, padded
from wikigraph.read.xml.page_kernels import FIELD_COLUMNS, ID, MODEL, NAMESPACE, REDIRECT, TEXT, TIMESTAMP, TITLE

# What an XML parser replaces in plain text. `&amp;` comes last, so that nothing is unescaped twice.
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
    """Which page a `<page>` element belongs to, and the time of its text. The time is empty if it is not given."""

    title: str
    namespace: str | None
    timestamp: str

    def is_of_same_page(self, other: "Revision") -> bool:
        """Whether one of the two supersedes the other. Without dates neither is known to be newer, so both count."""
        are_dated = bool(self.timestamp and other.timestamp)
        return are_dated and self.title == other.title and self.namespace == other.namespace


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
    """Pages that still lie in their XML, which is `data`.

    `table` has a row for each page, which says where the page's fields start and end in `data`. `page_kernels` lists
    its columns. Both arrays are the reader's own, so they are valid only until the reader is asked for more pages.
    """

    data: Bytes
    table: Ints

    def rows(self, start: int, stop: int | None = None) -> "PlainPages":
        return PlainPages(self.data, self.table[start:stop])

    def lengths(self, column: int) -> Ints:
        """The length of one field in each page, in bytes of XML."""
        return self.table[:, column + 1] - self.table[:, column]

    def spans(self, column: int) -> Spans:
        """One field of each page, still escaped."""
        return Spans(self.data, self.table[:, column].copy(), self.table[:, column + 1].copy())

    def field(self, row: int, column: int) -> str | None:
        """The unescaped text of a page's field, or None if the page lacks the field."""
        start, end = span_in(self.table[row], column)
        if not start:
            return None
        text = self.data[start:end].tobytes().decode()
        if "&" in text or "\r" in text:
            for escape, character in _ESCAPES.items():
                text = text.replace(escape, character)
        return text

    def page(self, row: int) -> Page:
        return Page(
            title=self.field(row, TITLE) or "",
            text=self.field(row, TEXT) or "",
            namespace=self.field(row, NAMESPACE),
            redirect=self.field(row, REDIRECT),
            model=self.field(row, MODEL),
            id=self.field(row, ID),
            timestamp=self.field(row, TIMESTAMP) or "",
        )

    def revision(self, row: int = 0) -> Revision:
        return Revision(self.field(row, TITLE) or "", self.field(row, NAMESPACE), self.field(row, TIMESTAMP) or "")

    def copy_of(self, row: int) -> "PlainPages":
        """One page in arrays of its own, which stay valid when the reader goes on."""
        bounds = self.table[row, :FIELD_COLUMNS].tolist()
        # The copy starts a byte early, since a field that starts at 0 would count as absent.
        start = min(at for at in bounds if at) - 1
        table = self.table[row : row + 1].copy()
        table[0, :FIELD_COLUMNS] = [at - start if at else 0 for at in bounds]
        return PlainPages(padded(self.data[start : max(bounds)]), table)


def span_in(row: Ints, column: int) -> tuple[int, int]:
    """The start and the end that a row of the page table has for one field."""
    start, end = row[column : column + 2].tolist()
    return start, end
