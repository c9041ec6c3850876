"""A block of pages with their links, before redirects and red links are dealt with."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.blocks import Column, Links
from wikigraph.columns.strings import Strings
from wikigraph.links import LABEL, LINKS, OTHER_NAMESPACE, REPEATED, TO_ITSELF
from wikigraph.links.rules.mediawiki.kernels import rows as fast
from wikigraph.links.rules.mediawiki.kernels.links import FACTS, UNWANTED
from wikigraph.native.arrays import Ints

# In place of a redirect's target, where that is no page of this wiki.
NOWHERE = b"!"
NO_FACTS = np.empty((0, len(FACTS)), np.int64)


@dataclass(frozen=True, slots=True)
class PageLinks:
    """Each title here has one byte before it, the mark of whether its namespace is wanted.

    `heads` has two strings a page: its title, and the target if it is a redirect. `facts` has a row a page.
    The `targets` are those of each page's links in turn.
    """

    heads: Strings
    facts: Ints
    link_counts: Ints
    targets: Strings
    labels: Strings | None = None

    @property
    def size(self) -> int:
        return self.heads.size + self.targets.size + (self.labels.size if self.labels else 0)

    def pieces(self, most_bytes: int) -> list["PageLinks"]:
        """It holds each title once, so it is never much larger than its pages were."""
        return [self]

    def links(self) -> tuple[Links, Counter[str]]:
        """The links that stay where each leads to the title that it names, and the counts of what became of all."""
        titles, stays = self.heads.spans().select(slice(0, None, 2)), self.targets.spans().first_bytes() != UNWANTED
        counts = Counter({OTHER_NAMESPACE: len(stays) - int(np.count_nonzero(stays))})
        titles, targets = titles.without_first_byte(), self.targets.spans().select(stays).without_first_byte()
        owners = np.searchsorted(np.cumsum(self.link_counts), np.flatnonzero(stays), "right")
        table = np.full(2 << int(self.link_counts.max(initial=0)).bit_length(), -1, np.int64)
        verdicts = np.empty(len(owners), np.uint8)
        fast.judge_links(titles, targets, owners, table, verdicts)
        if self.labels is not None:
            verdicts[verdicts == fast.REPEATED] = fast.KEPT
        for verdict, name in {fast.KEPT: LINKS, fast.TO_ITSELF: TO_ITSELF, fast.REPEATED: REPEATED}.items():
            counts[name] = int(np.count_nonzero(verdicts == verdict))
        kept = verdicts == fast.KEPT
        more: dict[str, Column] = {} if self.labels is None else {LABEL: self.labels.spans().select(stays).select(kept)}
        return Links(titles.select(owners[kept]), targets.select(kept).packed().spans(), more), counts
