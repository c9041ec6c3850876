"""Where a wiki is written in several scripts, a link to a missing title leads to the page in another script."""

import logging
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import Broadcast
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.native.arrays import Flags, Ids
from wikigraph.titles.variants import CONVERTERS, NOT_COVERED, spellings
from wikigraph.wiki.conventions import USER, USER_TALK, Conventions

log = logging.getLogger(__name__)


class Respellings(NamedTuple):
    """The numbers of some missing titles, ascending, and for each that of its first other spelling that has a page."""

    missing: Ids
    existing: Ids

    def applied_to(self, titles: Ids) -> Ids:
        """The titles, with each of the missing ones replaced."""
        places = np.searchsorted(self.missing, titles)
        is_respelt = np.searchsorted(self.missing, titles, "right") > places
        respelt = titles.copy()
        respelt[is_respelt] = self.existing[places[is_respelt]]
        return respelt


class _OtherSpellings(NamedTuple):
    """Other spellings, each with the number of the missing title that it is of."""

    spellings: Strings
    missing: Ids


def warn_if_not_covered(wiki: Conventions) -> None:
    if wiki.language in NOT_COVERED:
        log.warning(
            "this wiki's language (%s) has variants that are not known here, so a link in another script than its "
            "page's title is taken for a red link. The SQL tables, from `wikigraph download --kind sql`, have such "
            "links right",
            wiki.language,
        )


def find_respellings(engine: Engine, dictionary: TitleDictionary, exists: Flags, wiki: Conventions) -> Respellings:
    if wiki.language not in CONVERTERS:
        return Respellings(np.empty(0, np.uint32), np.empty(0, np.uint32))
    shared_exists = engine.context.broadcast(exists)
    candidates = engine.cache(dictionary.shards.map(partial(_candidates, wiki, shared_exists, dictionary.count)))
    found = dictionary.find(
        candidates.mapValues(attrgetter("spellings")), candidates.mapValues(attrgetter("missing")), dictionary.count
    )
    shards: list[Respellings] = found.values().map(partial(_first_that_exists, shared_exists)).collect()
    candidates.unpersist()

    missing = np.concatenate([shard.missing for shard in shards])
    existing = np.concatenate([shard.existing for shard in shards])
    order = np.argsort(missing)
    return Respellings(missing[order], existing[order])


def _candidates(
    wiki: Conventions, exists: Broadcast[Flags], shard_count: int, keyed: tuple[int, Dictionary]
) -> tuple[int, _OtherSpellings]:
    """The other spellings of a shard's missing titles, in the order in which MediaWiki tries them."""
    shard, dictionary = keyed
    titles = dictionary.spans()
    numbers = np.arange(dictionary.size) * shard_count + shard
    is_missing = ~exists.value[numbers] & (titles.ends > titles.starts)
    marked_titles: list[str] = titles.select(is_missing).packed().to_arrow().to_pylist()

    # Only the name is converted. The mark and the namespace before it stay as they are.
    namespaces = [wiki.namespace_of(title[1:]) for title in marked_titles]
    name_starts = [
        title.index(":") + 1 if namespace else 1 for title, namespace in zip(marked_titles, namespaces, strict=True)
    ]
    names = [title[start:] for title, start in zip(marked_titles, name_starts, strict=True)]
    variants = spellings(wiki.language, names)

    others: list[bytes] = []
    missing: list[int] = []
    for k, number in enumerate(numbers[is_missing].tolist()):
        if namespaces[k] in (USER, USER_TALK):
            continue
        for name in dict.fromkeys(variant[k] for variant in variants):
            if name != names[k]:
                others.append((marked_titles[k][: name_starts[k]] + name).encode())
                missing.append(number)
    return shard, _OtherSpellings(Strings.of(others), np.array(missing, np.uint32))


def _first_that_exists(exists: Broadcast[Flags], found: tuple[Ids, Ids]) -> Respellings:
    missing, candidates = found
    known = np.flatnonzero(candidates != ABSENT)
    with_a_page = known[exists.value[candidates[known]]]
    distinct, firsts = np.unique(missing[with_a_page], return_index=True)
    return Respellings(distinct, candidates[with_a_page[firsts]])
