"""Fetch one dump of a wiki from Wikimedia, ready for `index` and `linkgraph`.

It prints the directory. Run again, it goes on where it stopped. A file gets its name only when its checksum is right.

examples:
  wikigraph download simplewiki
  wikigraph download en --kind sql --contact you@example.org
  wikigraph download de.wikipedia.org --list
  wikigraph download simplewiki -o dump --update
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
    from wikigraph.download.folder import planned
    from wikigraph.download.room import in_units

    with planned(args.wiki, args.output, arguments.build(DownloadOptions, args)) as download:
        files = [file.listed for file in download.run.files]
        size = sum(each.size or 0 for each in files)
        if args.list:
            print(*(f"{each.name}\t{'' if each.size is None else each.size}" for each in files), sep="\n")
        console.summary(f"the run of {download.run.date}: {counted(len(files), 'file')}, {in_units(size)}")
        if args.list:
            return
        fetched = download.fetch(console.progress)
    whole_already = len(files) - fetched.files
    lines = [f"fetched {in_units(fetched.size)} in {console.lap()}; {whole_already:,} of the files were whole already"]
    if download.replaced:
        lines.append(f"replaced the run of {download.replaced.name.date}")
    sources = shlex.quote(str(download.directory))
    if args.kind == "sql" and any(download.directory.glob("*.bz2")):  # Of the whole directory, the XML would be taken.
        sources += "/*.gz"
    console.summary(*lines, f"next: wikigraph index {sources}")
    console.print(str(download.directory))


if __name__ == "__main__":
    main()
