"""The items of some pages, as a scan leaves them. `kernels.links` says what an item is."""

from dataclasses import dataclass

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Bytes, Ints
from wikigraph.read.wikitext.mediawiki.block import TemplateUses
from wikigraph.read.wikitext.mediawiki.kernels.links import FIRST_HANDED_BACK, TEMPLATE_ITEM


@dataclass(frozen=True)
class PageItems:
    """The items of page p are `strings[bounds[p]:bounds[p + 1]]`."""

    strings: Strings
    bounds: Ints

    def counts(self) -> Ints:
        """How many items each page has."""
        return np.diff(self.bounds)

    def handed_back(self) -> Ints:
        """The places of the items that are wikitext for Python to read, in order."""
        return np.flatnonzero(self.strings.spans().first_bytes() >= FIRST_HANDED_BACK)

    def pages_of(self, places: Ints) -> Ints:
        return np.searchsorted(self.bounds, places, "right") - 1

    def with_templates_apart(self) -> tuple["PageItems", TemplateUses]:
        """The items that are no templates, and the templates."""
        items = self.strings.spans()
        is_template = items.first_bytes() == TEMPLATE_ITEM
        template_bounds = offsets_of(is_template)[self.bounds]
        names = Dictionary()
        places = names.numbers_of(items.select(is_template).without_first_byte())
        others = PageItems(self.strings.take(~is_template), self.bounds - template_bounds)
        return others, TemplateUses(names.strings(), places, np.diff(template_bounds))

    def replaced(self, places: Ints, replacements: list[list[bytes]]) -> "PageItems":
        """With any number of new items in place of each item at `places`, which are in order."""
        new_counts = list(map(len, replacements))
        items_for_each = np.ones(len(self.strings), np.int64)
        items_for_each[places] = new_counts

        # One deletion and one insertion, since np.repeat over all items would hold the GIL.
        lengths = np.delete(np.diff(self.strings.offsets), places)
        insert_at = np.repeat(places - np.arange(len(places)), new_counts)
        lengths = np.insert(lengths, insert_at, [len(item) for replacement in replacements for item in replacement])

        strings = Strings(self._spliced(places, replacements), offsets_of(lengths))
        return PageItems(strings, offsets_of(items_for_each)[self.bounds])

    def _spliced(self, places: Ints, replacements: list[list[bytes]]) -> Bytes:
        """The bytes of the items after the replacement. Few are replaced, so the others are copied in long runs."""
        data, offsets = self.strings.data, self.strings.offsets
        runs = []
        start = 0
        for place, replacement in zip(places.tolist(), replacements, strict=True):
            runs += [data[start : offsets[place]], np.frombuffer(b"".join(replacement), np.uint8)]
            start = offsets[place + 1]
        return np.concatenate([*runs, data[start:]])
