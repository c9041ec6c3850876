"""The Graph of a table, with its links chosen, weighted and turned as the options say."""

from dataclasses import replace
from functools import partial
from operator import methodcaller

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.errors import UsageError
from wikigraph.graph.builder import build_graph
from wikigraph.graph.graph import Graph, RepeatRule, Sums
from wikigraph.graph.partitions import choose_partition_count
from wikigraph.graph.turning import turned
from wikigraph.options import DirectionOptions, GraphText, WeightOptions, declared
from wikigraph.read.tables.distributed import DistributedTable
from wikigraph.read.tables.inputs import Table, TableSplit, read_rows


def load_graph(table: Table, options: WeightOptions, *, keep_repeats: bool = False, sums: Sums = Sums.EXACT) -> Graph:
    if options.weights is not None or options.where:
        table = _with_attributes(table, options)
    graph = read_graph(table, keep_repeats=keep_repeats, sums=sums)
    if isinstance(options, DirectionOptions) and (options.undirected or options.reverse):
        turned_graph = turned(table.engine, graph, both_ways=options.undirected, keep_repeats=keep_repeats)
        graph.backlinks.unpersist()
        return turned_graph
    return graph


def _with_attributes(table: Table, options: WeightOptions) -> Table:
    """The same table, whose reader also takes the columns that `weights` and `where` name."""
    if table.index or table.options.adjacency:
        raise UsageError("`weights=` and `where=` name columns of links, and an index or an adjacency list has none")
    text_options = {name: getattr(table.options, name) for name in declared(table.options)}
    return replace(table, options=GraphText(**text_options, attributes=options))


def read_graph(table: Table, *, keep_repeats: bool = False, sums: Sums = Sums.EXACT) -> Graph:
    """The graph with its links as the table has them."""
    engine = table.engine
    if table.index:
        from wikigraph.read.index_graph import graph_of_index  # It imports Arrow.

        return graph_of_index(engine, table.index)
    splits = table.splits(engine.block_bytes)
    count = choose_partition_count([split.size for split in splits], engine)
    weighted = isinstance(table.options, GraphText) and table.options.attributes.weights is not None
    repeats = RepeatRule(keep=keep_repeats, weighted=weighted, sums=sums)
    return build_graph(engine, splits, partial(_read_links, engine), count, repeats)


def _read_links(engine: Engine, splits: list[TableSplit | DistributedTable]) -> RDD:
    return read_rows(engine, splits, engine.block_bytes).map(methodcaller("links"))
