"""Puts the pages' titles beside the columns that an algorithm gave, as rows to write."""

from functools import partial

from minispark import Broadcast
from wikigraph.columns.blocks import Columns
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Floats
from wikigraph.write.result import Result


def rows_with_titles(engine: Engine, graph: Graph, columns: dict[str, Floats]) -> Result:
    """A row for each page, in the order of the ids: its title, and then its value in each column."""
    types = {"title": "string"} | dict.fromkeys(columns, "double")
    shared = engine.context.broadcast(list(columns.values()))
    return Result(types, graph.titles.map(partial(_partition_rows, graph.partitions, shared)))


def title_rows(graph: Graph) -> Result:
    """A row for each page, in the order of the ids, with its title alone."""
    return Result({"title": "string"}, graph.titles.values().map(_title_block))


def _title_block(titles: Strings) -> Columns:
    return Columns((titles.spans(),))


def _partition_rows(partitions: Partitions, columns: Broadcast[list[Floats]], keyed: tuple[int, Strings]) -> Columns:
    partition, titles = keyed
    pages = partitions.span(partition)
    values = [column[pages] for column in columns.value]
    return Columns((titles.spans(), *values))
