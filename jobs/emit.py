"""Replay ranks a batch at a time, into a directory or as a TCP server.

A directory gets a part for each batch, and then _SUCCESS. A server sends all
rows to the first client that takes them, and exits.

examples:
  wikigraph emit ranks/ live/ --rows 100 --interval 0.5
  wikigraph emit ranks/ tcp://localhost:9999
"""

import argparse

from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main
from wikigraph import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ranks", metavar="RANKS", help="a file or a directory of parts")
    parser.add_argument("output", metavar="DEST", help="a directory, or tcp://HOST:PORT to listen on")
    parser.add_argument(
        "--rows", type=arguments.positive_count, default=1000, metavar="N", help="a batch's rows (default: 1000)"
    )
    parser.add_argument("--interval", type=float, default=0.1, metavar="SECONDS", help="between batches (default: 0.1)")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.live.emitting import Replay

    if not 0 <= args.interval <= 1e6:
        raise UsageError(f"the interval must be from 0 to a million seconds, not {args.interval}")
    with engines.open_context(args) as context:
        rows = arguments.build(Replay, args).emit(args.output, context, console.progress)
    console.summary(f"sent {counted(rows, 'row')} to {args.output} in {console.lap()}")


if __name__ == "__main__":
    main()
