"""Some exports give each revision a `<page>` of its own, one after another. Only the newest of them is the page.

This module deals with the elements within one split. `DumpReading` compares those at the edges of two splits.
"""

from collections.abc import Iterable, Iterator

from wikigraph.read.xml.page_kernels import drop_superseded
from wikigraph.read.xml.pages import Page, PlainPages


class NewestRevisions:
    """A filter on the pages of a split.

    It holds back the last page that it has seen, as `held`, since the next may supersede it. `dropped` counts the
    superseded elements.
    """

    def __init__(self) -> None:
        self.held: PlainPages | Page | None = None
        self.dropped = 0

    def of(self, runs: Iterable[PlainPages | list[Page]]) -> Iterator[PlainPages | Page]:
        """The pages that are not superseded, except the last, which stays `held`. The first item is a single page."""
        for run in runs:
            if isinstance(run, PlainPages):
                yield from self._of_plain(run)
            else:
                for page in run:
                    yield from self._hold(page)

    def _of_plain(self, run: PlainPages) -> Iterator[PlainPages | Page]:
        count = drop_superseded(run.data, run.table)
        self.dropped += len(run.table) - count
        # Only the first page of the run can meet the one that is held, and only the last can meet a later one.
        first_unhandled = 0
        if self.held is None or run.revision(0).is_of_same_page(self.held.revision()):
            yield from self._hold(run.copy_of(0))
            first_unhandled = 1
        if first_unhandled < count:
            assert self.held is not None
            yield self.held
            self.held = run.copy_of(count - 1)
        if first_unhandled < count - 1:
            yield run.rows(first_unhandled, count - 1)

    def _hold(self, page: PlainPages | Page) -> Iterator[PlainPages | Page]:
        """Hold a single page unless it is superseded, and let go of the one before if that is another page."""
        if self.held is None:
            self.held = page
            return
        new = page.revision()
        old = self.held.revision()
        if new.is_of_same_page(old):
            self.dropped += 1
            if new.timestamp >= old.timestamp:
                self.held = page
        else:
            yield self.held
            self.held = page
