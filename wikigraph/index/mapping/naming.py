"""Names a topic or a subtopic after a category that tells of it, or else after its most telling pages."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrays import concatenated, offsets_of, starts_of_runs
from wikigraph.columns.arrow import as_numpy, list_array, number_array, text_array, text_scalar
from wikigraph.compute.mapping.network import Groups
from wikigraph.native.arrays import Floats, Ints
from wikigraph.store.store import Store
from wikigraph.titles.encoded import as_read

_SEPARATOR = " · "
_PAGES_IN_A_NAME = 2
# A title with more characters than this counts for less, as a label has little room.
_SHORT_TITLE = 22
# A category names a group if it has this share of the group's pages, and this share of its own pages are in the group.
_LEAST_COVERAGE = 0.5
_LEAST_PURITY = 0.6
_LEAST_PAGES = 3
_MEMBERS_AT_A_TIME = 1 << 21


def names_of(store: Store, groups: Groups, count: int, telling: Floats) -> pa.Array:
    """The names of the first `count` groups. `telling` says how well each page's links in tell of its group."""
    by_pages = _names_by_pages(store, groups, count, telling)
    categories = _telling_categories(store, groups)[:count]
    has_category = categories >= 0
    if not has_category.any():
        return by_pages
    titles = store.categories.take(categories[has_category], ["title"])["title"].combine_chunks()
    return pc.replace_with_mask(by_pages, number_array(has_category), titles)


def first_members(groups: Groups, count: int, most: int) -> tuple[Ints, Ints]:
    """Up to `most` members of each of the first `count` groups, end to end; and the offsets of those lists."""
    members = groups.members.nodes[: groups.members.offsets[count]]
    first = members[groups.index_in_group[members] < most].astype(np.int64)
    return first, offsets_of(np.minimum(groups.sizes[:count], most))


def _names_by_pages(store: Store, groups: Groups, count: int, telling: Floats) -> pa.Array:
    lengths = as_numpy(pc.utf8_length(store.pages.whole("title")).combine_chunks(), np.int64)
    order = np.argsort(-telling / np.maximum(_SHORT_TITLE, lengths), kind="stable")
    chosen, offsets = first_members(Groups(groups.of_node[order], groups.count), count, _PAGES_IN_A_NAME)
    titles = store.pages.take(order[chosen], ["title"])["title"].combine_chunks()
    if store.is_of_a_plain_graph:
        titles = text_array([as_read(title) for title in titles.to_pylist()])
    return pc.binary_join(list_array(titles, offsets), text_scalar(_SEPARATOR))


class _Overlaps(NamedTuple):
    """Pairs of a group and a category, each with a score of how well the category names the group."""

    groups: Ints
    categories: Ints
    scores: Floats


def _telling_categories(store: Store, groups: Groups) -> Ints:
    """For each group, the row of its best category, or -1."""
    found = [_close_overlaps(store, groups, some) for some in _batches_of_categories(store)]
    of_group = concatenated((each.groups for each in found), np.int64)
    categories = concatenated((each.categories for each in found), np.int64)
    scores = concatenated((each.scores for each in found), np.float64)
    order = np.lexsort((-scores, of_group))
    best = order[starts_of_runs(of_group[order])]
    chosen = np.full(groups.count, -1)
    chosen[of_group[best]] = categories[best]
    return chosen


def _batches_of_categories(store: Store) -> Iterator[Ints]:
    sizes = store.members.counts.all()
    large_enough = np.flatnonzero(sizes >= _LEAST_PAGES)
    batch = np.cumsum(sizes[large_enough], dtype=np.int64) // _MEMBERS_AT_A_TIME
    yield from np.split(large_enough, np.flatnonzero(starts_of_runs(batch))[1:])


def _close_overlaps(store: Store, groups: Groups, categories: Ints) -> _Overlaps:
    members, ends = store.members.gather(categories)
    category_of_member = np.repeat(categories, np.diff(ends, prepend=0))
    pairs, shared = np.unique(category_of_member * groups.count + groups.of_node[members], return_counts=True)
    category, group = np.divmod(pairs, groups.count)
    coverage = shared / groups.sizes[group]
    purity = shared / store.members.counts[category]
    is_close = (coverage >= _LEAST_COVERAGE) & (purity >= _LEAST_PURITY) & (shared >= _LEAST_PAGES)
    return _Overlaps(group[is_close], category[is_close], (coverage * purity)[is_close])
