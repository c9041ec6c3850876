"""List the links of an index, or only the links among some of its pages.

A link is listed if both of its pages pass all filters. The columns are `source`, `target`
and, if the index has weights, `weight`. The links of the highest-ranked pages come first.
GraphML, for programs such as Gephi, also has every page that passes, with its columns.

examples:
  wikigraph links index -o links.parquet
  wikigraph links index --category Planets --depth 2 -o planets.graphml
  wikigraph links index --where 'place<=1000' -o top.csv
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.console import Console, place
from jobs.cli.running import main
from wikigraph.errors import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    answers.add_output(parser, of_links=True)
    arguments.add_filters(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    filters = answers.filters_of(args)
    subgraph = wikigraph.Index(args.index).subgraph(**filters)
    if answers.is_for_eyes(args):
        answers.show(subgraph.links(answers.limit_of(args)), args, console, total=subgraph.count_links())
        return
    console.writing_to(args.output)
    inputs = answers.listed_files(args)
    links = subgraph.write(args.output, format=args.format, limit=args.limit, inputs=inputs, progress=console.progress)
    if args.output != "-":
        console.summary(
            f"wrote {counted(links, 'link')} among {counted(len(subgraph), 'page')} to {place(args.output)}"
        )


if __name__ == "__main__":
    main()
