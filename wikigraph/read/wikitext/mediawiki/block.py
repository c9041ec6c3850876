"""A block of pages with their links, before redirects and red links are dealt with."""

from dataclasses import dataclass

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ids, Ints
from wikigraph.read.wikitext.mediawiki.kernels.links import FACTS

# The mark of a redirect's target that can be no page of this wiki. The target follows as written, if it is known.
NOWHERE = b"!"
NO_FACTS = np.empty((0, len(FACTS)), np.int64)


@dataclass(frozen=True, slots=True)
class TemplateUses:
    """The templates of some pages. Page p has the next `counts[p]` uses, and use u is of `names[places[u]]`."""

    # The distinct names, as they are written.
    names: Strings
    places: Ids
    counts: Ints


@dataclass(frozen=True, slots=True)
class PageLinks:
    """Each title here starts with a *mark*: one byte that says whether its namespace was asked for."""

    # Two strings for each page: its title, and then its target if it is a redirect, or else an empty string.
    heads: Strings
    # A row for each page, with the columns that `kernels.links.FACTS` lists.
    facts: Ints
    link_counts: Ints
    # The targets of the first page's links, then those of the second page, and so on.
    targets: Strings
    labels: Strings | None = None
    templates: TemplateUses | None = None

    @property
    def size(self) -> int:
        label_bytes = self.labels.size if self.labels else 0
        template_bytes = self.templates.names.size + self.templates.places.nbytes if self.templates else 0
        return self.heads.size + self.targets.size + label_bytes + template_bytes

    def pieces(self, most_bytes: int) -> list["PageLinks"]:
        """The block is never cut. It holds each page's title once, so it is not much larger than its pages were."""
        return [self]
