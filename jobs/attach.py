"""Add columns to an index, from your own table or from Wikimedia's page views.

A table is CSV, TSV or Parquet, with a header. One column names the pages, by title, URL,
page id or Wikidata item. Redirects are followed, and rows that name no page are counted.
The other columns then work like the index's own, and are kept when it is built again.

Files of page views add the column `views`. It sums a page's views and its redirects' views
over all files and devices. The engine's flags apply only to page views.

examples:
  wikigraph attach index quality.csv
  wikigraph attach index views.tsv --column article --sum
  wikigraph attach index pageviews-202611-user.bz2 --rename views=november
  wikigraph attach index --remove quality
"""

import argparse
from contextlib import nullcontext

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.column_changes import describe_changes
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.options import AttachOptions, ColumnOptions, KeyedTableOptions, declared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a table or a file of page views, a directory of them, or - for standard input",
    )
    arguments.add_options(parser, ColumnOptions, "the columns")
    arguments.add_options(parser, KeyedTableOptions, "reading your table")
    engines.add_minispark(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    options = {name: getattr(args, name) for name in declared(AttachOptions)}
    wiki = wikigraph.Index(args.index)
    args.output = args.index  # Scratch files go beside a job's output.
    # Without a context, page views get the default one, and a table is spared the time of starting it.
    has_engine_flags = args.workers or args.memory or args.scratch or args.metrics
    with engines.minispark_context(args) if has_engine_flags else nullcontext() as context:
        changes = wiki.attach(args.files, context=context, progress=console.progress, **options)
    console.summary(*describe_changes(changes))


if __name__ == "__main__":
    main()
