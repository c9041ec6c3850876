"""Answer a query in DuckDB's SQL over the tables of an index.

examples:
  wikigraph sql index "select title, bytes from pages where bytes < 2000 order by rank desc"
"""

import argparse

import wikigraph
from jobs.cli import answers
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("query", metavar="QUERY", help="the query")
    answers.add_output(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    table = wikigraph.Index(args.index).sql(args.query)
    answers.show(table[: answers.limit_of(args)], args, console, len(table))


if __name__ == "__main__":
    main()
