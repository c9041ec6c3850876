"""The steps of the `components` job around the algorithm: loading the graph, and writing the rows."""

from minispark.fs import PathLike
from wikigraph.api.checkpoint_file import RunKind, load_with_checkpoint
from wikigraph.compute.components import components
from wikigraph.native.arrays import Ints
from wikigraph.options import WeightOptions
from wikigraph.read.tables.inputs import Table
from wikigraph.write.destination import Destination
from wikigraph.write.output import write
from wikigraph.write.result import Result


def component_rows(table: Table, checkpoint_directory: PathLike | None = None) -> tuple[Result, Ints]:
    """The rows `title, component` of the graph in a table, and the components' sizes."""
    graph, checkpoint = load_with_checkpoint(table, WeightOptions(), checkpoint_directory, RunKind.VERTEX_PROGRAM)
    found = components(table.engine, graph, checkpoint)
    return Result({"title": "string", "component": "string"}, found.rows), found.sizes


def write_components(table: Table, output: PathLike, format: str | None, checkpoint_directory: PathLike | None) -> Ints:
    """Write the rows, whole or not at all. Returns the components' sizes."""
    destination = Destination.at(table.engine, output).formatted(format, course_step=False)
    destination.refuse_inputs(table.engine, table.names)
    result, sizes = component_rows(table, checkpoint_directory)
    write(table.engine, result, destination)
    return sizes
