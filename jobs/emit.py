"""Replay ranks in batches for `watch`, into a directory or as a TCP server.

A directory gets one part file for each batch, and then the file `_SUCCESS`. A server sends
all rows to the first client that takes them, and exits.

examples:
  wikigraph emit ranks/ live/ --rows 100 --interval 0.5
  wikigraph emit ranks/ tcp://localhost:9999
"""

import argparse

from jobs.cli import arguments, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.errors import counted
from wikigraph.options import ReplayOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ranks", metavar="RANKS", help="the ranks: a file, a directory of part files, or an index")
    parser.add_argument("output", metavar="DEST", help="a directory, or tcp://HOST:PORT to listen on")
    arguments.add_options(parser, ReplayOptions, "batches")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.live.emitting import emit

    options = arguments.build(ReplayOptions, args)
    with engines.open_engine(args, console, mostly_waits=True) as engine:
        rows = emit(engines.find_table(engine, args, "ranks"), args.output, options)
    console.summary(f"sent {counted(rows, 'row')} to {args.output} in {console.lap()}")


if __name__ == "__main__":
    main()
