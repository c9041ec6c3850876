"""Show which pages rose, fell, came and went between two rankings.

The largest change comes first. Pages are matched by page id within one wiki, by Wikidata
item across wikis, and otherwise by title.

examples:
  wikigraph compare index-2025 index-2026
  wikigraph compare old/ranks/ out/ranks/ --only rose --limit 50
"""

import argparse
import math
from dataclasses import replace
from typing import TYPE_CHECKING

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.errors import counted

if TYPE_CHECKING:
    from wikigraph.query.compare import Comparison, Ranked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("old", "new"):
        parser.add_argument(name, metavar=name.upper(), help=f"the {name} ranking: an index, or what `pagerank` wrote")
    answers.add_output(parser)
    parser.add_argument("--only", choices=("rose", "fell", "came", "went"), help="list only this kind of change")
    parser.add_argument(
        "--old-titles", action="store_true", help="add the column `old_title`, which shows renamed pages"
    )
    for name in ("old", "new"):
        parser.add_argument(f"--{name}-columns", metavar="A,B", help=f"like --columns, but only for {name.upper()}")
    arguments.add_text_options(parser)
    engines.add_minispark(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.query.compare import compare

    old = _read_ranking(args.old, args, "--old-columns", args.old_columns)
    new = _read_ranking(args.new, args, "--new-columns", args.new_columns)
    comparison = compare(old, new)
    table = comparison.table(answers.limit_of(args), args.only, old_titles=args.old_titles)
    answers.show(table, args, console, inputs=[args.old, args.new])
    if not args.quiet:  # Kendall's tau takes a while.
        console.summary(*_summary(comparison))


def _read_ranking(path: str, args: argparse.Namespace, columns_flag: str, columns: str | None) -> "Ranked":
    """An index or a file of ranks. `columns` is the value of the flag that names this one file's columns."""
    from wikigraph.query.compare import Ranked

    if wikigraph.Index.exists(path):
        if columns:
            raise wikigraph.UsageError(f"{columns_flag} is for a file of ranks, and {path} is an index")
        return wikigraph.Index(path).ranking()
    text = arguments.build(wikigraph.TextOptions, args)
    if columns:
        text = replace(text, columns=columns)
    with engines.minispark_context(args) as context:
        table = wikigraph.RankList(path, threshold=-math.inf, text=text).to_table(context)
    return Ranked(table.set_column(0, "title", table["title"].cast("large_string")))


def _summary(comparison: "Comparison") -> list[str]:
    tau = comparison.kendalls_tau()
    tau_text = "not defined" if math.isnan(tau) else f"{tau:.3f}"
    return [
        f"{counted(comparison.shared, 'page')} in both, matched by {comparison.matched_by}; "
        f"{comparison.came:,} came, {comparison.went:,} went",
        f"{comparison.top_overlap} of the top {comparison.top} are the same; Kendall's tau is {tau_text}",
    ]


if __name__ == "__main__":
    main()
