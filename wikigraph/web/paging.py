"""Long lists, a page of rows at a time."""

from dataclasses import dataclass
from typing import NamedTuple

from wikigraph.errors import UsageError
from wikigraph.web.parameters import Asked


class Paging(NamedTuple):
    """A page has `step` rows, and starts at `deepest` at the most. The `command` gives the rows past that."""

    step: int
    deepest: int = 1 << 31
    command: str = ""

    def offset(self, asked: Asked) -> int:
        """The count of rows to skip: `offset`, or those before the `page` of that number."""
        if "page" in asked and "offset" in asked:
            raise UsageError("give either page or offset, not both")
        if "page" in asked:
            self._check("page", asked["page"], most=self.deepest // self.step + 1)
            return int(asked["page"] - 1) * self.step
        offset = int(asked.get("offset", 0))
        self._check("offset", offset, most=self.deepest)
        return offset

    def _check(self, name: str, value: int, most: int) -> None:
        if value <= most:
            return
        message = f"{name} can be at most {most:,} here."
        if self.command:
            message += f" The command `{self.command}` gives them all."
        raise UsageError(message)


@dataclass(frozen=True)
class Pager:
    """Where the `shown` rows lie among the `total`, and which others can be reached from them."""

    paging: Paging
    offset: int
    shown: int
    total: int

    @property
    def number(self) -> int:
        return self.offset // self.paging.step + 1

    @property
    def last_number(self) -> int:
        return min(self.total - 1, self.paging.deepest) // self.paging.step + 1

    @property
    def previous(self) -> range:
        """The rows of the page before this one; none on the first."""
        if not self.offset or not self.shown:
            return range(0)
        return self._page_at(max(0, self.offset - self.paging.step))

    @property
    def next(self) -> range:
        """The rows of the page after this one; none on the last."""
        if not self.shown or self._end > self.paging.deepest:
            return range(0)
        return self._page_at(self._end)

    @property
    def is_cut(self) -> bool:
        """Whether there are more rows, which lie too deep."""
        return self.paging.deepest < self._end < self.total

    @property
    def _end(self) -> int:
        return self.offset + self.shown

    def _page_at(self, offset: int) -> range:
        return range(offset, min(offset + self.paging.step, self.total))
