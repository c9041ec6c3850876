"""From labels among a scan's items, as the preprocessing left them, to a column of their own."""

from dataclasses import replace

import numpy as np

from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.strings import Spans, Strings
from wikigraph.read.wikitext.mediawiki.block import PageLinks
from wikigraph.read.wikitext.mediawiki.brackets import CLOSE, HIDDEN, OPEN
from wikigraph.read.wikitext.mediawiki.kernels import LINES
from wikigraph.read.wikitext.mediawiki.kernels.links import LABEL_ITEM

# Templates get their braces back. What other tags held, and comments, are gone.
_AS_WRITTEN = {f"{OPEN} ": "{{", f" {CLOSE}": "}}"} | dict.fromkeys((OPEN, CLOSE, HIDDEN, chr(LINES)), "")
_AS_WRITTEN |= dict.fromkeys("\t\r\n", " ")


def with_labels_apart(block: PageLinks) -> PageLinks:
    """A title that has no label just before it, as a redirect's target or a picture's link, gets an empty one."""
    import pyarrow.compute as pc  # Only labels need it, and it takes a while to import.

    items = block.targets.spans()
    is_label = items.first_bytes() == LABEL_ITEM
    before = np.maximum(np.flatnonzero(~is_label) - 1, 0)
    starts = items.starts[before] + 1
    labels = Spans(items.data, starts, np.where(is_label[before], items.ends[before], starts)).packed().to_arrow()
    for mark, text in _AS_WRITTEN.items():
        labels = pc.replace_substring(labels, mark, text)
    counts = np.diff(offsets_of(~is_label)[offsets_of(block.link_counts)])
    return replace(block, link_counts=counts, targets=block.targets.take(~is_label), labels=Strings.from_arrow(labels))
