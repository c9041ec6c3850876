"""The items of some pages, as a scan leaves them. `kernels.links` says what an item is."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.buffer import Buffer
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ints, new_bytes
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import unsigned
from wikigraph.native.spans import copy_span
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
        new = Strings.of(chain.from_iterable(replacements))
        new_bounds = offsets_of(list(map(len, replacements)))
        # `growth[k]` is how many items the first k replacements add, since each takes the place of one.
        growth = new_bounds - np.arange(len(new_bounds))
        replacements_before_bound = np.searchsorted(places, self.bounds)
        bounds = self.bounds + growth[replacements_before_bound]

        old = self.strings
        out = Buffer(new_bytes(old.size + new.size), np.zeros(len(old) + growth[-1] + 1, np.int64))
        _splice(Buffer(old.data, old.offsets), places, Buffer(new.data, new.offsets), new_bounds, out)
        return PageItems(Strings(*out), bounds)


@helper
def _append_run(strings: Buffer, first: int, end: int, out: Buffer, count: int) -> int:
    """Append the strings from `first` to before `end` to the `count` that `out` has. Returns their new count."""
    start = strings.offsets[first]
    at = out.offsets[count]
    copy_span(strings.data, start, strings.offsets[end] - start, out.data, at)
    for step in range(1, end - first + 1):
        out.offsets[unsigned(count + step)] = strings.offsets[unsigned(first + step)] - start + at
    return count + end - first


@kernel
def _splice(old: Buffer, places: Ints, new: Buffer, new_bounds: Ints, out: Buffer) -> None:
    """Copy `old` to `out`, with the `new` strings from `new_bounds[k]` to the next bound in place of `places[k]`.

    Invariant: all other strings keep their bytes and their order.
    """
    count = 0
    first_kept = 0
    for k in range(len(places)):
        count = _append_run(old, first_kept, places[k], out, count)
        count = _append_run(new, new_bounds[k], new_bounds[k + 1], out, count)
        first_kept = places[k] + 1
    _append_run(old, first_kept, len(old.offsets) - 1, out, count)
