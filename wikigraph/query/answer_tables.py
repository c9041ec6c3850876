"""Chains and explanations as rows, which is how the commands and the explorer write them to files."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array, table_of, text_array
from wikigraph.query.explain import Explanation

CHAIN_SCHEMA = pa.schema({"chain": pa.int64(), "step": pa.int64(), "title": pa.large_string()})
_ROWS_AT_A_TIME = 1 << 15


def chain_tables(chains: Iterator[list[str]]) -> Iterator[pa.Table]:
    """A row for each title of each chain, some thousands at a time. All chains are equally long."""
    rows_before = 0
    for first in chains:
        chain_length = len(first)
        batch = [first, *islice(chains, _ROWS_AT_A_TIME // chain_length)]
        titles = [title for chain in batch for title in chain]
        rows = np.arange(rows_before, rows_before + len(titles))
        chains_before, steps = np.divmod(rows, chain_length)
        yield table_of(chain=number_array(chains_before + 1), step=number_array(steps), title=text_array(titles))
        rows_before += len(titles)


def givers_table(explanation: Explanation) -> pa.Table:
    givers = explanation.contributions
    return table_of(
        title=text_array([giver.title for giver in givers]),
        amount=number_array(np.array([giver.amount for giver in givers], np.float64)),
        rank=number_array(np.array([giver.rank for giver in givers], np.float64)),
        links=number_array(np.array([giver.links for giver in givers], np.int64)),
    )
