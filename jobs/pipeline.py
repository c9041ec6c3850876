"""Run linkgraph, pagerank and the list in one go.

Writes graph.tsv, ranks/, important.tsv and metrics.log into a directory.

examples:
  wikigraph pipeline
  wikigraph pipeline simplewiki-latest-pages-articles.xml.bz2 -o simplewiki/
"""

import argparse
import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import wikigraph
from jobs import linkgraph, pagerank, watch
from jobs.cli import arguments
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.formats.commit import staged_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dumps", nargs="*", metavar="DUMP", help="as for linkgraph (default: the bundled sample)")
    parser.add_argument("-o", "--output", default="out/", metavar="DIR", help="the directory (default: %(default)s)")
    watch.add_threshold(parser)
    linkgraph.add_link_options(parser)
    pagerank.add_rank_options(parser)
    arguments.add_engine(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    if args.output == "-" or (os.path.exists(args.output) and not os.path.isdir(args.output)):
        raise wikigraph.UsageError(f"the pipeline writes several files, so {args.output} must be a directory")
    graph, ranks, important = (os.path.join(args.output, name) for name in ("graph.tsv", "ranks/", "important.tsv"))
    as_written = wikigraph.TextOptions(header=False, sep="\t")
    links = arguments.build(wikigraph.LinkGraph, args, dumps=args.dumps or wikigraph.sample_dump())
    ranking = arguments.build(wikigraph.PageRank, args, graph=graph, text=as_written)
    listing = wikigraph.RankList(ranks, threshold=args.threshold, text=as_written)
    with ExitStack() as stack:
        if not args.metrics:  # Staged, so that a run that fails leaves the log of the results that are there.
            args.metrics = stack.enter_context(staged_file(Path(args.output, "metrics.log")))
        context = stack.enter_context(arguments.open_context(args))
        with staged_file(Path(graph)) as staged:  # The graph appears only together with its ranks.
            linkgraph.summarise(links.write(staged, context, progress=console.progress), graph, console)
            pagerank.write(replace(ranking, graph=staged), ranks, args, context, console)
        watch.summarise(listing.write(important, context), args.threshold, important, console)


if __name__ == "__main__":
    main()
