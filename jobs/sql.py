"""Run a query in DuckDB's SQL on the tables of an index.

  pages(title, rank, ...)           every page, with any added columns
  links(source, target)             also weight, if the links have weights
  red_links(source, target)         the links to missing pages
  redirects(title, target, page)    page is where the redirect ends, or null
  categories(page, category)
  subcategories(category, parent)

Titles must be spelled exactly, as in 'Solar System'. A query can also read your own
files, as in `from 'list.csv'`.

examples:
  wikigraph sql index "describe pages"
  wikigraph sql index "select title, bytes from pages where bytes < 2000 order by rank desc"
  wikigraph sql index - -o answer.xlsx < query.sql
  wikigraph sql enwiki --with de=dewiki "select count(*) from pages join de.pages using (wikidata)"
"""

import argparse
import os
import re
import sys

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.fs import scratch_place
from wikigraph.io.text import encoding_of
from wikigraph.options import QueryOptions, declared
from wikigraph.write.destination import Destination
from wikigraph.write.output import local_files
from wikigraph.write.result import Form

# Whatever stands between two quotation marks may be the path of a file that the query reads.
_QUOTED = re.compile(r"""(?=['"]([^'"\0]+)['"])""")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("query", metavar="QUERY", help="one or more statements, or - to read them from standard input")
    answers.add_output(parser)
    others = declared(QueryOptions)["with_"]
    parser.add_argument(
        "--with",
        dest="others",
        type=arguments.setting,
        action="append",
        default=[],
        metavar=others.metavar,
        help=others.help,
    )
    arguments.add_options(parser, QueryOptions, "DuckDB", "memory", "workers", "scratch")


def run(args: argparse.Namespace, console: Console) -> None:
    wiki = wikigraph.Index(args.index)
    query = _query_of(args)
    others = dict(args.others)
    if len(others) < len(args.others):
        raise wikigraph.UsageError("--with gives one name to two indexes")
    # An output that cannot be written is better refused before a long query than after it.
    destination = Destination.on(local_files, args.output).formatted_for_answer(args.format)
    destination.refuse(local_files, [text for text in _QUOTED.findall(query) if os.path.isfile(text)])
    limit = answers.limit_of(args)
    rows = wiki.sql_lazily(
        query,
        limit=None if limit is None else limit + 1,  # One more row tells whether the limit left any out.
        as_text=destination.form is not Form.PARQUET,
        with_=others,
        memory=args.memory,
        workers=args.workers,
        scratch=args.scratch or scratch_place(args.output),
    )
    with rows:
        answers.show_pieces(rows.schema, rows, args, console)


def _query_of(args: argparse.Namespace) -> str:
    if args.query != "-":
        if os.path.isfile(args.query):
            raise wikigraph.UsageError(f"{args.query} is a file. To run the query in it, write: - < {args.query}")
        return str(args.query)
    saved = sys.stdin.buffer.read()
    try:
        return saved.decode(encoding_of(saved)).replace("\r\n", "\n")
    except UnicodeError as error:
        raise wikigraph.InputError(f"the query on standard input is not UTF-8: {error}") from error


if __name__ == "__main__":
    main()
