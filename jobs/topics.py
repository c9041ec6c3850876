"""List the topics that `map` found, largest first.

The column `rank` sums the ranks of a topic's pages, and `top_pages` names the highest.

examples:
  wikigraph topics index
  wikigraph topics index --topic 3
  wikigraph pages index --where topic=3
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument(
        "--topic", type=arguments.positive_count, metavar="N", help="list the subtopics of topic number N"
    )
    answers.add_output(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    table = wikigraph.Index(args.index).topics(args.topic)
    answers.show(table[: answers.limit_of(args)], args, console, total=len(table))


if __name__ == "__main__":
    main()
