"""Write the bundled sample wiki, which the manual's examples use.

The sample is a dump of some ninety pages. It comes with a month of page views, two tables
such as a user might have, and a German wiki of four pages. It needs no network.

examples:
  wikigraph sample
  wikigraph index skywiki -o sky
"""

import argparse
from pathlib import Path

from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.errors import counted
from wikigraph.sample import copy_sample
from wikigraph.shell import shell_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="skywiki", metavar="DIR", help="the directory to write (default: %(default)s)"
    )


def run(args: argparse.Namespace, console: Console) -> None:
    file_count = copy_sample(Path(args.output))
    console.summary(
        f"wrote {counted(file_count, 'file')} to {args.output}", f"next: {shell_command('index', args.output)}"
    )


if __name__ == "__main__":
    main()
