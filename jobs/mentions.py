"""Find where articles mention other pages without linking to them.

The command reads the wiki's XML again, learns from its links what its editors would link,
and stores suggestions in the index. `suggest` and `explore` show them, and `sql` gains the
tables suggestions and anchors. Building the index again removes them.

examples:
  wikigraph mentions index kwwiki-latest-pages-articles.xml.bz2
  wikigraph suggest index --incoming --orphans
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.errors import counted
from wikigraph.options import MentionOptions, declared
from wikigraph.options.suggesting import DEFAULT_MIN_SCORE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("dumps", nargs="+", metavar="DUMP", help="the wiki's XML dump, its parts, or their directory")
    arguments.add_options(parser, MentionOptions, "damaged dumps")
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    options = {name: getattr(args, name) for name in declared(MentionOptions)}
    if not wikigraph.Index.exists(args.index) and wikigraph.Index.exists(args.dumps[-1]):
        raise wikigraph.UsageError(f"{args.dumps[-1]} is the index, so give it first, and then the dump")
    wiki = wikigraph.Index(args.index)
    args.output = args.index  # Scratch files go beside a job's output.
    with engines.open_context(args) as context:
        (found,) = wiki.mentions(args.dumps, context=context, progress=console.progress, **options).to_pylist()
    console.summary(
        f"read {counted(found['articles'], 'article')}, with {counted(found['anchors'], 'anchor')}, in {console.lap()}",
        f"stored {counted(found['suggestions'], 'suggestion')}, of which {found['likely']:,} score "
        f"{DEFAULT_MIN_SCORE} or more",
        f"{found['orphans_named']:,} of {counted(found['orphans'], 'orphan')} have a suggested source of any score",
        f"in {counted(found['held_out'], 'article')} that it held out, with their links hidden, the suggestions from "
        f"{DEFAULT_MIN_SCORE} have a precision of {_percent(found['precision'])} "
        f"and a recall of {_percent(found['recall'])}",
    )


def _percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.0%}"


if __name__ == "__main__":
    main()
