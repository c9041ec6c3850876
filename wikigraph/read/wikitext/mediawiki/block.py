"""A block of pages with their links, before redirects and red links are dealt with."""

from dataclasses import dataclass

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ints
from wikigraph.read.wikitext.mediawiki.kernels.links import FACTS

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
