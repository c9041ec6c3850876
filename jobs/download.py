"""Download a wiki's dump from Wikimedia, or a month of page views.

`index` and `linkgraph` read a dump, and `attach` reads page views. The command prints the
directory that it filled. If it is interrupted, run it again to resume. A file gets its
final name only after it has been checked.

examples:
  wikigraph download simplewiki
  wikigraph download en --kind sql --contact you@example.org
  wikigraph download de.wikipedia.org --list
  wikigraph download simplewiki -o dump --update
  wikigraph download simplewiki --kind views --date 202611
"""

import argparse
from contextlib import AbstractContextManager
from pathlib import Path

from jobs.cli import arguments
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark import usable_cores
from wikigraph.errors import counted
from wikigraph.native.warming import WarmUp, is_worth_warming_up, warming_up
from wikigraph.options import DownloadOptions
from wikigraph.shell import shell_command

# For each --kind.
_WARM_UPS: dict[str, list[WarmUp]] = {"xml": list(WarmUp), "sql": [WarmUp.INDEX], "views": []}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("wiki", metavar="WIKI", help="the wiki, as in enwiki, en or en.wikipedia.org")
    parser.add_argument(
        "-o", "--output", metavar="DIR", help="the directory to fill (default: WIKI-DATE, or pageviews-MONTH)"
    )
    parser.add_argument("--list", action="store_true", help="only list the files, with their sizes in bytes")
    arguments.add_options(parser, DownloadOptions, "what to download")


def run(args: argparse.Namespace, console: Console) -> None:
    from humanize import naturalsize

    from wikigraph.download.folder import planned

    with planned(args.wiki, args.output, arguments.build(DownloadOptions, args)) as download:
        files = [file.listed for file in download.run.files]
        if args.list:
            for each in files:
                print(each.name, "" if each.size is None else each.size, sep="\t")
        size = naturalsize(sum(each.size or 0 for each in files))
        console.summary(f"the run of {download.run.date}: {counted(len(files), 'file')}, {size}")
        if args.list:
            return
        with _compiling_for_index(args.kind, [each.size for each in files]):
            fetched = download.fetch(console.progress)

    received = naturalsize(fetched.size)
    whole_already = len(files) - fetched.files
    outcome = f"fetched {received} in {console.lap()}"
    if whole_already:
        outcome += f"; {whole_already:,} of the files were whole already"
    lines = [outcome]
    if download.replaced:
        lines.append(f"replaced the run of {download.replaced.name.date}")
    console.summary(*lines, f"next: {_next_command(download.directory, args.kind)}")
    console.print(str(download.directory))


def _compiling_for_index(kind: str, sizes: list[int | None]) -> AbstractContextManager[None]:
    """A download leaves the cores idle, so they compile what `index` will need. The download never waits for that."""
    warm_ups = _WARM_UPS[kind] if is_worth_warming_up(sizes) else []
    return warming_up(warm_ups, usable_cores(), waits=False)


def _next_command(directory: Path, kind: str) -> str:
    """For a shell. If `index` were given a directory with both XML and SQL tables, it would take the XML."""
    if kind == "views":
        return shell_command("attach", "INDEX", str(directory))
    command = shell_command("index", str(directory))
    has_xml = any(directory.glob("*.xml*.bz2"))
    return f"{command}/*.gz" if kind == "sql" and has_xml else command


if __name__ == "__main__":
    main()
