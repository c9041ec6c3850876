"""Marks the pages that use some templates as disambiguation pages. Each kind of source finds those pages itself."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from minispark import Broadcast
from wikigraph.engine.protocols import Engine
from wikigraph.errors import quoted
from wikigraph.native.arrays import Flags, Ids
from wikigraph.wiki.blocks import PageBlock
from wikigraph.wiki.resolved import ResolvedWiki

log = logging.getLogger(__name__)

# MediaWiki follows so many redirects to find a template.
_MOST_REDIRECTS = 2


class TemplateUsers(NamedTuple):
    """The ids of some pages of the graph that use the template with this title. An id may come more than once."""

    title: str
    pages: Ids


@dataclass(frozen=True)
class SoughtTemplates:
    """For each template that a user has named, the `titles` by which a page can use it, which include its own."""

    titles: dict[str, set[str]]

    @staticmethod
    def of(named: Iterable[str], redirects: Mapping[str, str]) -> "SoughtTemplates":
        """`redirects` has the target of each redirect among the wiki's templates. A named one may be a redirect."""

        def true_template(title: str) -> str:
            for _ in range(_MOST_REDIRECTS):
                title = redirects.get(title, title)
            return title

        titles = {}
        for name in named:
            template = true_template(name)
            titles[name] = {name, template} | {title for title in redirects if true_template(title) == template}
        return SoughtTemplates(titles)

    def all_titles(self) -> set[str]:
        return {title for titles in self.titles.values() for title in titles}


def with_disambiguation_pages(
    engine: Engine, wiki: ResolvedWiki, sought: SoughtTemplates, found: Iterable[TemplateUsers]
) -> ResolvedWiki:
    """The wiki in which the pages that were `found` are disambiguation pages."""
    is_marked = np.zeros(wiki.partitions.pages, np.bool_)
    used_titles = set()
    for title, users in found:
        is_marked[users] = True
        if len(users):
            used_titles.add(title)
    for name, titles in sought.titles.items():
        if used_titles.isdisjoint(titles):
            log.warning("no page of the index uses %s. Check the name that `disambiguation=` gives", quoted(name))
    pages = wiki.pages.map(partial(_mark, engine.context.broadcast(is_marked)))
    return replace(wiki, pages=pages, disambiguation_by=(*wiki.disambiguation_by, *sorted(sought.titles)))


def _mark(is_marked: Broadcast[Flags], pages: PageBlock) -> PageBlock:
    facts = pages.facts.copy()
    facts["disambiguation"] |= is_marked.value[pages.ids]
    return pages._replace(facts=facts)
