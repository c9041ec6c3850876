"""List the categories of an index, largest first.

The column `pages` counts a category's own pages, without those of its subcategories.
A category must pass all filters. Within a value, A|B means "A or B".

examples:
  wikigraph categories index --match planet
  wikigraph categories index --parent 'Solar System'
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.options import CategoryOptions, declared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    answers.add_output(parser)
    arguments.add_options(parser, CategoryOptions, "which categories to list")


def run(args: argparse.Namespace, console: Console) -> None:
    wiki = wikigraph.Index(args.index)
    filters = {name: getattr(args, name) for name in declared(CategoryOptions)}
    table = wiki.categories(**filters)
    answers.show(table[: answers.limit_of(args)], args, console, total=len(table))


if __name__ == "__main__":
    main()
