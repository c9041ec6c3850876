"""From numbered links to those that stay: each led to its end, and once for each page unless they have labels."""

import logging
from collections import Counter
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.blocks import Column, Links
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.native.arrays import Ids
from wikigraph.read.xml_wiki.numbering import NumberedDump, NumberedPages
from wikigraph.read.xml_wiki.redirects import REASONS, Directory
from wikigraph.read.xml_wiki.resolving_kernels import Kept, keep_links
from wikigraph.wiki.tally import BROKEN_REDIRECT, LABEL, LINKS, RED_LINK, REPEATED, TO_ITSELF

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ResolvedLinks:
    """Link k leads from page `sources[k]`, among the block's `names` and `titles`, to the title `ends[targets[k]]`."""

    names: Spans
    titles: Ids
    ends: Ids
    sources: Ids
    targets: Ids
    labels: Strings | None
    counts: Counter[str]

    def links(self, names: Spans, ends: Spans) -> Links:
        """With these texts for its pages and for its ends."""
        more: dict[str, Column] = {} if self.labels is None else {LABEL: self.labels.spans()}
        return Links(names.select(self.sources), ends.select(self.targets), more)


def resolve(engine: Engine, dump: NumberedDump, directory: Directory) -> tuple[RDD, Counter[str]]:
    """Cached `(i, ResolvedLinks)` pairs, and the counts of what became of links."""
    resolved = engine.cache(dump.blocks.mapValues(partial(_resolved, engine.context.broadcast(directory.ends))))
    counts = sum(resolved.values().map(attrgetter("counts")).collect(), Counter[str]())
    dump.unpersist_blocks()
    return resolved, counts


def warn_if_partial(counts: Counter[str]) -> None:
    missing = counts[RED_LINK] + counts[BROKEN_REDIRECT]
    if missing > counts[LINKS] + counts[REPEATED]:
        log.warning(
            "most targets (%s links) are not in the dump, so it looks partial. Give all its parts, or keep these "
            'links with `red_links="keep"`',
            f"{missing:,}",
        )


def with_titles(dump: NumberedDump, resolved: RDD) -> RDD:
    """`(i, Links)` pairs. A block asks for the title of each of its ends once."""
    return dump.dictionary.titles_of(resolved.mapValues(attrgetter("ends")), resolved, dump.count).mapValues(_titled)


def _titled(found: tuple[ResolvedLinks, Spans]) -> Links:
    block, ends = found
    return block.links(block.names, ends.without_first_byte())


def _resolved(ends: Any, pages: NumberedPages) -> ResolvedLinks:
    leads = ends.value.take(pages.targets)
    room = np.count_nonzero(leads >= 0)
    table = np.full(2 << int(room).bit_length(), -1, np.int32)
    kept = Kept._make([*np.empty((5, room), np.uint32), np.zeros(len(REASONS), np.int64)])
    count, distinct, to_itself = keep_links(
        leads, pages.link_counts, pages.titles, table, pages.labels is not None, kept
    )
    counts = Counter(dict(zip(REASONS, kept.dropped.tolist(), strict=True)))
    counts.update({LINKS: count, TO_ITSELF: to_itself, REPEATED: int(room) - count - to_itself})
    return ResolvedLinks(
        names=pages.names(),
        titles=pages.titles,
        ends=kept.ends[:distinct].copy(),
        sources=kept.sources[:count].copy(),
        targets=kept.targets[:count].copy(),
        labels=None if pages.labels is None else pages.labels.take(kept.links[:count]),
        counts=counts,
    )
