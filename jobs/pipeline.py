"""Run linkgraph, pagerank and the list in one go.

Writes graph.tsv, ranks/, important.tsv, report.html and metrics.log into a directory.

examples:
  wikigraph pipeline
  wikigraph pipeline simplewiki-latest-pages-articles.xml.bz2 -o simplewiki/
"""

import argparse
import os
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path

import wikigraph
from jobs import linkgraph, pagerank, watch
from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main
from minispark.formats.commit import staged_file
from wikigraph.io.paths import is_url, local_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dumps", nargs="*", metavar="DUMP", help="as for linkgraph (default: the bundled sample)")
    parser.add_argument("-o", "--output", default="out/", metavar="DIR", help="the directory (default: %(default)s)")
    watch.add_threshold(parser)
    linkgraph.add_link_options(parser)
    pagerank.add_rank_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.compute.ranking import Ranking
    from wikigraph.explore.ranked_graph import join_ranks, plan_ranks
    from wikigraph.explore.report import write_report
    from wikigraph.graph.graph import open_graph
    from wikigraph.io.destination import Destination, Form
    from wikigraph.live.batch_list import write_list

    if args.output == "-" or (os.path.exists(args.output) and not os.path.isdir(args.output)):
        raise wikigraph.UsageError(f"the pipeline writes several files, so {args.output} must be a directory")
    if is_url(args.output) and not engines.is_on_spark(args):
        raise wikigraph.OutputError(f"{args.output} can be reached only through Apache Spark. Add --master.")
    directory = local_name(args.output).rstrip("/")
    names = "graph.tsv", "ranks/", "important.tsv", "report.html"
    graph, ranks, important, report = (f"{directory}/{name}" for name in names)
    as_written = wikigraph.TextOptions(header=False, sep="\t")
    links = arguments.build(wikigraph.LinkGraph, args, dumps=args.dumps or wikigraph.sample_dump())
    options = arguments.build(wikigraph.PageRank, args, graph=graph, text=as_written)
    with ExitStack() as stack:
        if not args.metrics and not engines.is_on_spark(args):
            # Staged, so that a run that fails leaves the log of the results that are there.
            args.metrics = stack.enter_context(staged_file(Path(directory, "metrics.log")))
        engine = stack.enter_context(engines.open_engine(args, console))
        # On a local disk, the graph appears only together with its ranks.
        with nullcontext(graph) if is_url(graph) else staged_file(Path(graph)) as staged:
            linkgraph.summarise(links.write(staged, engine.context, progress=console.progress), graph, console)
            ranking = Ranking(replace(options, graph=staged), engine)
            summary = ranking.write(Destination.at(ranks), args.top, args.every_round)
            pagerank.summarise(summary, args.dynamic, ranks, console)
        splits = plan_ranks(engine, ranks, as_written)
        listed = write_list(engine, splits, Destination.at(important), args.threshold)
        # The report counts distinct links. And Spark may read a cached graph again, under its staged name.
        loaded = open_graph(engine, graph, as_written) if args.weighted or not engine.is_local else ranking.graph
        write_report(
            join_ranks(engine, loaded, splits), Destination(report, Form.TEXT), args.threshold, summary.changes
        )
    console.summary(f"{counted(listed, 'page')} above {args.threshold:g}, listed in {important}; see {report}")


if __name__ == "__main__":
    main()
