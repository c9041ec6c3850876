"""Tells links to other sites from links to pages whose titles only look so, such as `Tardis: Type 40`."""

from functools import partial

import numpy as np

from wikigraph.columns.exchange import Dictionary
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.native.arrays import Flags, Ids, new_bytes
from wikigraph.read.wikitext.mediawiki.kernels.prefixes import MOST_PREFIX_BYTES, find_likely_prefixes
from wikigraph.read.wikitext.mediawiki.kernels.titles import Tables
from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.wikitext.mediawiki.tables import prefix_of_row


def on_other_sites(dictionary: TitleDictionary, exists: Flags, settings: Settings) -> Flags:
    """For each title, whether it has a likely interwiki prefix and nothing in the dump speaks against that."""
    shards = dictionary.shards.map(partial(_prefixed, settings.tables, dictionary.count)).collect()
    titles = np.concatenate([titles for titles, _ in shards])
    rows = np.concatenate([rows for _, rows in shards])
    rows_of_pages = np.unique(rows[exists[titles]]).tolist()
    refuted = [row for row in rows_of_pages if prefix_of_row(settings.tables, row) in settings.wiki.guessed_prefixes]
    is_elsewhere = np.zeros_like(exists)
    is_elsewhere[titles] = ~exists[titles] & ~np.isin(rows, refuted)
    return is_elsewhere


def _prefixed(tables: Tables, shard_count: int, keyed: tuple[int, Dictionary]) -> tuple[Ids, Ids]:
    """The numbers of a shard's titles that have a likely prefix, and the row of each one's prefix in the tables."""
    shard, titles = keyed[0], keyed[1].spans()
    rows = np.empty(len(titles.starts), np.uint32)
    find_likely_prefixes(titles, tables, new_bytes(2 * MOST_PREFIX_BYTES), rows)
    places = np.flatnonzero(rows)
    return (places * shard_count + shard).astype(np.uint32), rows[places]
