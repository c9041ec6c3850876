"""Keep the list of the pages whose rank is above a threshold, highest first.

The list is replaced by rename. Whatever happens to the directory's files, it
settles to what a fresh --once would give.

examples:
  wikigraph watch ranks/
  wikigraph watch ranks/ --once --threshold 10 -o -
  wikigraph watch tcp://localhost:9999 --until-done
"""

import argparse
from typing import Any

import wikigraph
from jobs.cli import arguments
from jobs.cli.console import Console, counted
from jobs.cli.list_view import ListView
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ranks", metavar="SOURCE", help="a directory, which need not exist yet, or tcp://HOST:PORT")
    parser.add_argument(
        "-o", "--output", default="important.tsv", metavar="FILE", help="the list (default: %(default)s)"
    )
    add_threshold(parser)
    parser.add_argument("--once", action="store_true", help="take what is there and exit; SOURCE may then be a file")
    parser.add_argument(
        "--until-done",
        action="store_true",
        help="exit once _SUCCESS is there and all is read, or the sender has finished",
    )
    parser.add_argument(
        "--poll", action="store_true", help="for file systems that send no events, such as network mounts"
    )
    arguments.add_text_options(parser)
    arguments.add_engine(parser)
    arguments.add_master(parser)


def add_threshold(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threshold", type=float, default=0.5, metavar="RANK", help="the rank to exceed (default: 0.5)"
    )


def run(args: argparse.Namespace, console: Console) -> None:
    if args.once and args.until_done:
        raise wikigraph.UsageError("--once does not wait and --until-done does; give one of them")
    if arguments.is_on_spark(args):
        with arguments.open_context(args) as context:
            write_on_spark(context, args.ranks, args.output, args.threshold, console, args.once, args.until_done)
        return
    ranks = arguments.build(wikigraph.RankList, args)
    view = ListView(console, args.threshold)
    with arguments.open_context(args) as context:
        if args.once:
            last = ranks.write(args.output, context)
            if args.output not in ("-", "/dev/stdout"):
                view.show(last)
        else:
            last = ranks.watch(args.output, context, until_done=args.until_done, poll=args.poll, on_change=view.show)
    summarise(last, args.threshold, args.output, console)


def write_on_spark(
    context: Any, ranks: str, output: str, threshold: float, console: Console, once: bool, until_done: bool = False
) -> None:
    from wikigraph.cluster.watching import watch_on_spark

    def show(count: int) -> None:
        if not console.quiet:
            print(f"{counted(count, 'page')} above {threshold:g}", flush=True)

    watch_on_spark(context, ranks, output, threshold, once, until_done, show)


def summarise(last: "wikigraph.ListChange", threshold: float, output: str, console: Console) -> None:
    console.summary(f"{last.listed:,} of {counted(last.seen, 'page')} above {threshold:g}, listed in {output}")


if __name__ == "__main__":
    main()
