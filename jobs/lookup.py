"""Find the page that each row of your own table names, and add its rank to the row.

FILE is CSV, TSV or Parquet with a header, or a .txt file with one key a line. A key is a
title, a URL, a page id or a Wikidata item. Redirects are followed. Every row is written, in
order. The column `matched` says how its page was found: title, redirect, id, item, loose
or none.

examples:
  wikigraph lookup index titles.txt
  wikigraph lookup index mine.csv --column article -o ranked.csv
  wikigraph lookup index typed.txt --loose --columns rank,links_in,wikidata
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.io.paths import as_list
from wikigraph.options import KeyedTableOptions, LookupOptions, declared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("file", metavar="FILE", help="a table, a list of keys, or - for standard input")
    answers.add_output(parser)
    arguments.add_options(parser, LookupOptions, "looking up", besides=declared(KeyedTableOptions))
    arguments.add_options(parser, KeyedTableOptions, "reading your table")


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.read.keyed_tables import file_names  # It loads Arrow, which --help does not need.

    options = {name: getattr(args, name) for name in declared(LookupOptions)}
    table = wikigraph.Index(args.index).lookup(args.file, **options)
    shown = range(len(table))[: answers.limit_of(args)]
    answers.show(table.slice(0, len(shown)), args, console, len(table), inputs=file_names(as_list(args.file)))


if __name__ == "__main__":
    main()
