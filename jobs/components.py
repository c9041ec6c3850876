"""Find the weakly connected components of a graph.

A page's component is all the pages that links in either direction join it to. The rows are
`title<TAB>component`, and a component is named by its smallest title.

examples:
  wikigraph components out/graph.tsv
"""

import argparse

from jobs.cli import arguments, engines
from jobs.cli.console import Console, place
from jobs.cli.running import main
from wikigraph.errors import counted
from wikigraph.options import RankOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graph", metavar="GRAPH", help="rows of source and target: a file, a directory of part files, or an index"
    )
    arguments.add_output(parser, "components.tsv")
    arguments.add_options(parser, RankOptions, "resuming", "checkpoint")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.api.components import write_components

    console.writing_to(args.output)
    with engines.open_engine(args, console) as engine:
        table = engines.find_table(engine, args, "graph")
        sizes = write_components(table, args.output, args.format, args.checkpoint)
    largest = int(sizes.max(initial=0))
    rows = int(sizes.sum())
    console.summary(
        f"{counted(len(sizes), 'component')}, the largest of {counted(largest, 'page')}; "
        f"wrote {counted(rows, 'row')} to {place(args.output)} in {console.lap()}"
    )


if __name__ == "__main__":
    main()
