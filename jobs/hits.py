"""Score each page of a graph as a hub and as an authority (HITS).

The rows are `title<TAB>hub<TAB>authority`. Good hubs link to good authorities, and good
authorities are linked to by good hubs. Each of the two scores sums to 1.

examples:
  wikigraph hits graph.tsv
  wikigraph hits index --format csv -o hits.csv
"""

import argparse

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, place
from jobs.cli.running import main
from wikigraph.errors import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_graphs(parser)
    arguments.add_output(parser, "hits.tsv")
    arguments.add_options(parser, wikigraph.Hits, "scores", besides=arguments.GRAPH_OPTIONS)
    arguments.add_graph_options(parser)
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    text = arguments.build(wikigraph.TextOptions, args)
    scores = arguments.build(wikigraph.Hits, args, graph=args.graph, text=text)
    console.writing_to(args.output)
    with engines.open_context(args) as context:
        rows, rounds = scores.write(args.output, context, format=args.format, progress=console.progress)
    console.summary(
        f"{counted(rounds, 'round')}; wrote {counted(rows, 'row')} to {place(args.output)} in {console.lap()}"
    )


if __name__ == "__main__":
    main()
