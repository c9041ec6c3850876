"""How an index keeps its map: as four added columns, and a legend beside the column `topic`."""

import pyarrow as pa

from wikigraph.errors import NoMapError
from wikigraph.shell import shell_command
from wikigraph.store.column_files import ColumnFile, FileRole
from wikigraph.store.store import Store
from wikigraph.store.tables import open_arrow

MAP_COLUMNS = "topic", "subtopic", "x", "y"
# Topics and subtopics are numbered from 1. This number lies beneath each null of their columns.
NO_TOPIC = 0

# The legend has a row for each topic in the order of their numbers, and then likewise one for each subtopic.
# `subtopic` is NO_TOPIC in a topic's own row. `rank` is the sum over its pages.
# `top_pages` has the rows of the highest pages.
# A label belongs at `x` and `y`, and most of the pages lie within `radius` of that place.
LEGEND_SCHEMA = pa.schema(
    [
        ("topic", pa.int64()),
        ("subtopic", pa.int64()),
        ("name", pa.large_string()),
        ("pages", pa.int64()),
        ("rank", pa.float64()),
        ("top_pages", pa.large_list(pa.int64())),
        ("x", pa.float64()),
        ("y", pa.float64()),
        ("radius", pa.float64()),
    ]
)


def has_map(store: Store) -> bool:
    return _legend_file(store) is not None


def map_command(store: Store) -> str:
    """The command line that gives the index a map."""
    return shell_command("map", store.name)


def read_legend(store: Store) -> pa.Table:
    """The legend, mapped and not copied. Raises NoMapError if the index lacks it or one of the columns."""
    file = _legend_file(store)
    if file is None:
        raise NoMapError(f"the index {store.name} has no map. `{map_command(store)}` makes one.")
    legend = open_arrow(file.content).read_all().replace_schema_metadata()
    if not legend.schema.equals(LEGEND_SCHEMA):
        raise ValueError("the legend of the map has other columns")
    legend.validate(full=True)
    return legend


def _legend_file(store: Store) -> ColumnFile | None:
    """One commit writes all four columns, so those that are there belong together."""
    topic, *others = map(store.column_files.find, MAP_COLUMNS)
    for file in (topic, *others):
        if file is None or file.role is not FileRole.COMPUTED or not file.fits(store.manifest):
            return None
    return topic and store.column_files.legend_of(topic)
