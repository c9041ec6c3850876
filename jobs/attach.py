"""Add the columns of your own table to an index.

FILE is CSV, TSV or Parquet, with a header. One of its columns has the keys: titles, URLs,
page ids or Wikidata items. Redirects are followed, and rows that name no page are counted.
The other columns then behave like the index's own, and outlast a new build.

examples:
  wikigraph attach index quality.csv
  wikigraph attach index views.tsv --column article --sum
  wikigraph attach index --remove quality
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.column_changes import describe_changes
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.options import AttachOptions, ColumnOptions, KeyedTableOptions, declared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("files", nargs="*", metavar="FILE", help="a table, a directory of its parts, or -")
    arguments.add_options(parser, ColumnOptions, "the columns")
    arguments.add_options(parser, KeyedTableOptions, "reading the table")


def run(args: argparse.Namespace, console: Console) -> None:
    options = {name: getattr(args, name) for name in declared(AttachOptions)}
    changes = wikigraph.Index(args.index).attach(args.files, **options)
    console.summary(*describe_changes(changes))


if __name__ == "__main__":
    main()
