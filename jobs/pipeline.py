"""Run the course's three steps at once: `linkgraph`, `pagerank` and `watch --once`.

The command writes graph.tsv, ranks/, important.tsv, report.html and metrics.log into one
directory. Its graph has two columns, so it refuses --labels, --weights and --where.

examples:
  wikigraph pipeline
  wikigraph pipeline simplewiki-latest-pages-articles.xml.bz2 -o simplewiki/
"""

import argparse

import wikigraph
from jobs import linkgraph, pagerank
from jobs.cli import arguments, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.errors import counted
from wikigraph.options import LinkOptions, ListOptions, PublishOptions, RankOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dumps", nargs="*", metavar="DUMP", help="a dump, as for `linkgraph` (default: the bundled sample)"
    )
    parser.add_argument(
        "-o", "--output", default="out/", metavar="DIR", help="the directory to write (default: %(default)s)"
    )
    arguments.add_options(parser, LinkOptions, "extracting links", besides=arguments.DAMAGE_OPTIONS)
    arguments.add_damage_options(parser)
    arguments.add_graph_options(parser)
    arguments.add_options(parser, RankOptions, "ranking", besides=arguments.GRAPH_OPTIONS)
    arguments.add_options(parser, PublishOptions, "following a run")
    arguments.add_options(parser, ListOptions, "the list")
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.pipeline import GRAPH, LIST, RANKS, REPORT, Pipeline

    pipeline = Pipeline(
        dumps=args.dumps or wikigraph.sample_dump(),
        directory=args.output,
        links=arguments.build(LinkOptions, args),
        ranks=arguments.build(RankOptions, args),
        publishing=arguments.build(PublishOptions, args),
        threshold=arguments.build(ListOptions, args).threshold,
    )
    with engines.open_engine(args, console, default_metrics=pipeline.path("metrics.log")) as engine:
        listed = pipeline.run(
            engine,
            on_links=lambda summary: linkgraph.summarise(summary, pipeline.path(GRAPH), console),
            on_ranks=lambda summary: pagerank.summarise(summary, pipeline.path(RANKS), console, dynamic=args.dynamic),
        )
    console.summary(
        f"{counted(listed, 'page')} above {args.threshold:g}, listed in {pipeline.path(LIST)}; "
        f"see {pipeline.path(REPORT)}"
    )


if __name__ == "__main__":
    main()
