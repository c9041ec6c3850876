"""Write the links of a wiki's dump, one row `source<TAB>target` for each link.

The rows come in the dump's order, from each page's newest revision.

examples:
  wikigraph linkgraph enwiki-latest-pages-articles.xml.bz2
  wikigraph linkgraph parts/ --rules mediawiki --sort -o graph.parquet
  7z x -so history.xml.7z | wikigraph linkgraph - -o - | head
"""

import argparse

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, place
from jobs.cli.running import main
from wikigraph.errors import counted
from wikigraph.wiki.drops import Drop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dumps",
        nargs="+",
        metavar="DUMP",
        help="a MediaWiki XML dump or SQL table (plain or compressed), a directory of them, or - for standard input",
    )
    arguments.add_output(parser, "graph.tsv", of_links=True)
    arguments.add_options(parser, wikigraph.LinkGraph, "extracting links", besides=arguments.DAMAGE_OPTIONS)
    arguments.add_damage_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    links = arguments.build(wikigraph.LinkGraph, args, dumps=args.dumps)
    console.writing_to(args.output)
    with engines.open_context(args) as context:
        summarise(
            links.write(args.output, context, format=args.format, progress=console.progress), args.output, console
        )


def summarise(summary: "wikigraph.LinkSummary", output: str, console: Console) -> None:
    written = (
        f"{counted(summary.pages, 'page')}, {counted(summary.links, 'link')}; "
        f"wrote {counted(summary.rows, 'row')} to {place(output)} in {console.lap()}"
    )
    ignored = f"ignored {counted(sum(summary.ignored.values()), 'link')}"
    if summary.ignored:
        ignored += ": " + ", ".join(f"{count:,} {reason}" for reason, count in summary.ignored.items())
    lines = [written, ignored]
    if Drop.WITH_COLON in summary.ignored:
        lines.append("for categories in other languages, and titles with a colon, use --rules mediawiki")
    console.summary(*lines)


if __name__ == "__main__":
    main()
