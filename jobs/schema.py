"""Print the schema of an XML file, as Spark's printSchema() does.

examples:
  wikigraph schema enwiki-latest-pages-articles1.xml-p1p41242.bz2
  wikigraph schema dump.xml --row-tag revision
"""

import argparse
import logging

from jobs.cli.console import Console
from jobs.cli.running import main

log = logging.getLogger("wikigraph")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dump", metavar="DUMP", help="a plain or compressed XML file, or - for standard input")
    parser.add_argument(
        "--row-tag", default="page", metavar="TAG", help="the XML element that counts as a row (default: page)"
    )


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.engine.local import LocalEngine
    from wikigraph.read.source import Source
    from wikigraph.read.xml.schema import infer_schema
    from wikigraph.read.xml.schema_types import tree

    source = Source.at(args.dump, LocalEngine.file_system(args.dump))
    struct = infer_schema(source, args.row_tag, console.progress)
    console.end_progress()
    if struct is None:
        log.warning("%s has no <%s> element; see --row-tag", args.dump, args.row_tag)
    print("\n".join(tree(struct or {})))


if __name__ == "__main__":
    main()
