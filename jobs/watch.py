"""Follow changing ranks, and keep a list of the pages above a threshold.

The list has the highest rank first, and a rename replaces it in one step. However the
files in SOURCE change, the list ends up as a fresh run with --once would write it.

examples:
  wikigraph watch ranks/
  wikigraph watch ranks/ --once --threshold 10 -o -
  wikigraph watch tcp://localhost:9999 --until-done
"""

import argparse
from typing import TYPE_CHECKING

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, place
from jobs.cli.list_view import ListView
from jobs.cli.running import main
from wikigraph.errors import counted

if TYPE_CHECKING:
    from minispark import SparkContext
    from wikigraph.engine.protocols import StreamingEngine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ranks", metavar="SOURCE", help="a directory of ranks, which need not exist yet, or tcp://HOST:PORT"
    )
    parser.add_argument(
        "-o",
        "--output",
        default="important.tsv",
        metavar="FILE",
        help="the file that holds the list (default: %(default)s)",
    )
    group = arguments.add_options(parser, wikigraph.RankList, "the list")
    arguments.add_format(group)
    parser.add_argument("--once", action="store_true", help="read the ranks once and exit. SOURCE may then be a file")
    parser.add_argument(
        "--until-done",
        action="store_true",
        help="exit when SOURCE has a file `_SUCCESS` and everything is read, or when the TCP sender has finished",
    )
    parser.add_argument(
        "--poll",
        action="store_true",
        help="look for changes five times a second, for file systems that send no events, such as network mounts",
    )
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.engine.protocols import StreamingEngine

    if args.once and args.until_done:
        raise wikigraph.UsageError("--once does not wait and --until-done does; give one of them")
    text = arguments.build(wikigraph.TextOptions, args)
    ranks = arguments.build(wikigraph.RankList, args, ranks=args.ranks, text=text)
    view = ListView(console, args.threshold)
    with engines.open_engine(args, console, mostly_waits=True) as engine:
        if isinstance(engine, StreamingEngine):
            _append_on_spark(engine, text, args, view)
            return
        last = _write_list(ranks, engine.context, args, view)
    console.summary(
        f"{last.listed:,} of {counted(last.seen, 'page')} above {args.threshold:g}, listed in {place(args.output)}"
    )


def _write_list(
    ranks: wikigraph.RankList, context: "SparkContext", args: argparse.Namespace, view: ListView
) -> "wikigraph.ListChange":
    """Writes the list once, or keeps it written. Returns its last state."""
    if not args.once:
        return ranks.watch(
            args.output, context, format=args.format, until_done=args.until_done, poll=args.poll, on_change=view.show
        )
    change = ranks.write(args.output, context, format=args.format)
    if args.output not in ("-", "/dev/stdout"):  # Else the view would be mixed with the list.
        view.show(change)
    return change


def _append_on_spark(
    engine: "StreamingEngine", text: wikigraph.TextOptions, args: argparse.Namespace, view: ListView
) -> None:
    if text != wikigraph.TextOptions() or args.format not in (None, "tsv"):
        raise wikigraph.UsageError(
            "with --master, watch reads and writes only tab-separated UTF-8; leave out the text flags"
        )
    counts = engine.append_above(args.ranks, args.output, args.threshold, once=args.once, until_done=args.until_done)
    for count in counts:
        view.show_count(count)


if __name__ == "__main__":
    main()
