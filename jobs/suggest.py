"""List the links that `mentions` suggests adding, best first.

A row says that the page `source` has `text` in the sentence `context`, and could link that
text to `target`. `score` is the chance that this wiki's editors would make the link.
The filters choose the source pages. Run `wikigraph mentions` first.

examples:
  wikigraph suggest index --from Moon --details
  wikigraph suggest index --to Moon --min-score 0.8
  wikigraph suggest index --incoming --orphans --min-score 0 --each 1
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.options import SuggestOptions, declared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    answers.add_output(parser)
    arguments.add_options(parser, SuggestOptions, "the suggestions")
    arguments.add_filters(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    options = {name: getattr(args, name) for name in declared(SuggestOptions)}
    wiki = wikigraph.Index(args.index)
    options |= answers.filters_of(args)
    table, total = wiki.suggest_and_count(limit=answers.limit_of(args), **options)
    answers.show(table, args, console, total, inputs=answers.listed_files(args))
    if args.orphans and not args.incoming:
        console.summary("these are links from orphans. With --incoming, they are links to orphans")
    if not total and args.min_score:
        _, unlikely = wiki.suggest_and_count(limit=0, **options | {"min_score": 0})
        if unlikely:
            console.summary(f"none scores {args.min_score} or more; --min-score 0 gives {unlikely:,}")


if __name__ == "__main__":
    main()
