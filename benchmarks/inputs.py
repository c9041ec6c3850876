"""Builds the large inputs from small real dumps, once."""

import bz2
import lzma
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

ENGLISH, GREEK = "enwiki-2006-100mb.xml.bz2", "elwiki-2023-truncated.xml.xz"
ROWS_PER_WRITE = 2_000_000


class Inputs:
    def __init__(self, dumps, directory):
        self.dumps, self.directory = Path(dumps), Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self._recipes = {
            "100mb.xml": lambda path: self._repeat_dump(ENGLISH, 1, path),
            "1gb.xml": lambda path: self._repeat_dump(ENGLISH, 10, path),
            "100mb-links.tsv": lambda path: self._links("100mb.xml", path),
            "greek.xml": lambda path: self._repeat_dump(GREEK, 65, path),
            "1gb.xml.bz2": lambda path: self._compress("1gb.xml", path),
            "9m.tsv": lambda path: self._graph(450_000, path),
            "93m.tsv": lambda path: self._graph(4_500_000, path),
            "10m-ranks/part-00000.tsv": lambda path: self._ranks(10_000_000, path),
            "words.txt": self._words,
        }

    def __getitem__(self, name):
        path = self.directory / name
        if not path.exists():
            print(f"building {name}", flush=True)
            path.parent.mkdir(exist_ok=True)
            unfinished = path.with_name(path.name + ".tmp")
            self._recipes[name](unfinished)
            unfinished.rename(path)
        return path

    def _text(self, name):
        decompressor = bz2.BZ2Decompressor() if name.endswith(".bz2") else lzma.LZMADecompressor()
        return decompressor.decompress((self.dumps / name).read_bytes())

    def _repeat_dump(self, name, times, path):
        """The dump's whole pages over and over. The first copy keeps its titles; the others get a number."""
        text = self._text(name)
        start, end = text.index(b"  <page>"), text.rindex(b"</page>") + len(b"</page>\n")
        with open(path, "wb") as file:
            file.write(text[:end])
            for copy in range(1, times):
                file.write(text[start:end].replace(b"</title>", b" %d</title>" % copy))
            file.write(b"</mediawiki>\n")

    def _compress(self, name, path):
        with open(path, "wb") as file:
            subprocess.run(["lbzip2", "-c", self[name]], stdout=file, check=True)

    def _links(self, name, path):
        peer = Path(__file__).parent / "peers/links_lxml.py"
        subprocess.run([sys.executable, peer, self[name], path, "re"], check=True)

    def _titles(self, count, rng):
        """Distinct titles of three English words."""
        words = pa.array(
            sorted(set(re.findall(r"[a-z]{3,9}", self._text(ENGLISH)[:8_000_000].decode(errors="ignore"))))
        )
        high, low = np.divmod(rng.permutation(count), len(words))
        picks = low, (high + 17 * low) % len(words), rng.integers(0, len(words), count)
        return pc.binary_join_element_wise(*map(words.take, picks), " ")

    def _graph(self, pages, path):
        """Like Wikipedia: rows grouped by source, 21 links a page, skewed targets, half of them without a page."""
        rng = np.random.default_rng(1)
        count = 2 * pages
        names, by_popularity = self._titles(count, rng), rng.permutation(count)
        degrees = np.minimum(rng.lognormal(2.4, 1.1, pages).astype(np.int64) + 1, 5000)
        with open(path, "wb") as file:
            for group in np.array_split(np.arange(pages), degrees.sum() // ROWS_PER_WRITE + 1):
                sources = np.repeat(group, degrees[group])
                targets = by_popularity[(count * rng.random(len(sources)) ** 4).astype(np.int64)]
                _write_rows(file, names.take(sources), names.take(targets))

    def _ranks(self, count, path):
        """Ranks with a heavy tail, about a tenth of them above 0.5."""
        rng = np.random.default_rng(1)
        ranks = pa.array(0.15 + 0.06 * rng.pareto(1.2, count))
        with open(path, "wb") as file:
            _write_rows(file, self._titles(count, rng), ranks.cast(pa.string()))

    def _words(self, path):
        path.write_bytes(self._text(ENGLISH))


def _write_rows(file, left, right):
    lines = pc.binary_join_element_wise(left, "\t", right, "\n", "")
    file.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])
