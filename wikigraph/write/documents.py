"""The bytes of one file of an answer, in any format that can be streamed."""

from collections.abc import Generator, Iterable

import pyarrow as pa

from minispark.fs import PathLike
from wikigraph.write.column_kinds import Holds, what_it_holds
from wikigraph.write.printers.rows import PRINTERS, CsvPrinter, Printer
from wikigraph.write.printers.wikitext import WikitextPrinter


def document(
    format: str, schema: pa.Schema, tables: Iterable[pa.Table], scratch: PathLike | None = None
) -> Generator[bytes, None, None]:
    """The file in pieces, some of which may be empty. The `format` is tsv, csv, jsonl, wikitext or xlsx.

    A workbook is made in a scratch directory inside `scratch`, by default in the user's cache. Closing the generator
    removes that directory. Values that the format has changed are logged as warnings at the end.
    """
    if format == "xlsx":
        from wikigraph.write.workbook import workbook  # XlsxWriter takes a while to import.

        yield from workbook(schema, tables, scratch)
        return
    printer = printer_for(format, schema)
    yield from map(bytes, printer.document(tables))
    printer.finish()


def printer_for(format: str, schema: pa.Schema) -> Printer:
    if format == "wikitext":
        return WikitextPrinter(schema)
    if format == "csv":
        return CsvPrinter(schema.names, [field.name for field in schema if what_it_holds(field) is Holds.TEXT])
    return PRINTERS[format](schema.names)
