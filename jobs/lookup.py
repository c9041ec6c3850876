"""Put each row's page and rank beside your own table.

FILE is CSV, TSV or Parquet with a header, or a .txt file with a key a line. A key is a title,
a URL, a page id or a Wikidata item. Redirects are followed. Every row comes out, in order, and
its column `matched` says how it found its page: title, redirect, id, item, loose, or none.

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
from wikigraph.options import LookupOptions, declared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("file", metavar="FILE", help="a table, a list of keys, or -")
    answers.add_output(parser)
    arguments.add_options(parser, LookupOptions, "the keys and the columns")


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.read.keyed_tables import file_names  # It loads Arrow, which --help does not need.

    options = {name: getattr(args, name) for name in declared(LookupOptions)}
    table = wikigraph.Index(args.index).lookup(args.file, **options)
    shown = range(len(table))[: answers.limit_of(args)]
    answers.show(table.slice(0, len(shown)), args, console, len(table), inputs=file_names(as_list(args.file)))


if __name__ == "__main__":
    main()
