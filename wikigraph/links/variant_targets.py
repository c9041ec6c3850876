"""Leads links to missing titles on to the pages that have another variant's spelling, by joins on the engine."""

import logging
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.lookup import look_up
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.links.rules.mediawiki.block import PageLinks
from wikigraph.links.rules.mediawiki.variants import CONVERTERS, NOT_COVERED, spellings
from wikigraph.links.rules.mediawiki.wiki import USER, USER_TALK, Wiki
from wikigraph.native.arrays import Ints

log = logging.getLogger(__name__)


class Candidates(NamedTuple):
    """The `links` that lead nowhere, and their distinct `titles` by number; other `spellings`, and whose they are."""

    links: Ints
    titles: Ints
    spellings: Strings
    owners: Ints


def warn_if_not_covered(wiki: Wiki) -> None:
    if wiki.language in NOT_COVERED:
        log.warning(
            "this wiki's language (%s) has variants that are not known here, so a link in another script than its "
            "page's title is taken for a red link",
            wiki.language,
        )


def with_variants(engine: Engine, blocks: RDD, directory: RDD, wiki: Wiki) -> RDD:
    """`(i, PageLinks)` pairs in which each missing target has given way to its first spelling that exists."""
    if wiki.language not in CONVERTERS:
        return blocks
    found = look_up(directory, blocks.mapValues(attrgetter("targets")))
    candidates = engine.cache(blocks.join(found).mapValues(partial(_candidates, wiki)))
    answers = look_up(directory, candidates.mapValues(attrgetter("spellings")))
    respelt = engine.cache(blocks.join(candidates.join(answers)).mapValues(_respell))
    respelt.count()
    candidates.unpersist()
    blocks.unpersist()
    return respelt


def _candidates(wiki: Wiki, joined: tuple[PageLinks, Strings]) -> Candidates:
    block, found = joined
    links = np.flatnonzero(np.diff(found.offsets) == 0)
    encoded = block.targets.take(links).to_arrow().dictionary_encode()
    marked = encoded.dictionary.to_pylist()
    namespaces = [wiki.namespace_of(title[1:]) for title in marked]
    starts = [title.index(":") + 1 if namespace else 1 for title, namespace in zip(marked, namespaces, strict=True)]
    variants = spellings(wiki.language, [title[start:] for title, start in zip(marked, starts, strict=True)])
    pairs = [
        (number, (title[:start] + name).encode())
        for number, (title, start, namespace, *names) in enumerate(
            zip(marked, starts, namespaces, *variants, strict=True)
        )
        for name in dict.fromkeys(names)
        if name != title[start:] and namespace not in (USER, USER_TALK)
    ]
    owners = np.array([number for number, _ in pairs], np.int64)
    return Candidates(links, as_numpy(encoded.indices, np.int32), Strings.of(name for _, name in pairs), owners)


def _respell(joined: tuple[PageLinks, tuple[Candidates, Strings]]) -> PageLinks:
    block, (candidates, answers) = joined
    existing = np.flatnonzero(np.diff(answers.offsets))
    titles, firsts = np.unique(candidates.owners[existing], return_index=True)
    is_found = np.isin(candidates.titles, titles)
    order = np.arange(len(block.targets))
    order[candidates.links[is_found]] = (
        len(order) + existing[firsts][np.searchsorted(titles, candidates.titles[is_found])]
    )
    return replace(block, targets=Strings.concatenate([block.targets, candidates.spellings]).take(order))
