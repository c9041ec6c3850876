"""A tally counts what became of a wiki's pages and links. Its keys are the totals below, and each reason in `Drop`."""

from collections import Counter

from wikigraph.wiki.drops import Drop

Tally = Counter[str]

PAGES = "pages"
LINKS = "links"
# Links to missing pages that were kept.
RED_LINKS = "red links"
SUPERSEDED = "superseded pages"
DAMAGED = "damaged pages"
LATER = "later pages"
HIDDEN_TEXT = "pages with hidden text"
HISTORY = "batches with history"
TOTALS = PAGES, LINKS, RED_LINKS, SUPERSEDED, DAMAGED, LATER, HIDDEN_TEXT, HISTORY

# How two of an index's gaps end. `mentions` reads them in stored manifests, so they must not change.
ENDS_EARLY = "ends early"
DAMAGED_LEFT_OUT = "damaged pages were left out"

# The column of links that has their text.
LABEL = "label"


def dropped_links(tally: Tally) -> dict[str, int]:
    """How many links were dropped for each reason, the most frequent first."""
    return {str(reason): count for reason, count in tally.most_common() if count and reason not in TOTALS}


def move_links(tally: Tally, count: int, reason: Drop) -> None:
    """Count as dropped some links that had been counted as kept."""
    tally[LINKS] -= count
    tally[reason] += count
