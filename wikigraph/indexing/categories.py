"""The table of categories, with the lists of their members and their subcategories."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.arrow import number_array
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.indexing.contents import MEMBER, OWN_PAGE, SUBCATEGORY, Memberships
from wikigraph.indexing.sorting import folded, in_order, without_folded
from wikigraph.native.arrays import Ids
from wikigraph.store import layout
from wikigraph.store.folding import Folding
from wikigraph.store.writing import StoreWriter

_TAIL = np.dtype([("end", "u1"), ("kind", "u1"), ("number", ">u4")])


def write_categories(engine: Engine, memberships: RDD | None, numbers: Any, fold: Folding, writer: StoreWriter) -> None:
    found = _Categories()
    writer.lists("members", found.members(in_order(engine, memberships, partial(_keys, fold, numbers))))
    titles = Strings.concatenate(found.titles)
    parents, children = found.subcategories()
    writer.lists("subcategories", [children])
    counts: dict[str, Any] = {
        "members": np.zeros(len(titles), np.int32),
        "subcategories": np.bincount(parents, minlength=len(titles)),
    }
    for categories, members in found.member_counts:
        counts["members"][categories] += members.astype(np.int32)
    for name, each in counts.items():
        writer.starts(name, each)
    batches = (slice(start, start + writer.batch_rows) for start in range(0, len(titles), writer.batch_rows))
    writer.table(
        layout.CATEGORIES,
        (
            [titles[rows].to_arrow(), *(number_array(each[rows].astype(np.int32)) for each in counts.values())]
            for rows in batches
        ),
    )


def _keys(fold: Folding, numbers: Any, block: Memberships) -> Strings:
    tails, is_member = np.zeros(len(block.kinds), _TAIL), block.kinds == MEMBER
    tails["kind"], tails["number"] = block.kinds, block.numbers
    tails["number"][is_member] = numbers.value[block.numbers[is_member]]
    return keys.joined(folded(fold, block.categories), tails["end"], block.categories.spans(), tails)


class _Categories:
    """Numbers the categories as their keys come in order."""

    def __init__(self) -> None:
        self.titles: list[Strings] = []
        self.member_counts: list[tuple[Any, Any]] = []
        self._pairs: dict[int, list[Any]] = {kind: [np.empty((2, 0), np.uint32)] for kind in (OWN_PAGE, SUBCATEGORY)}

    def members(self, blocks: Iterator[Strings]) -> Iterator[Ids]:
        runs, known = keys.Runs(), 0
        for block in blocks:
            names, tails = keys.tail(block.spans(), _TAIL)
            is_first = runs.firsts(names)
            self.titles.append(without_folded(names.select(is_first)).packed())
            pairs = np.array([known - 1 + is_first.cumsum(), tails["number"]], np.uint32)
            known += len(self.titles[-1])
            for kind, kept in self._pairs.items():
                kept.append(pairs[:, tails["kind"] == kind])
            categories, members = pairs[:, tails["kind"] == MEMBER]
            self.member_counts.append(np.unique(categories, return_counts=True))
            yield members

    def subcategories(self) -> tuple[Any, Any]:
        """Parents and their children, in order."""
        (categories, pages), (parents, children) = (np.concatenate(each, axis=1) for each in self._pairs.values())
        order = np.argsort(pages)
        children = categories[order[np.searchsorted(pages[order], children)]]
        return np.divmod(np.unique(parents.astype(np.int64) << 32 | children), 1 << 32)
