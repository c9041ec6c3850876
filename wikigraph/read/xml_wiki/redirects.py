"""Where each title leads, through redirects and language variants. The driver works that out in arrays that go by
the titles' numbers, so a link then needs one lookup."""

import logging
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.engine.protocols import Engine
from wikigraph.native.arrays import Flags, Ids
from wikigraph.read.wikitext.mediawiki.block import NOWHERE
from wikigraph.read.wikitext.mediawiki.kernels.links import UNWANTED
from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.xml_wiki.numbering import NumberedDump
from wikigraph.read.xml_wiki.other_sites import on_other_sites
from wikigraph.read.xml_wiki.variant_targets import other_spellings
from wikigraph.wiki.tally import BROKEN_REDIRECT, LOOP, OTHER_NAMESPACE, OTHER_SITE, RED_LINK

log = logging.getLogger(__name__)

# A title whose links are dropped for reason k leads to -1 - k.
REASONS = OTHER_NAMESPACE, LOOP, BROKEN_REDIRECT, RED_LINK, OTHER_SITE
_CODES = {reason: -1 - k for k, reason in enumerate(REASONS)}


@dataclass(frozen=True)
class Directory:
    """`titles` has the title of each page of the dumps in turn. Of two pages with one title, the first counts.

    All else goes by title. `firsts` has its page's place in `titles`, or -1. `ends` has the title at which its links
    end, or the code of a reason. `spellings` pairs each missing title with the variant that stands in for it.
    """

    titles: Ids
    firsts: NDArray[np.int32]
    is_redirect: Flags
    ends: NDArray[np.int32]
    spellings: tuple[Ids, Ids]


def make_directory(engine: Engine, dump: NumberedDump, settings: Settings) -> Directory:
    heads = dump.blocks.values().map(attrgetter("titles", "redirects")).collect()
    titles, redirects = map(np.concatenate, zip(*heads, strict=True))
    del heads
    firsts = np.full(dump.dictionary.bound, -1, np.int32)
    firsts[titles[::-1]] = np.arange(len(titles), dtype=np.int32)[::-1]
    exists = firsts >= 0
    if repeats := len(titles) - np.count_nonzero(exists):
        log.warning("%s pages have the title of an earlier one, and the links of both count", f"{repeats:,}")

    followed = np.flatnonzero((redirects != ABSENT) & settings.resolves)
    followed = followed[firsts[titles[followed]] == followed]
    is_redirect, ends = np.zeros_like(exists), np.arange(len(exists), dtype=np.int32)
    is_redirect[titles[followed]], ends[titles[followed]] = True, redirects[followed]
    follow_chains(ends, is_redirect)

    marks = dump.dictionary.first_bytes()
    is_elsewhere = on_other_sites(dump.dictionary, exists, settings)
    leaves_the_wiki = ((marks == NOWHERE[0]) | is_elsewhere)[ends]
    reasons = {
        RED_LINK: ~exists & settings.drops_red_links,
        BROKEN_REDIRECT: leaves_the_wiki | (is_redirect & ~exists[ends] & settings.drops_red_links),
        LOOP: is_redirect[ends],
        OTHER_NAMESPACE: (marks == UNWANTED)[ends] & ~leaves_the_wiki,
        OTHER_SITE: is_elsewhere,
    }
    for reason, applies in reasons.items():  # The last that applies is the one that is counted.
        ends[applies] = _CODES[reason]
    missing, found = other_spellings(engine, dump.dictionary, exists, settings.wiki)
    ends[missing] = ends[found]
    return Directory(titles, firsts, is_redirect, ends, (missing, found))


def follow_chains(leads: Any, is_redirect: Flags) -> None:
    """Each round, a redirect takes over the lead of its target, so the distance covered doubles. One that leads to a
    redirect afterwards runs into a loop."""
    pending = np.flatnonzero(is_redirect)
    for _ in range(len(pending).bit_length()):
        pending = pending[is_redirect[leads[pending]]]
        leads[pending] = leads[leads[pending]]
