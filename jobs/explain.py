"""Show a page's rank, its place, its link counts, and who gives it how much.

With --output or --format, it writes those who give as rows.

examples:
  wikigraph explain index Moon
  wikigraph explain out/graph.tsv out/ranks/ Moon
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.options import RankOptions

_OF_THE_GRAPH = "count_repeats", "weights", "where", "undirected", "reverse"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_ranked_graph(parser)
    parser.add_argument("title", metavar="TITLE")
    arguments.add_options(parser, RankOptions, "how RANKS were made", "damping", *_OF_THE_GRAPH)
    parser.add_argument("--top", type=arguments.count, default=10, metavar="N", help="givers to show (default: 10)")
    answers.add_output(parser, None)
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    import numpy as np

    from wikigraph.columns.arrow import number_array, table_of, text_array
    from wikigraph.query.explain import explain

    made_with = {name: getattr(args, name) for name in _OF_THE_GRAPH}
    with engines.open_store(args, console, RankOptions(**made_with)) as (store, _):
        damping = store.manifest["rules"].get("damping", args.damping)
        if args.ranks is None and (any(made_with.values()) or args.damping not in (damping, RankOptions.damping)):
            raise wikigraph.UsageError("an index knows how its ranks were made; leave out the flags that say so")
        page = explain(store, store.find(args.title), damping, args.top)
    console.end_progress()
    if answers.is_plain(args):
        console.print(str(page))
        return
    kinds = {"amount": np.float64, "rank": np.float64, "links": np.int64}
    numbers = {
        name: number_array(np.array([getattr(each, name) for each in page.contributions], kind))
        for name, kind in kinds.items()
    }
    answers.show(table_of(title=text_array([each.title for each in page.contributions]), **numbers), args, console)


if __name__ == "__main__":
    main()
