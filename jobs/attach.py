"""Add the columns of your own table to an index, or Wikimedia's page views.

FILE is CSV, TSV or Parquet, with a header. One of its columns has the keys: titles, URLs,
page ids or Wikidata items. Redirects are followed, and rows that name no page are counted.
The other columns then behave like the index's own, and outlast a new build.

Files of page views give the column `views`: the wiki's rows, summed over files and devices,
with the views of redirects added to their pages. The engine's flags are for those files.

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
    parser.add_argument("files", nargs="*", metavar="FILE", help="a table or page views, a directory of those, or -")
    arguments.add_options(parser, ColumnOptions, "the columns")
    arguments.add_options(parser, KeyedTableOptions, "reading the table")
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
