"""Finds, for missing titles, the pages that have another variant's spelling."""

import logging
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.native.arrays import Flags, Ids
from wikigraph.titles.variants import CONVERTERS, NOT_COVERED, spellings
from wikigraph.wiki.conventions import USER, USER_TALK, Conventions

log = logging.getLogger(__name__)


def warn_if_not_covered(wiki: Conventions) -> None:
    if wiki.language in NOT_COVERED:
        log.warning(
            "this wiki's language (%s) has variants that are not known here, so a link in another script than its "
            "page's title is taken for a red link. The SQL tables, from `wikigraph download --kind sql`, have such "
            "links right",
            wiki.language,
        )


def other_spellings(engine: Engine, dictionary: TitleDictionary, exists: Flags, wiki: Conventions) -> tuple[Ids, Ids]:
    """The numbers of missing titles, and of the first spelling of each that exists."""
    if wiki.language not in CONVERTERS:
        return np.empty(0, np.uint32), np.empty(0, np.uint32)
    shared, count = engine.context.broadcast(exists), dictionary.count
    candidates = engine.cache(dictionary.shards.map(partial(_candidates, wiki, shared, count)))
    found = dictionary.find(candidates.mapValues(itemgetter(1)), candidates.mapValues(itemgetter(0)), count)
    missing, existing = zip(*found.values().map(partial(_first_that_exists, shared)).collect(), strict=True)
    candidates.unpersist()
    return np.concatenate(missing), np.concatenate(existing)


def _candidates(
    wiki: Conventions, exists: Any, shards: int, keyed: tuple[int, Dictionary]
) -> tuple[int, tuple[Ids, Strings]]:
    """The other spellings of a shard's missing titles, and the number of the title that each is of."""
    shard, titles = keyed[0], keyed[1].spans()
    missing = np.flatnonzero(~exists.value[shard::shards][: len(titles.starts)] & (titles.ends > titles.starts))
    marked = titles.select(missing).packed().to_arrow().to_pylist()
    namespaces = [wiki.namespace_of(title[1:]) for title in marked]
    starts = [title.index(":") + 1 if namespace else 1 for title, namespace in zip(marked, namespaces, strict=True)]
    variants = spellings(wiki.language, [title[start:] for title, start in zip(marked, starts, strict=True)])
    pairs = [
        (place * shards + shard, (title[:start] + name).encode())
        for place, title, start, namespace, *names in zip(
            missing.tolist(), marked, starts, namespaces, *variants, strict=True
        )
        for name in dict.fromkeys(names)
        if name != title[start:] and namespace not in (USER, USER_TALK)
    ]
    return shard, (np.array([number for number, _ in pairs], np.uint32), Strings.of(name for _, name in pairs))


def _first_that_exists(exists: Any, found: tuple[Ids, Ids]) -> tuple[Ids, Ids]:
    owners, numbers = found
    known = np.flatnonzero(numbers != ABSENT)
    known = known[exists.value[numbers[known]]]
    missing, firsts = np.unique(owners[known], return_index=True)
    return missing, numbers[known[firsts]]
