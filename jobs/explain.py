"""Show a page's rank, its place, its link counts, and who gives it how much.

Case and underscores in the title are forgiven.

examples:
  wikigraph explain out/graph.tsv out/ranks/ Moon
"""

import argparse
import math

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="a file or a directory of parts")
    parser.add_argument("ranks", metavar="RANKS", help="what pagerank wrote for it")
    parser.add_argument("title", metavar="TITLE")
    parser.add_argument("--damping", type=float, default=0.85, metavar="D", help="that of the ranks (default: 0.85)")
    parser.add_argument("--weighted", action="store_true", help="if the ranks were made with that flag")
    parser.add_argument("--top", type=arguments.count, default=10, metavar="N", help="givers to show (default: 10)")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.explore.explain import explain
    from wikigraph.explore.ranked_graph import open_ranked

    text = arguments.build(wikigraph.TextOptions, args)
    with engines.open_engine(args, console) as engine:
        page = explain(
            open_ranked(engine, args.graph, args.ranks, text, args.weighted), args.title, args.damping, args.top
        )
    standing = (
        "no rank" if math.isnan(page.rank) else f"rank {page.rank:.6g}, place {page.place:,} of {page.ranked_pages:,}"
    )
    lines = [page.title, standing, f"{counted(page.links_in, 'link')} in, {page.links_out:,} out"]
    if page.contributions:
        lines += [
            f"gets {page.received:.6g} along links:",
            f"{'amount':>12} {'share':>6} {'its rank':>12} {'its links':>9}  from",
        ]
        for each in page.contributions:
            share = each.amount / (page.received or 1)
            lines.append(f"{each.amount:12.6g} {share:6.1%} {each.rank:12.6g} {each.links:9,}  {each.title}")
    console.end_progress()
    console.print("\n".join(lines))


if __name__ == "__main__":
    main()
