"""Show who rose, fell, came and went between two rankings, the largest change first.

Pages are matched by id within one wiki, by Wikidata item across wikis, and else by title.

examples:
  wikigraph compare index-2025 index-2026
  wikigraph compare old/ranks/ out/ranks/ --only rose --limit 50
"""

import argparse
import math
from dataclasses import replace
from typing import TYPE_CHECKING

from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main
from wikigraph.errors import UsageError
from wikigraph.store.layout import is_local_index

if TYPE_CHECKING:
    from wikigraph.query.compare import Ranked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("old", "new"):
        parser.add_argument(name, metavar=name.upper(), help="an index, or what pagerank wrote")
    answers.add_output(parser)
    parser.add_argument("--only", choices=("rose", "fell", "came", "went"), help="only the pages that did this")
    parser.add_argument("--old-titles", action="store_true", help="add the column old_title, for renamed pages")
    for name in ("old", "new"):
        parser.add_argument(f"--{name}-columns", metavar="A,B", help=f"as --columns, for {name.upper()} alone")
    arguments.add_text_options(parser)
    engines.add_minispark(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.query.compare import Comparison

    both = Comparison(_ranked(args, "old", console), _ranked(args, "new", console))
    answers.show(both.table(answers.limit_of(args), args.only, old_titles=args.old_titles), args, console)
    if not args.quiet:
        tau = "not defined" if math.isnan(tau := both.kendalls_tau()) else f"{tau:.3f}"
        console.summary(
            f"{counted(both.shared, 'page')} in both, matched by {both.matched_by}; "
            f"{both.came:,} came, {both.went:,} went",
            f"{both.top_overlap} of the top {both.top} are the same; Kendall's tau is {tau}",
        )


def _ranked(args: argparse.Namespace, name: str, console: Console) -> "Ranked":
    from wikigraph.query.compare import Ranked
    from wikigraph.store.store import Store

    own_columns = getattr(args, f"{name}_columns")
    if is_local_index(path := getattr(args, name)):
        if own_columns:
            raise UsageError(f"--{name}-columns is for a file of ranks, and {path} is an index")
        with (store := Store(path)).reading():
            return Ranked.of(store)
    from wikigraph import RankList, TextOptions

    text = arguments.build(TextOptions, args)
    if own_columns:
        text = replace(text, columns=own_columns)
    with engines.minispark_context(args) as context:
        table = RankList(path, threshold=-math.inf, text=text).to_table(context)
    return Ranked(table.set_column(0, "title", table["title"].cast("large_string")))


if __name__ == "__main__":
    main()
