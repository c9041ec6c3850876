"""Fetch one dump of a wiki from Wikimedia, ready for `index` and `linkgraph`.

Run again, it goes on where it stopped. A file gets its name only when its checksum is right.

examples:
  wikigraph download simplewiki
  wikigraph download en --kind sql --contact you@example.org
  wikigraph download de.wikipedia.org --list
"""

import argparse
import shlex

from jobs.cli import arguments
from jobs.cli.console import Console, counted
from jobs.cli.running import main
from wikigraph.options import DownloadOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("wiki", metavar="WIKI", help="as in enwiki, en or en.wikipedia.org")
    parser.add_argument("-o", "--output", metavar="DIR", help="(default: WIKI-DATE)")
    parser.add_argument("--list", action="store_true", help="print the files and their sizes in bytes; fetch none")
    arguments.add_options(parser, DownloadOptions, "what, and from where")


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.download.folder import in_units, planned

    with planned(args.wiki, args.output, arguments.build(DownloadOptions, args)) as download:
        files = download.run.files
        size = sum(each.size or 0 for each in files)
        if args.list:
            print(*(f"{each.name}\t{'' if each.size is None else each.size}" for each in files), sep="\n")
        console.summary(f"the run of {download.run.date}: {counted(len(files), 'file')}, {in_units(size)}")
        if args.list:
            return
        count, size = download.fetch(console.progress)
    has_both = args.kind == "sql" and any(download.directory.glob("*.bz2"))  # The XML would be taken.
    console.summary(
        f"fetched {in_units(size)} in {console.lap()}; {len(files) - count:,} of the files were whole already",
        f"next: wikigraph index {shlex.quote(str(download.directory))}{'/*.gz' * has_both}",
    )


if __name__ == "__main__":
    main()
