"""Compute the PageRank of a graph, and write one row `title<TAB>rank` for each page.

Every page starts with rank 1. In each round, a page divides its rank evenly among the
distinct pages that it links to. Its new rank is 0.15 + 0.85 x what it received.

examples:
  wikigraph pagerank graph.tsv
  wikigraph pagerank graph.tsv --limit 100 -o -
  wikigraph pagerank graph.tsv --dangling spread --normalize --tolerance 1e-9 -o ranks.parquet
"""

import argparse

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, place
from jobs.cli.list_view import ranking
from jobs.cli.running import main
from wikigraph.errors import counted
from wikigraph.options import PublishOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_graphs(parser)
    arguments.add_output(parser, "ranks/")
    arguments.add_graph_options(parser)
    arguments.add_options(parser, wikigraph.PageRank, "ranking", besides=arguments.GRAPH_OPTIONS)
    arguments.add_options(parser, PublishOptions, "following a run")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    text = arguments.build(wikigraph.TextOptions, args)
    ranks = arguments.build(wikigraph.PageRank, args, graph=args.graph, text=text)
    console.writing_to(args.output)
    with engines.open_context(args) as context:
        top = _pages_to_show(args)
        summary = ranks.write(
            args.output, context, format=args.format, top=top, every_round=args.every_round, progress=console.progress
        )
        summarise(summary, args.output, console, dynamic=args.dynamic)


def _pages_to_show(args: argparse.Namespace) -> int:
    """The summary shows no more pages than are written."""
    if args.quiet:
        return 0
    if args.limit is None:
        return args.top
    return min(args.top, args.limit)


def summarise(summary: "wikigraph.RankSummary", output: str, console: Console, *, dynamic: bool) -> None:
    work = _describe_work(summary, dynamic=dynamic)
    console.summary(
        f"{counted(summary.pages, 'page')}, {counted(summary.links, 'link')}, {work}; "
        f"wrote {counted(summary.rows, 'row')} to {place(output)} in {console.lap()}",
        *ranking(summary.top),
    )


def _describe_work(summary: "wikigraph.RankSummary", *, dynamic: bool) -> str:
    if dynamic:
        return f"{summary.visits / max(1, summary.links):.1f} passes' worth of links visited"
    rounds = counted(len(summary.changes), "round")
    if not summary.changes:
        return rounds
    return f"{rounds} (the last moved the ranks by {summary.changes[-1]:.2g})"


if __name__ == "__main__":
    main()
