"""Write each page's weakly connected component, named by its smallest title.

examples:
  wikigraph components out/graph.tsv
"""

import argparse

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="a file or a directory of parts")
    arguments.add_output(parser, "components.tsv")
    parser.add_argument("--checkpoint", metavar="DIR", help="save each step there; the same command resumes from it")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.compute.components import components
    from wikigraph.graph.graph import open_graph
    from wikigraph.io.destination import Destination

    text = arguments.build(wikigraph.TextOptions, args)
    console.writing_to(args.output)
    with engines.open_engine(args, console) as engine:
        destination = Destination.at(args.output)
        destination.refuse_inputs([args.graph])
        result, sizes = components(engine, open_graph(engine, args.graph, text), args.checkpoint)
        engine.write(result, destination)
    console.summary(
        f"{counted(len(sizes), 'component')}, the largest of {counted(int(sizes.max(initial=0)), 'page')}; "
        f"wrote {counted(result.rows, 'row')} to {args.output} in {console.lap()}"
    )


if __name__ == "__main__":
    main()
