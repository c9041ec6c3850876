"""Plain programs that follow the documented rules, sharing no code with the product; and builders of inputs."""

import re
import xml.etree.ElementTree as ET
from collections import Counter, defaultdict
from contextlib import contextmanager
from unittest.mock import patch
from xml.parsers import expat
from xml.sax.saxutils import escape

import pyarrow as pa
from hypothesis import strategies as st

from minispark import SparkContext


def page(title, text, namespace=None, redirect=None):
    fields = "" if namespace is None else f"<ns>{namespace}</ns>"
    fields += "" if redirect is None else f'<redirect title="{escape(redirect)}" />'
    revision = f'<revision><text xml:space="preserve">{escape(text)}</text></revision>'
    return f"  <page>\n    <title>{escape(title)}</title>{fields}{revision}\n  </page>\n"


def dump(*pages, header=""):
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">'
    return f"{root}\n{header}{''.join(pages)}</mediawiki>\n".encode()


def _parsed(xml):
    """An undeclared prefix is still well-formed XML, so names are parsed as they stand, and then lose theirs."""
    builder, parser = ET.TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: builder.start(name.rpartition(":")[2], attributes)
    parser.EndElementHandler = lambda name: builder.end(name.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        raise SyntaxError(error) from error
    return builder.close()


def newest_revisions(xml):
    """Each page's title and namespace, date and text. Dated <page> elements in a row with one title are one page."""
    pages = []
    for element in _parsed(xml).iterfind("page"):
        revisions = [
            (r.findtext("timestamp", "").strip(), r.findtext("text", "")) for r in element.iterfind("revision")
        ]
        newest = (
            (element.findtext("title"), element.findtext("ns")),
            *max(reversed(revisions), key=lambda r: r[0], default=("", "")),
        )
        if pages and pages[-1][0] == newest[0] and pages[-1][1] and newest[1]:
            newest = max(newest, pages.pop(), key=lambda page: page[1])
        pages.append(newest)
    return pages


def links(xml):
    """The simple rules, by way of expat."""
    rows = []
    for (title, _), _, text in newest_revisions(xml):
        source = title.strip(" \t\r\n").lower()
        for link in re.findall(r"\[\[(?!\[)((?:(?!\[\[|\]\]).)*)\]\]", text, re.DOTALL):
            target = link.split("|")[0].strip(" \t\r\n").lower()
            is_allowed = ":" not in target or target.startswith("category:")
            if (
                source
                and target
                and is_allowed
                and not re.search("[#\t\r\n]", target)
                and not re.search("[\t\r\n]", source)
            ):
                rows.append((source, target))
    return rows


def pagerank(rows, iterations=10, damping=0.85, dangling="drop", unlinked="keep", count_repeats=False, normalize=False):
    """Pushes along each link, where the product pulls."""
    neighbours = defaultdict(list)
    for source, target in rows if count_repeats else dict.fromkeys(rows):
        neighbours[source].append(target)
    pages = {title for row in rows for title in row}
    ranks = dict.fromkeys(neighbours if unlinked == "drop" else pages, 1.0)
    for _ in range(iterations):
        got = Counter(dict.fromkeys(pages if unlinked == "keep" else [], 0.0))
        for title, rank in ranks.items():
            receivers = neighbours.get(title) or (pages if dangling == "spread" else [])
            for receiver in receivers:
                got[receiver] += rank / len(receivers)
        ranks = {title: 1 - damping + damping * amount for title, amount in got.items()}
    total = sum(ranks.values()) if normalize else 1
    return {title: rank / total for title, rank in ranks.items()}


def rows_of(table):
    return list(zip(*table.to_pydict().values(), strict=True))


def read_rows(path):
    return [tuple(line.split("\t")) for line in path.read_bytes().decode().split("\n")[:-1]]


def read_ranks(path):
    files = sorted(path.glob("part-*")) if path.is_dir() else [path]
    return {title: float(rank) for file in files for title, rank in read_rows(file)}


@contextmanager
def small_blocks(block_bytes, workers=2, **options):
    """A context on which jobs cut their input into pieces far smaller than they otherwise would."""
    limits = {"_MIN_BLOCK_BYTES": block_bytes, "_MAX_BLOCK_BYTES": block_bytes}
    with patch.multiple("wikigraph.engine.local", **limits), SparkContext(f"local[{workers}]", **options) as context:
        yield context


def pages_of(plain):
    return [plain.page(row) for row in range(len(plain.table))]


def pieces(*choices, most=40):
    return st.lists(st.sampled_from(choices), max_size=most).map(b"".join)


def as_list(strings):
    return [strings[k : k + 1].joined().tobytes() for k in range(len(strings))]


def files_in(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def graph_table(rows):
    return pa.table([pa.array([str(row[k]) for row in rows], pa.string()) for k in (0, 1)], ["source", "target"])
