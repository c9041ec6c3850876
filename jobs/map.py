"""Group an index's pages into topics, and give each page a place on a map.

The command adds the columns topic, subtopic, x and y. Then `topics` lists the topics, and
`explore` shows the map. Building the index again removes the columns.

examples:
  wikigraph map index
  wikigraph map index --resolution 2 -o map.png
  wikigraph map index --keep -o map.svg
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.column_changes import describe_changes
from jobs.cli.console import Console, place
from jobs.cli.running import main
from minispark.fs import scratch_place
from wikigraph.options import MapOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="also draw the map as a .png or .svg poster")
    parser.add_argument(
        "--keep", action="store_true", help="with -o, draw the index's existing map instead of making another"
    )
    arguments.add_options(parser, MapOptions, "the topics")
    engines.add_sizes(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.write.poster import poster_format

    options = arguments.build(MapOptions, args)
    if args.output is not None:
        poster_format(args.output)  # A wrong name is refused before the work.
    if args.keep and (args.output is None or options != MapOptions()):
        raise wikigraph.UsageError(
            "--keep only draws the map that the index has, so it needs -o and takes no --resolution"
        )
    wiki = wikigraph.Index(args.index)
    if not args.keep:
        args.scratch = args.scratch or scratch_place(args.index)
        with engines.minispark_context(args) as context:
            changes = wiki.map(resolution=options.resolution, context=context, progress=console.progress)
        console.summary(*describe_changes(changes), f"mapped in {console.lap()}")
    if args.output is not None:
        wiki.draw_map(args.output)
        console.summary(f"wrote {place(args.output)} in {console.lap()}")


if __name__ == "__main__":
    main()
