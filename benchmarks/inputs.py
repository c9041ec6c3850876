"""Builds the large inputs from small real dumps, once."""

import bz2
import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

import wikigraph
from benchmarks.english.sql_dump import write_sql_dump
from benchmarks.english.xml_dump import write_xml_dump
from benchmarks.graphs import GeneratedGraph, make_titles, write_rows
from benchmarks.skewed import FiledWiki
from benchmarks.wikis import GeneratedWiki

ENGLISH, MODERN = "enwiki-2006-100mb.xml.bz2", "enwiki-2022-truncated.xml.bz2"
# A path from the folder of outside data.
VEPS = "wikis/vepwiki-2022.xml.bz2"
MB, GB = 10**6, 10**9
# The pages that link, and all titles.
GRAPHS = {"9m.tsv": (450_000, 900_000), "93m.tsv": (4_500_000, 9_000_000)}
_TRUE_COUNTS = ".true-counts.json"
WIKI_PAGES = {"en": 9_000_000, "de": 3_000_000}


def _page(title, text):
    return b"<page><title>%s</title><revision><text>%s</text></revision></page>\n" % (title, text)


def _repeat(data, times, path):
    with open(path, "wb") as file:
        file.writelines([data] * times)


def _star(row, path):
    """About as many titles as ranking can keep within 256 MB."""
    with open(path, "wb") as file:
        file.writelines(row % page for page in range(4_000_000))


def _many_links(path):
    """One page of 30 MB. MediaWiki allows 2 MB unless it is set otherwise."""
    links = b"".join(b"[[Page %d]]" % page for page in range(2_000_000))
    path.write_bytes(b"<mediawiki>%s</mediawiki>" % _page(b"A", links))


