"""Read a wiki once and build an index, from which other commands answer quickly.

Every article becomes a page, even one with no links. Links follow MediaWiki's rules, and
ranks are standard PageRank with a mean of 1.

The summary counts orphans, which no page of the index links to, and dead ends, which link
to no page of the index but may link to missing pages. Links made by templates are not
seen in an XML dump.

examples:
  wikigraph index
  wikigraph index simplewiki-20261201-pages-articles.xml.bz2 -o simple
  wikigraph index dump.xml.bz2 --disambiguation Disambig
  wikigraph index graph.tsv
  wikigraph index --verify index
"""

import argparse
import os
from collections import Counter
from typing import Any

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.fs import without_file_scheme
from wikigraph.errors import counted
from wikigraph.options import IndexOptions, WeightOptions
from wikigraph.sample import DISAMBIGUATION_TEMPLATE
from wikigraph.shell import shell_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dumps",
        nargs="*",
        metavar="SOURCE",
        help="XML or SQL dumps, a directory of them, or a graph (default: the bundled sample)",
    )
    parser.add_argument(
        "-o", "--output", default="index", metavar="DIR", help="the directory to write (default: %(default)s)"
    )
    parser.add_argument(
        "--verify",
        action="store_true",
        help="build nothing, and check the index SOURCE for damage that could make answers wrong",
    )
    in_other_groups = [*arguments.DAMAGE_OPTIONS, *arguments.GRAPH_OPTIONS]
    arguments.add_options(parser, IndexOptions, "the index", besides=in_other_groups)
    arguments.add_damage_options(parser)
    arguments.add_graph_options(parser, WeightOptions)
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    if args.verify:
        _verify(args.dumps or [args.output], console)
    else:
        _build(args, console)


def _verify(paths: list[str], console: Console) -> None:
    for path in paths:
        wikigraph.Index(path).verify()
        console.summary(f"{path} is whole: every file has its checksum")


def _build(args: argparse.Namespace, console: Console) -> None:
    """`Index.build` opens what it has built, and so could not write to a URL."""
    from wikigraph.index.building import build_index

    if not args.dumps:
        _refuse_to_replace_a_real_index(args.output)
        args.disambiguation = args.disambiguation or [DISAMBIGUATION_TEMPLATE]
    options = arguments.build(IndexOptions, args)
    text = arguments.build(wikigraph.TextOptions, args)
    with engines.open_engine(args, console) as engine:
        manifest = build_index(engine, args.dumps or wikigraph.sample_dump(), args.output, options, text)
        console.summary(*_summary(manifest, args.output, console.lap()), _next_step(args.output))


def _refuse_to_replace_a_real_index(output: str) -> None:
    """A forgotten SOURCE should not cost what took minutes to build."""
    try:
        names = [source["name"] for source in wikigraph.Index(output).manifest["sources"]]
    except wikigraph.WikigraphError:
        return
    if names != [os.path.basename(wikigraph.sample_dump())]:
        raise wikigraph.UsageError(
            f"with no SOURCE the sample is indexed, and {output} holds another index. Give a SOURCE, or another -o"
        )


def _summary(manifest: dict[str, Any], output: str, time: str) -> list[str]:
    totals = manifest["totals"]
    ignored = Counter(manifest["ignored"])
    lines = [f"{counted(totals['pages'], 'page')}, {counted(totals['links'], 'link')}; wrote {output} in {time}"]
    if manifest["rules"]["links"] != "graph":
        lines.append(
            f"{counted(totals['redirects'], 'redirect')}, {totals['categories']:,} categories, "
            f"{counted(totals['red_links'], 'red link')} to {counted(totals['wanted'], 'missing page')}"
        )
    if totals["broken_redirects"]:
        lines.append(f"also {counted(totals['broken_redirects'], 'broken redirect')} (to no page of the index)")
    if "disambiguation_pages" in totals:
        marks = " or ".join(manifest["disambiguation_by"])
        lines.append(f"{counted(totals['disambiguation_pages'], 'disambiguation page')}, by {marks}")
    lines += _orphans_and_dead_ends(manifest)
    if ignored:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in ignored.most_common())
        lines.append(f"ignored {counted(ignored.total(), 'link')}: {reasons}")
    if manifest["partial"]:
        lines.append(f"the dump is partial: {'; '.join(manifest['gaps'])}")
    return lines


def _next_step(output: str) -> str:
    if "://" in without_file_scheme(output):
        return f"next: copy {output} to this machine, and give that copy to `wikigraph explore`"
    return f"next: {shell_command('explore', output)}"


def _orphans_and_dead_ends(manifest: dict[str, Any]) -> list[str]:
    """The lines that count orphans and dead ends, and say what those words mean for this kind of source."""
    orphans = counted(manifest["totals"]["orphans"], "orphan")
    dead_ends = counted(manifest["totals"]["dead_ends"], "dead end")
    source = manifest["rules"]["links"]
    if source == "graph":
        return [f"{orphans} (no link in), {dead_ends} (no link out)"]
    lines = [f"{orphans} (no link from these pages), {dead_ends} (no link to these pages; red links do not count)"]
    if source == "mediawiki":
        lines.append("links that templates make are not seen in XML, so the wiki may have fewer orphans and dead ends")
    return lines


if __name__ == "__main__":
    main()
