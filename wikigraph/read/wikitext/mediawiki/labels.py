"""Takes the labels out of a scan's items, and makes a column of them."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Flags
from wikigraph.read.wikitext.mediawiki.block import PageLinks
from wikigraph.read.wikitext.mediawiki.brackets import CLOSE, HIDDEN, OPEN
from wikigraph.read.wikitext.mediawiki.kernels import LINES
from wikigraph.read.wikitext.mediawiki.kernels.links import LABEL_ITEM
from wikigraph.wiki.link_texts import EMPHASIS_MARKS

if TYPE_CHECKING:
    import pyarrow as pa

# A label is cut from preprocessed text. These replacements, in this order, make it readable again.
_REPLACEMENTS = {
    **dict.fromkeys(EMPHASIS_MARKS, ""),
    # Templates get their braces back.
    f"{OPEN} ": "{{",
    f" {CLOSE}": "}}",
    # Tags leave no trace.
    OPEN: "",
    CLOSE: "",
    HIDDEN: "",
    chr(LINES): "",
    # A label must fit in one field of a line.
    "\t": " ",
    "\r": " ",
    "\n": " ",
}


def with_labels_apart(block: PageLinks) -> PageLinks:
    """Given a block whose `targets` have labels between the titles, one that has a title and a label for each link."""
    items = block.targets.spans()
    is_label = items.first_bytes() == LABEL_ITEM
    labels = _readable(_label_of_each_title(items, is_label).to_arrow())
    titles_before_item = offsets_of(~is_label)
    first_item_of_page = offsets_of(block.link_counts)
    link_counts = np.diff(titles_before_item[first_item_of_page])
    return replace(block, link_counts=link_counts, targets=block.targets.take(~is_label), labels=labels)


def _label_of_each_title(items: Spans, is_label: Flags) -> Strings:
    """A title's label is the item before it. A redirect's target or a picture's `link=` has none, and gets ""."""
    titles = np.flatnonzero(~is_label)
    before = np.maximum(titles - 1, 0)
    starts = items.starts[before] + 1  # The first byte is LABEL_ITEM.
    ends = np.where(is_label[before], items.ends[before], starts)
    return Spans(items.data, starts, ends).packed()


def _readable(labels: "pa.Array") -> Strings:
    import pyarrow.compute as pc  # Only labels need it, and it takes a while to import.

    # Few labels have anything to replace, so only those take all the passes.
    has_markup = pc.match_substring_regex(labels, r"[\x00-\x1f]|''")
    changed = labels.filter(has_markup)
    for old, new in _REPLACEMENTS.items():
        changed = pc.replace_substring(changed, old, new)
    return Strings.from_arrow(pc.replace_with_mask(labels, has_markup, changed))
