"""Brings each redirect's title, which `page` has, together with the text of its target, which `redirect` has.

Both go to the partition of the redirect's *place*, its position among the redirects of the table `page`.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.strings import Strings
from wikigraph.graph.moving import place_by_page
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Ids
from wikigraph.read.sql_wiki.blocks import Keyed, PageRows, Targets
from wikigraph.read.sql_wiki.matching import RedirectList
from wikigraph.read.sql_wiki.pages import NumberedPageIds
from wikigraph.wiki.blocks import RedirectBlock, Role
from wikigraph.wiki.titles import Speller


def redirect_blocks(records: RDD, pages: NumberedPageIds, redirects: Broadcast[RedirectList], spell: Speller) -> RDD:
    """The RedirectBlocks of a resolved wiki. `records` has the PageRows and the Targets."""
    partitions = Partitions.dealt(pages.redirect_count, len(pages.partitions))
    titles = place_by_page(records.flatMap(partial(_titles, pages, spell)), partitions)
    targets = place_by_page(records.flatMap(partial(_targets, pages, spell)), partitions)
    return titles.join(targets).map(partial(_block, partitions, redirects))


def _titles(pages: NumberedPageIds, spell: Speller, record: object) -> Iterator[tuple[Ids, Strings]]:
    if isinstance(record, PageRows):
        yield _with_places(pages, spell, record.kept.take(record.kept_roles == Role.REDIRECT))


def _targets(pages: NumberedPageIds, spell: Speller, record: object) -> Iterator[tuple[Ids, Strings]]:
    if isinstance(record, Targets) and record.table == "redirect":
        assert record.outside is not None
        yield _with_places(pages, spell, record.named)
        yield _with_places(pages, spell, record.outside)


def _with_places(pages: NumberedPageIds, spell: Speller, rows: Keyed) -> tuple[Ids, Strings]:
    """The places and the texts of the rows whose page is a redirect."""
    places = pages.redirect_places.value[rows.ids]
    is_redirect = places >= 0
    return places[is_redirect].view(np.uint32), spell(rows.keys.spans().select(is_redirect)).packed()


def _block(
    partitions: Partitions, redirects: Broadcast[RedirectList], keyed: tuple[int, tuple[Strings, Strings]]
) -> RedirectBlock:
    partition, (titles, targets) = keyed
    span = partitions.span(partition)
    kept = np.flatnonzero(redirects.value.are_kept[span])
    ends = redirects.value.ends.take(span.start + kept)
    return RedirectBlock(titles.spans().select(kept), targets.spans().select(kept), ends)
