"""Some exports give each revision a `<page>` of its own, one after another. Only the newest is the page."""

from collections.abc import Iterable, Iterator

from wikigraph.read.xml.page_kernels import drop_superseded
from wikigraph.read.xml.pages import Page, PlainPages


class NewestRevisions:
    """`held` is the last page seen, which the next may supersede. `dropped` counts the superseded."""

    def __init__(self) -> None:
        self.held: PlainPages | Page | None = None
        self.dropped = 0

    def of(self, runs: Iterable[PlainPages | list[Page]]) -> Iterator[PlainPages | Page]:
        """The pages that stand, except the last. What is yielded first is a single page."""
        for run in runs:
            if isinstance(run, list):
                for page in run:
                    yield from self._hold(page)
                continue
            count = drop_superseded(*run)
            self.dropped += len(run.table) - count
            yield from self._hold(run.rows(0, 1).copy_of_last())
            if count > 1:
                assert self.held
                yield self.held
                self.held = run.rows(0, count).copy_of_last()
            if count > 2:
                yield run.rows(1, count - 1)

    def _hold(self, page: PlainPages | Page) -> Iterator[PlainPages | Page]:
        if self.held and (new := page.revision()).is_of_same_page(old := self.held.revision()):
            self.dropped += 1
            if new.timestamp < old.timestamp:
                return
        elif self.held:
            yield self.held
        self.held = page
