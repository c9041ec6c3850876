"""Show a page's rank, place and link counts, and which pages give it its rank.

With --output or --format, the pages that give it rank are written as rows. With GRAPH and
RANKS, give the same --damping, --count-repeats and flags for reading a graph as `pagerank` had.

examples:
  wikigraph explain index Moon
  wikigraph explain out/graph.tsv out/ranks/ Moon
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console
from jobs.cli.indexes import open_index
from jobs.cli.running import main
from wikigraph.options import RankOptions

# The options of PageRank that say how the graph was read.
_OF_THE_GRAPH = "count_repeats", "weights", "where", "undirected", "reverse"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_ranked_graph(parser)
    parser.add_argument("title", metavar="TITLE", help="the page to explain")
    arguments.add_options(parser, RankOptions, "how RANKS were made", "damping", "count_repeats")
    arguments.add_graph_options(parser)
    parser.add_argument(
        "--top",
        type=arguments.count,
        default=10,
        metavar="N",
        help="how many of the pages that give it rank to show (default: 10)",
    )
    answers.add_output(parser, None)
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    made_with = {name: getattr(args, name) for name in _OF_THE_GRAPH}
    with open_index(args, console, RankOptions(**made_with)) as (wiki, _):
        # An index that was built knows its damping. For a graph with a file of ranks, the flag says what it was.
        damping = wiki.manifest["rules"].get("damping", args.damping)
        has_flags = any(made_with.values()) or args.damping not in (damping, RankOptions.damping)
        if has_flags and args.ranks is None:
            raise wikigraph.UsageError("an index knows how its ranks were made; leave out the flags that say so")
        explanation = wiki.explain(args.title, args.top, damping=damping)
    console.end_progress()
    if answers.is_plain(args):
        console.print(str(explanation))
    else:
        from wikigraph.query.answer_tables import givers_table

        answers.show(givers_table(explanation), args, console)


if __name__ == "__main__":
    main()
