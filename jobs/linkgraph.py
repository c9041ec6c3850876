"""Write the links of a MediaWiki XML dump, a row `source<TAB>target` for each.

The rows come in the dump's order, from each page's newest revision.

examples:
  wikigraph linkgraph enwiki-latest-pages-articles.xml.bz2
  wikigraph linkgraph parts/ --rules mediawiki --sort -o graph.parquet
  7z x -so history.xml.7z | wikigraph linkgraph - -o - | head
"""

import argparse

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dumps", nargs="+", metavar="DUMP", help="a file, plain or compressed; a directory of parts; or -"
    )
    arguments.add_output(parser, "graph.tsv")
    parser.add_argument("--sort", action="store_true", help="order by source, then target, by code point")
    parser.add_argument("--limit", type=arguments.count, metavar="N", help="keep the first N rows of the result")
    add_link_options(parser)
    engines.add_arguments(parser)


def add_link_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("links")
    group.add_argument(
        "--rules",
        choices=["simple", "mediawiki"],
        default="simple",
        help="simple (default): every [[...]], in lower case; mediawiki: the true links under their true titles",
    )
    group.add_argument(
        "--namespaces", metavar="LIST", help="mediawiki: of both ends, as in 0,Category; or all (default: 0)"
    )
    group.add_argument("--redirects", choices=["resolve", "keep"], help="mediawiki (default: resolve)")
    group.add_argument(
        "--red-links", choices=["drop", "keep"], help="mediawiki: targets that the dump lacks (default: drop)"
    )
    group.add_argument("--distinct", action="store_true", help="keep only the first of each row")
    group.add_argument("--allow-truncated", action="store_true", help="keep the whole pages of a dump that ends early")


def run(args: argparse.Namespace, console: Console) -> None:
    links = arguments.build(wikigraph.LinkGraph, args)
    console.writing_to(args.output)
    with engines.open_context(args) as context:
        summarise(links.write(args.output, context, progress=console.progress), args.output, console)


def summarise(summary: "wikigraph.LinkSummary", output: str, console: Console) -> None:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in summary.ignored.items())
    console.summary(
        f"{counted(summary.pages, 'page')}, {counted(summary.links, 'link')}; "
        f"wrote {counted(summary.rows, 'row')} to {output} in {console.lap()}",
        f"ignored {counted(sum(summary.ignored.values()), 'link')}" + f": {reasons}" * bool(reasons),
    )


if __name__ == "__main__":
    main()
