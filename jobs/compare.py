"""Show who rose, fell, came and went between two rankings, the largest change first.

Pages are matched by id within one wiki, by Wikidata item across wikis, and else by title.

examples:
  wikigraph compare index-2025 index-2026
  wikigraph compare old/ranks/ out/ranks/ --only rose --limit 50
"""

import argparse
import math
from typing import TYPE_CHECKING

from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main
from wikigraph.store.layout import is_local_index

if TYPE_CHECKING:
    from wikigraph.explore.compare import Ranked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("old", "new"):
        parser.add_argument(name, metavar=name.upper(), help="an index, or what pagerank wrote")
    answers.add_output(parser)
    parser.add_argument("--only", choices=("rose", "fell", "came", "went"), help="only the pages that did this")
    arguments.add_text_options(parser)
    engines.add_minispark(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.explore.compare import Comparison

    both = Comparison(_ranked(args, "old", console), _ranked(args, "new", console))
    answers.show(both.table(answers.limit_of(args), args.only), args, console)
    if not args.quiet:
        tau = "not defined" if math.isnan(tau := both.kendalls_tau()) else f"{tau:.3f}"
        console.summary(
            f"{counted(both.shared, 'page')} in both, matched by {both.matched_by}; "
            f"{both.came:,} came, {both.went:,} went",
            f"{both.top_overlap} of the top {both.top} are the same; Kendall's tau is {tau}",
        )


def _ranked(args: argparse.Namespace, name: str, console: Console) -> "Ranked":
    from wikigraph.explore.compare import Ranked
    from wikigraph.store.store import Store

    if is_local_index(path := getattr(args, name)):
        with (store := Store(path)).reading():
            return Ranked.of(store)
    from wikigraph import RankList, TextOptions

    with engines.minispark_context(args) as context:
        table = RankList(path, threshold=-math.inf, text=arguments.build(TextOptions, args)).to_table(context)
    return Ranked(table.set_column(0, "title", table["title"].cast("large_string")))


if __name__ == "__main__":
    main()
