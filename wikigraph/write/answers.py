"""Writes the answer to a question, whole or not at all. An answer is Arrow tables, and needs no engine."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import pyarrow as pa

from minispark.fs import Commit, PathLike, scratch_place
from wikigraph.errors import UsageError
from wikigraph.write import writers
from wikigraph.write.column_kinds import distinct_names
from wikigraph.write.destination import Destination
from wikigraph.write.output import local_files, open_file, staged_path, write_stream, writing
from wikigraph.write.result import Form
from wikigraph.write.sheet_limits import check_sheet_size

_ROWS_AT_A_TIME = 1 << 16


@dataclass
class AnswerRows:
    """Rows that come in pieces, which can be taken once.

    Attributes:
        known_rows: how many rows there are, if that is known before they are taken.
        rows: how many rows have been taken.
    """

    schema: pa.Schema
    pieces: Iterable[pa.Table | pa.RecordBatch]
    known_rows: int | None = None
    rows: int = 0

    @staticmethod
    def of(table: pa.Table) -> "AnswerRows":
        return AnswerRows(table.schema, [table], len(table))

    def tables(self) -> Iterator[pa.Table]:
        """The rows, in tables of a size that is fit to print."""
        for piece in self.pieces:
            whole = pa.Table.from_batches([piece]) if isinstance(piece, pa.RecordBatch) else piece
            for start in range(0, len(whole), _ROWS_AT_A_TIME):
                table = whole.slice(start, _ROWS_AT_A_TIME)
                self.rows += len(table)
                yield table

    def table(self) -> pa.Table:
        """All the rows, in memory."""
        return pa.Table.from_batches([batch for table in self.tables() for batch in table.to_batches()], self.schema)

    def first(self, limit: int | None) -> "AnswerRows":
        """The first so many rows. No piece is asked for once they have been taken."""
        return self if limit is None else AnswerRows(self.schema, self._first_tables(limit))

    def _first_tables(self, limit: int) -> Iterator[pa.Table]:
        tables = self.tables()
        rows_left = limit
        while rows_left and (table := next(tables, None)) is not None:
            kept = table.slice(0, min(rows_left, len(table)))
            rows_left -= len(kept)
            yield kept


def write_table(table: pa.Table | pa.RecordBatchReader, path: PathLike, *, format: str | None = None) -> int:
    """Write an Arrow table, such as any answer of an `Index`, as the commands do. Returns the count of its rows.

    The name's ending chooses the format: .tsv, .csv, .jsonl, .wiki, .xlsx or .parquet. The path "-" is standard output.
    `format` overrides the name, and is "tsv", "csv", "jsonl", "wikitext" or "xlsx". The batches of a reader are written
    as they come. The file appears whole or not at all.
    """
    if isinstance(table, pa.RecordBatchReader):
        return write_answer(AnswerRows(table.schema, table), path, format)
    if not isinstance(table, pa.Table):
        raise UsageError(f"write_table takes an Arrow table, not a {type(table).__name__}; pyarrow.table() makes one")
    return write_answer(AnswerRows.of(table), path, format)


def write_answer(
    answer: AnswerRows,
    path: PathLike,
    format: str | None,
    *,
    inputs: Sequence[str] = (),
    scratch: PathLike | None = None,
    pages: AnswerRows | None = None,
) -> int:
    """Write the rows under a header, and return their count. They must not replace any of the `inputs`.

    A workbook's scratch files go inside `scratch`, by default beside the output. Rows that are links come with the
    `pages` that they are among, and can then be written as GraphML.
    """
    if not answer.schema.names:
        raise UsageError("there are no columns to write")
    destination = Destination.on(local_files, path).formatted_for_answer(format, of_links=pages is not None)
    destination.refuse(local_files, [name for name in inputs if "://" not in name])
    with writing(destination.name), Commit() as commit:
        if destination.form is Form.PARQUET:
            _write_parquet(answer, destination, commit)
        elif destination.format == "xlsx":
            _write_workbook(answer, destination, commit, scratch or scratch_place(destination.name))
        elif destination.format == "graphml" and pages is not None:
            _write_graphml(pages, answer, destination, commit)
        else:
            _write_rows(answer, destination, commit)
    return answer.rows


def _write_text(rows: writers.PrintableRows[pa.Table], destination: Destination, commit: Commit) -> None:
    """Write to a stream, or stage a file or a directory of parts."""
    if destination.form is Form.STREAM:
        write_stream(rows.as_one_file(), destination, commit)
    else:
        writers.write_text(destination.files, rows, staged_path(destination, commit), destination.form)


def _write_rows(answer: AnswerRows, destination: Destination, commit: Commit) -> None:
    from wikigraph.write.documents import printer_for  # Arrow's functions take a while to import.

    assert destination.format  # Text under a header always has one.
    printer = printer_for(destination.format, answer.schema)
    _write_text(writers.PrintableRows(answer.tables(), printer.document), destination, commit)
    printer.finish()


def _write_graphml(pages: AnswerRows, links: AnswerRows, destination: Destination, commit: Commit) -> None:
    from wikigraph.write.printers.subgraph import SubgraphPrinter

    printer = SubgraphPrinter(pages.schema, pages.tables(), has_weights="weight" in links.schema.names)
    _write_text(writers.PrintableRows(links.tables(), printer.document), destination, commit)
    printer.finish()


def _write_workbook(answer: AnswerRows, destination: Destination, commit: Commit, scratch: PathLike) -> None:
    from wikigraph.write.documents import document

    check_sheet_size(answer.known_rows or 0)
    with open_file(destination, commit) as file:
        if file.isatty():
            raise UsageError("a spreadsheet cannot be shown on a terminal. Write it to a file, as in -o list.xlsx")
        with closing(document("xlsx", answer.schema, answer.tables(), scratch)) as pieces:
            file.writelines(pieces)


def _write_parquet(answer: AnswerRows, destination: Destination, commit: Commit) -> None:
    names = distinct_names(answer.schema.names)
    schema = _for_parquet(pa.Table.from_batches([], answer.schema), names).schema
    tables = (_for_parquet(table, names) for table in answer.tables())
    writers.write_parquet(destination.files, schema, tables, staged_path(destination, commit))


def _for_parquet(table: pa.Table, names: list[str]) -> pa.Table:
    """The table under these names. Parquet has no intervals and no unions, so a column that holds any becomes text."""
    columns = []
    for column in table.columns:
        if _lacks_a_parquet_type(column.type):
            from wikigraph.write.printers.texts import as_text

            column = pa.chunked_array(map(as_text, column.chunks), pa.large_string())
        columns.append(column)
    return pa.Table.from_arrays(columns, names)


def _lacks_a_parquet_type(kind: pa.DataType) -> bool:
    inner_kinds = (kind.field(number).type for number in range(kind.num_fields))
    return pa.types.is_interval(kind) or pa.types.is_union(kind) or any(map(_lacks_a_parquet_type, inner_kinds))