class Inputs:
    """`share` is the size of the generated English Wikipedia, where the real one is 1."""

    def __init__(self, dumps, directory, share=0.25):
        self.dumps, self.directory, self.share = Path(dumps).absolute(), Path(directory), share
        self.directory.mkdir(parents=True, exist_ok=True)
        self._recipes = {
            "100mb.xml": partial(self._repeat_dump, ENGLISH, 100 * MB),
            "1gb.xml": partial(self._repeat_dump, ENGLISH, GB),
            "1gb.xml.bz2": partial(self._compress, "1gb.xml"),
            "100mb-links.tsv": partial(self._links, "100mb.xml"),
            "1gb-links.tsv": partial(self._repeat_links, "100mb-links.tsv", 10),
            **{name: partial(self._write_graph, name) for name in GRAPHS},
            "93m-index": lambda path: wikigraph.Index.build(self["93m.tsv"], path),
            "9m-pages": lambda path: self.wiki("en").write(path),
            "3m-pages": lambda path: self.wiki("de").write(path),
            "9m-pages-index": lambda path: wikigraph.Index.build(self["9m-pages"], path),
            "3m-pages-index": lambda path: wikigraph.Index.build(self["3m-pages"], path),
            "1m-topics-index": partial(self._planted_topics, 1_000_000),
            "1gb-index": lambda path: wikigraph.Index.build(self["1gb.xml"], path),
            "sql": self._sql_tables,
            "one-row.tsv": partial(_repeat, b"a\tb\n" * 1000, 60_000),
            "one-weighted-row.tsv": partial(_repeat, b"".join(b"a\tb\t0.%d\n" % k for k in range(1000)), 60_000),
            "one-source.tsv": partial(_star, b"hub\tpage %d\t1\n"),
            "one-target.tsv": partial(_star, b"page %d\thub\t1\n"),
            "many-categories.xml": FiledWiki(200_000, 60, 6000).write_xml,
            "many-categories-sql": FiledWiki(200_000, 60, 6000).write_sql,
            "many-subcategories.xml": FiledWiki(200_000, 60, 6000, nested=True).write_xml,
            "one-category.xml": FiledWiki(1_000_000, 1, 1, name="Long name " * 24).write_xml,
            "many-links.xml": _many_links,
            "one-link.xml": partial(_repeat, _page(b"A", b"[[B]]" * 1000), 60_000),
            "long-title.xml": partial(_repeat, _page(b"x" * 4000, b"[[B]]" * 400_000), 1),
            "10m-ranks/part-00000.tsv": partial(self._ranks, 10_000_000),
        }

    def __getitem__(self, name):
        return self._built(name, self._recipes[name])

    def english(self, kind, share=None):
        """The directory of the generated English Wikipedia as `xml` or as `sql`, and its true counts."""
        share = share or self.share
        directory = self._built(f"english-{kind}-{share:g}", partial(self._write_english, kind, share))
        return directory, json.loads((directory / _TRUE_COUNTS).read_text())

    def english_index(self):
        return self._built(f"english-index-{self.share:g}", partial(wikigraph.Index.build, self.english("xml")[0]))

    def wiki(self, language):
        return GeneratedWiki(self._words(), language, WIKI_PAGES[language])

    def modern_words(self):
        return sorted(set(re.findall(r"\b[a-z]{3,9}\b", self._text(MODERN).decode(errors="ignore"))))

    def _built(self, name, write):
        path = self.directory / name
        if not path.exists():
            print(f"building {name}", file=sys.stderr, flush=True)
            path.parent.mkdir(exist_ok=True)
            unfinished = path.with_name(path.name + ".tmp")
            write(unfinished)
            unfinished.rename(path)
        return path

    def _text(self, name):
        return bz2.BZ2Decompressor().decompress((self.dumps / name).read_bytes())  # The file may end early.

    def _words(self):
        return sorted(set(re.findall(r"[a-z]{3,9}", self._text(ENGLISH)[:8_000_000].decode(errors="ignore"))))

    def _repeat_dump(self, name, size, path):
        """The dump's whole pages over and over. The first copy keeps its titles; the others get a number."""
        text = self._text(name)
        start, end = text.index(b"  <page>"), text.rindex(b"</page>") + len(b"</page>\n")
        with open(path, "wb") as file:
            file.write(text[:end])
            for copy in range(1, round(size / (end - start))):
                file.write(text[start:end].replace(b"</title>", b" %d</title>" % copy))
            file.write(b"</mediawiki>\n")

    def _repeat_links(self, name, times, path):
        """The links of a repeated dump, from those of its first copy."""
        rows = self[name].read_bytes()
        with open(path, "wb") as file:
            file.writelines(rows.replace(b"\t", b" %d\t" % copy) if copy else rows for copy in range(times))

    def _compress(self, name, path):
        with open(path, "wb") as file:
            subprocess.run(["lbzip2", "-c", self[name]], stdout=file, check=True)

    def _write_english(self, kind, share, path):
        path.mkdir(exist_ok=True)
        if kind == "xml":
            counts = write_xml_dump(self.modern_words(), self._text(MODERN).decode(errors="ignore"), share, path)
        else:
            counts = write_sql_dump(self.modern_words(), share, path)
        (path / _TRUE_COUNTS).write_text(json.dumps(counts))

    def _sql_tables(self, path):
        maker = self.dumps.parents[1] / "tools/sql_benchmark_inputs.py"
        subprocess.run([sys.executable, maker, path], check=True)

    def _planted_topics(self, pages, path):
        graph = path.with_suffix(".tsv")
        subprocess.run(
            [sys.executable, self.dumps.parents[1] / "tools/planted_topics.py", str(pages), graph], check=True
        )
        wikigraph.Index.build(graph, path)
        graph.unlink()

    def _links(self, name, path):
        peer = Path(__file__).parent / "peers/links_lxml.py"
        subprocess.run([sys.executable, peer, self[name], path, "re"], check=True)

    def _write_graph(self, name, path):
        GeneratedGraph(self._words(), *GRAPHS[name]).write(path)

    def _ranks(self, count, path):
        """Ranks with a heavy tail, about a tenth of them above 0.5."""
        rng = np.random.default_rng(1)
        ranks = pa.array(0.15 + 0.06 * rng.pareto(1.2, count))
        with open(path, "wb") as file:
            write_rows(file, make_titles(self._words(), count, rng), ranks.cast(pa.string()))
