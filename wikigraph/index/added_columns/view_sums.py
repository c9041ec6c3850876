"""Adds up the page views of an index's pages."""

import logging
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.index.added_columns.viewed_pages import ViewedPages
from wikigraph.native.arrays import NO_ROW, Flags, Ints
from wikigraph.read.page_views.projects import ViewedProject
from wikigraph.read.page_views.reading import read_views
from wikigraph.read.page_views.rows import ViewBlock
from wikigraph.store.store import Store
from wikigraph.wiki.origin import Origin

log = logging.getLogger(__name__)

_EXAMPLES = 3
_SHOWN_BYTES = 255


@dataclass
class _ViewTally:
    """What became of a wiki's rows. A row is *lost* if it names no page."""

    rows: int = 0
    views: int = 0
    redirected_views: int = 0
    lost_rows: int = 0
    lost_views: int = 0
    # A few lost titles that have many views.
    examples: Counter[str] = field(default_factory=Counter)

    def add(self, block: ViewBlock, is_lost: Flags, is_redirect: Flags) -> None:
        lost_views = block.views * is_lost
        self.rows += int(block.rows.sum())
        self.views += int(block.views.sum())
        self.redirected_views += int(block.views @ is_redirect)
        self.lost_rows += int(block.rows @ is_lost)
        self.lost_views += int(lost_views.sum())
        if is_lost.any():
            most_viewed = int(np.argmax(lost_views + is_lost))
            title = bytes(block.titles[most_viewed : most_viewed + 1].joined()[:_SHOWN_BYTES])
            self.examples[title.decode(errors="replace")] += int(lost_views[most_viewed])
            self.examples = Counter(dict(self.examples.most_common(_EXAMPLES)))


def project_of(store: Store, typed: str | None) -> ViewedProject:
    """The wiki whose rows are wanted: the one that the user names, or else the index's own."""
    origin = Origin.of(store.manifest)
    own = ViewedProject.of(origin)
    if typed is None:
        if own is None:
            raise UsageError(
                f"the index {store.name} does not say which of Wikimedia's wikis it is of. "
                'Name that wiki, as in `project="en.wikipedia"`'
            )
        return own
    named = ViewedProject.named(typed)
    if named is None:
        raise UsageError(f"`project=` must name a wiki of Wikimedia's, such as en.wikipedia, not {quoted(typed)}")
    if own and origin.address and str(own) not in named.codes():  # A database's name alone is too weak a sign.
        log.warning("the index is of %s, and the views are those of %s", own, named)
    return named


def sum_views(engine: Engine, store: Store, files: list[str], project: ViewedProject) -> Ints:
    """The views of each page, with those of its redirects."""
    finder: ViewedPages | None = None
    sums = np.zeros(len(store.pages), np.int64)
    tally = _ViewTally()
    for block in read_views(engine, files, project):
        if not len(block.titles):
            continue
        finder = finder or ViewedPages(engine, store)  # Not before, so that the workers read on while it is made.
        pages, is_redirect = finder.find(block.titles)
        is_lost = pages == NO_ROW
        np.add.at(sums, pages[~is_lost], block.views[~is_lost])
        tally.add(block, is_lost, is_redirect)
    _report(tally, project)
    return sums


def _report(tally: _ViewTally, project: ViewedProject) -> None:
    examples = ", ".join(map(quoted, tally.examples))
    if tally.views > np.iinfo(np.int64).max:
        raise InputError(f"the views of {project} add up to more than a 64-bit integer holds.")
    if tally.lost_rows == tally.rows:
        raise InputError(f"no row of {project} names a page of the index, such as {examples}.")
    found = (
        f"{tally.rows - tally.lost_rows:,} of {tally.rows:,} rows found a page, "
        f"with {tally.views - tally.lost_views:,} of {tally.views:,} views"
    )
    if tally.redirected_views:
        found += f"; {tally.redirected_views:,} of those views came through a redirect"
    log.info("%s: %s", project, found)
    if tally.lost_rows:
        lost = f"{tally.lost_rows:,}, with {tally.lost_views:,} of the views"
        log.warning("%s: rows that name no page, and are left out: %s, such as %s", project, lost, examples)
