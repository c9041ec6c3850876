"""A block of pages with their links, before redirects and red links are dealt with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.blocks import Column, Links
from wikigraph.columns.strings import Spans, Strings
from wikigraph.links import LABEL, LINKS, OTHER_NAMESPACE, REPEATED, TO_ITSELF
from wikigraph.links.rules.mediawiki.kernels import rows as fast
from wikigraph.links.rules.mediawiki.kernels.links import FACTS, UNWANTED
from wikigraph.native.arrays import Flags, Ints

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

    @staticmethod
    def concatenate(blocks: Sequence["PageLinks"]) -> "PageLinks":
        labels = [block.labels for block in blocks if block.labels is not None]
        return PageLinks(
            Strings.concatenate([block.heads for block in blocks]),
            np.concatenate([NO_FACTS, *(block.facts for block in blocks)]),
            np.concatenate([np.empty(0, np.int64), *(block.link_counts for block in blocks)]),
            Strings.concatenate([block.targets for block in blocks]),
            Strings.concatenate(labels) if labels else None,
        )

    @property
    def size(self) -> int:
        return self.heads.size + self.targets.size + (self.labels.size if self.labels else 0)

    def pieces(self, most_bytes: int) -> list["PageLinks"]:
        """It holds each title once, so it is never much larger than its pages were."""
        return [self]

    def titles(self) -> Spans:
        return self.heads.spans().select(slice(0, None, 2))

    def redirects(self) -> Spans:
        return self.heads.spans().select(slice(1, None, 2))

    def links(self, targets: Spans, reasons: dict[str, Flags]) -> tuple[Links, Counter[str]]:
        """The links, if they lead to `targets`, less those that have one of the `reasons` to be dropped."""
        counts: Counter[str] = Counter()
        stays = np.ones(len(self.targets), np.bool_)
        for reason, applies in {OTHER_NAMESPACE: targets.first_bytes() == UNWANTED, **reasons}.items():
            counts[reason] = int(np.count_nonzero(stays & applies))
            stays &= ~applies
        titles, targets = self.titles().without_first_byte(), targets.select(stays).without_first_byte()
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
