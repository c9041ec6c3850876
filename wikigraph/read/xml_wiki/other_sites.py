"""Tells links to other sites from links to pages whose titles only look so, such as `Tardis: Type 40`."""

from functools import partial
from typing import NamedTuple

import numpy as np

from wikigraph.columns.exchange import Dictionary
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.native.arrays import Flags, Ids, new_bytes
from wikigraph.read.wikitext.mediawiki.kernels.prefixes import MOST_PREFIX_BYTES, find_likely_prefixes
from wikigraph.read.wikitext.mediawiki.kernels.titles import Tables
from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.wikitext.mediawiki.tables import prefix_of_row


class _Prefixed(NamedTuple):
    """The numbers of titles that have a likely interwiki prefix, and the row of each one's prefix in the tables."""

    titles: Ids
    prefixes: Ids


def on_other_sites(dictionary: TitleDictionary, exists: Flags, settings: Settings) -> Flags:
    """For each title, whether it has a likely interwiki prefix and nothing in the dump speaks against that."""
    shards: list[_Prefixed] = dictionary.shards.map(partial(_prefixed, settings.tables, dictionary.count)).collect()
    titles = np.concatenate([shard.titles for shard in shards])
    prefixes = np.concatenate([shard.prefixes for shard in shards])

    # A prefix that was only guessed is none on this wiki, if the title of any page starts with it.
    prefixes_of_pages = np.unique(prefixes[exists[titles]]).tolist()
    guessed = settings.wiki.guessed_prefixes
    refuted = [row for row in prefixes_of_pages if prefix_of_row(settings.tables, row) in guessed]

    is_elsewhere = np.zeros_like(exists)
    is_elsewhere[titles] = ~exists[titles] & ~np.isin(prefixes, refuted)
    return is_elsewhere


def _prefixed(tables: Tables, shard_count: int, keyed: tuple[int, Dictionary]) -> _Prefixed:
    shard, titles = keyed
    prefixes = np.empty(titles.size, np.uint32)
    find_likely_prefixes(titles.spans(), tables, new_bytes(2 * MOST_PREFIX_BYTES), prefixes)
    places = np.flatnonzero(prefixes)
    return _Prefixed((places * shard_count + shard).astype(np.uint32), prefixes[places])
