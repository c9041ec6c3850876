"""Reads a table that is in Parquet or in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from wikigraph.errors import InputError
from wikigraph.options import TextOptions
from wikigraph.read.source import Source
from wikigraph.read.tables.arrow_rows import ROW_BYTES, ArrowRows, decoded, reading_arrow, rows_in
from wikigraph.read.tables.attributes import Attributes
from wikigraph.read.tables.column_names import known_columns, pick_attributes, pick_columns, placed_attributes
from wikigraph.read.tables.numbers import POINT, DecimalMark, parse_numbers
from wikigraph.read.tables.places import ROWS_SEEN, refuse_places

_IN_MEMORY = "the table"


@dataclass(frozen=True)
class ParquetSplit:
    """One row group of a file. `columns` are those of `choose_columns`, which may name a column twice."""

    source: Source
    columns: list[str]
    row_group: int
    rows_before: int
    size: int
    attributes: Attributes

    def read(self, block_bytes: int) -> Iterator[ArrowRows]:
        with reading_arrow(self.source.name), pq.ParquetFile(self.source.path) as file:
            distinct = list(dict.fromkeys(self.columns))
            batches = file.iter_batches(rows_in(block_bytes), [self.row_group], distinct, use_threads=False)
            arranged = (batch.select(self.columns) for batch in batches)
            yield from as_rows(self.source.name, arranged, self.attributes, self.rows_before)


@dataclass(frozen=True)
class BatchSplit:
    """Some rows of a table in memory."""

    batch: pa.RecordBatch
    rows_before: int
    size: int
    attributes: Attributes

    def read(self, block_bytes: int) -> Iterator[ArrowRows]:
        yield ArrowRows(_IN_MEMORY, self.batch, self.rows_before, self.attributes)


def plan_parquet_splits(source: Source, kind: str, options: TextOptions) -> list[ParquetSplit]:
    if source.pipe or source.compression:
        raise InputError(f"{source.name} is Parquet, which is read only from a plain file. Save or unpack it first.")
    with reading_arrow(source.name), pq.ParquetFile(source.path) as file:
        columns = choose_columns(source.name, file.schema_arrow.names, kind, options)
        if kind == "ranks":
            top = next(file.iter_batches(ROWS_SEEN, columns=[columns[1]]), None)
            if top:
                _refuse_places(source.name, top, options)
        group_rows = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
    splits = []
    rows_before = 0
    for group, rows in enumerate(group_rows):
        splits.append(ParquetSplit(source, columns, group, rows_before, rows * ROW_BYTES, attributes_of(options)))
        rows_before += rows
    return splits


def plan_table_splits(given: object, kind: str, options: TextOptions, block_bytes: int) -> list[BatchSplit]:
    """The splits of an Arrow table, or of anything that can become one."""
    table = pa.table(given)
    chosen = table.select(choose_columns(_IN_MEMORY, table.column_names, kind, options))
    if kind == "ranks" and len(chosen):
        (top,) = chosen.select([1]).slice(0, ROWS_SEEN).combine_chunks().to_batches()
        _refuse_places(_IN_MEMORY, top, options)
    splits = []
    rows_before = 0
    for batch in chosen.to_batches(rows_in(block_bytes)):
        copy = pa.concat_batches([decoded(batch)])  # A slice would take its whole table along to a worker.
        splits.append(BatchSplit(copy, rows_before, len(batch) * ROW_BYTES, attributes_of(options)))
        rows_before += len(batch)
    return splits


def choose_columns(name: str, names: list[str], kind: str, options: TextOptions) -> list[str]:
    """The names of the columns to read: the two of the links or ranks, and then those of any attributes."""
    names = [each for each in names if not each.startswith("__index_level_")]  # pandas saves its index so.
    attributes = pick_attributes(name, names, options).columns
    has_spare_columns = len(names) > 2 + len(set(attributes))
    is_unclear = has_spare_columns and not options.columns and not known_columns(names, kind, options)
    if len(names) < 2 or is_unclear:
        wanted = "source and target" if kind == "graph" else "title and rank"
        raise InputError(f"{name} has the columns {', '.join(names)}. It needs two, two named {wanted}, or `columns=`.")
    places = [*pick_columns(name, names, kind, options), *attributes]
    return [names[place] for place in places]


def _refuse_places(name: str, top: pa.RecordBatch, options: TextOptions) -> None:
    """`top` has the first rows of the column of ranks."""
    column = decoded(top).column(0).drop_null()
    with reading_arrow(name):
        values = parse_numbers(column.cast(pa.large_string()), DecimalMark(POINT)).values
    refuse_places(name, top.schema.names[0], values, options, have_decimals=pa.types.is_floating(column.type))


def attributes_of(options: TextOptions) -> Attributes:
    """Where the attributes are in a batch that has the columns of `choose_columns`: from the third on."""
    return placed_attributes(range(2, 2 + len(options.attribute_columns())), options)


def as_rows(
    name: str, batches: Iterable[pa.RecordBatch], attributes: Attributes, rows_before: int = 0
) -> Iterator[ArrowRows]:
    for batch in batches:
        yield ArrowRows(name, batch, rows_before, attributes)
        rows_before += len(batch)
