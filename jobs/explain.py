"""Show a page's rank, its place, its link counts, and who gives it how much.

Case and underscores in the title are forgiven.

examples:
  wikigraph explain out/graph.tsv out/ranks/ Moon
"""

import argparse
import math

from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main
from wikigraph.options import RankOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="a file or a directory of parts")
    parser.add_argument("ranks", metavar="RANKS", help="what pagerank wrote for it")
    parser.add_argument("title", metavar="TITLE")
    arguments.add_options(parser, RankOptions, "how the ranks were made", "damping", "weighted")
    parser.add_argument("--top", type=arguments.count, default=10, metavar="N", help="givers to show (default: 10)")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.explore.explain import explain
    from wikigraph.explore.ranked_graph import read_ranked

    with engines.open_engine(args, console) as engine:
        graph, ranks = (engines.find_table(engine, args, kind) for kind in ("graph", "ranks"))
        page = explain(read_ranked(graph, ranks, weighted=args.weighted), args.title, args.damping, args.top)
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
