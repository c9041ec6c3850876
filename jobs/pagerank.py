"""Rank the titles of a graph, a row `title<TAB>rank` for each.

Every page starts at 1. In each round it gives rank / neighbours to each of its
distinct neighbours, and its new rank is 0.15 + 0.85 x what it got.

examples:
  wikigraph pagerank graph.tsv
  wikigraph pagerank graph.tsv --limit 100 -o -
  wikigraph pagerank graph.tsv --dangling spread --normalize --tolerance 1e-9 -o ranks.parquet
"""

import argparse

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.list_view import ranking
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graph", nargs="+", metavar="GRAPH", help="rows of source and target: a file, a directory of parts, or -"
    )
    arguments.add_output(parser, "ranks/")
    parser.add_argument("--sort", choices=["title", "rank"], help="titles ascending; or ranks descending, then titles")
    parser.add_argument(
        "--limit", type=arguments.count, metavar="N", help="keep the first N rows; alone, the N highest"
    )
    add_rank_options(parser)
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def add_rank_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("ranks").add_argument
    add(
        "--iterations",
        type=arguments.count,
        metavar="N",
        help="rounds (default: 10); with --tolerance, the most (1000)",
    )
    add(
        "--damping", type=float, default=0.85, metavar="D", help="the part of a rank that follows links (default: 0.85)"
    )
    add("--tolerance", type=float, metavar="T", help="run until a round's L1 change, over the sum of ranks, is below T")
    add(
        "--dangling",
        choices=["drop", "spread"],
        default="drop",
        help="the rank of a page without links is lost (default), or shared evenly",
    )
    add(
        "--unlinked",
        choices=["keep", "drop"],
        default="keep",
        help="drop: a page that gets nothing has no rank, as in Spark's example",
    )
    add("--weighted", action="store_true", help="a repeated row counts each time")
    add("--normalize", action="store_true", help="scale the ranks to sum to 1")
    add("--every-round", action="store_true", help="publish the ranks after each round, for a watcher")
    add("--checkpoint", metavar="DIR", help="save each round there; the same command resumes from it")
    add(
        "--from",
        dest="from_titles",
        action="append",
        default=[],
        metavar="TITLE",
        help="personalise: only these pages start at 1 and get the 0.15 (repeatable)",
    )
    add("--dynamic", action="store_true", help="with --tolerance: update only the pages whose input has changed")
    add("--top", type=arguments.count, default=10, metavar="N", help="pages to show in the summary (default: 10)")


def run(args: argparse.Namespace, console: Console) -> None:
    ranks = arguments.build(wikigraph.PageRank, args)
    console.writing_to(args.output)
    with engines.open_context(args) as context:
        top = 0 if args.quiet else args.top
        summary = ranks.write(args.output, context, top=top, every_round=args.every_round, progress=console.progress)
        summarise(summary, args.dynamic, args.output, console)


def summarise(summary: "wikigraph.RankSummary", dynamic: bool, output: str, console: Console) -> None:
    last_change = "".join(f" (the last moved the ranks by {change:.2g})" for change in summary.changes[-1:])
    work = f"{counted(len(summary.changes), 'round')}{last_change}"
    if dynamic:
        work = f"{summary.visits / max(1, summary.links):.1f} passes' worth of links visited"
    console.summary(
        f"{counted(summary.pages, 'page')}, {counted(summary.links, 'link')}, {work}; "
        f"wrote {counted(summary.rows, 'row')} to {output} in {console.lap()}",
        *ranking(summary.top),
    )


if __name__ == "__main__":
    main()
