"""Saves the state of a run on a graph, so that it can resume.

Format 1 is one .npz file. Its array `meta` is JSON with `format`, the `graph`'s digest, the run's `settings` and
its small state; the other arrays go by page id.

- `pagerank.npz`: `changes` of the rounds so far, `spread`, and the array `shares`. The last round's ranks are pulled
  again from these, to the same bits.
- `program.npz`: `step`, and the arrays `values` and `active`.
"""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from minispark.fs import Commit, PathLike
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.io.output import writing
from wikigraph.io.paths import reading

# Format 2 adds the array LINKS. A checkpoint without it is written as format 1, which earlier releases open.
FORMAT, LINKS = 2, "links"
# The setting that holds a digest of a program's attributes. Early checkpoints lack it.
PARAMETERS = "parameters"


class Checkpoint:
    def __init__(self, engine: Engine, directory: PathLike, name: str, graph: Graph, settings: dict[str, Any]) -> None:
        self.path, self._settings = f"{os.fspath(directory).rstrip('/') or '.'}/{name}.npz", settings
        self._files = engine.file_system(self.path)
        digests = graph.titles.join(graph.backlinks).flatMap(partial(_shard_digests, graph.partitions)).collect()
        self._graph = hashlib.sha256(b"".join(digests)).hexdigest()

    def save(self, state: dict[str, Any], arrays: dict[str, Any]) -> None:
        meta = json.dumps(
            {"format": FORMAT if LINKS in arrays else 1, "graph": self._graph, "settings": self._settings} | state
        )
        with writing(self.path), Commit(self._files) as commit, self._files.create(commit.file(self.path)) as file:
            np.savez(file, meta=np.array(meta), **arrays)

    def load(self) -> dict[str, Any] | None:
        """The state and the arrays in one dictionary; None if nothing is saved."""
        if not self._files.status(self.path):
            return None
        with reading(self.path):
            try:
                with self._files.open(self.path) as file, np.load(io.BytesIO(file.read())) as saved:
                    meta = json.loads(str(saved["meta"]))
                    self._check(meta)
                    return meta | dict(saved)
            except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
                raise self.unfit(f"is damaged ({error})") from error

    def unfit(self, problem: str) -> InputError:
        return InputError(f"the checkpoint {self.path} {problem}. Remove it, or give `checkpoint=` another directory.")

    def _check(self, meta: dict[str, Any]) -> None:
        if meta["format"] > FORMAT:
            raise self.unfit(f"has format {meta['format']}, from a newer wikigraph")
        if meta["graph"] != self._graph:
            raise self.unfit("is of another graph")
        saved, ours = meta["settings"], self._settings
        saved.setdefault(PARAMETERS, ours.get(PARAMETERS))
        if other := [f"{name} {saved.get(name)}" for name in saved | ours if saved.get(name) != ours.get(name)]:
            raise self.unfit(f"was made with other flags ({', '.join(other)})")


def _shard_digests(partitions: Partitions, joined: tuple[int, tuple[Strings, Backlinks]]) -> Iterator[bytes]:
    """Shard by shard, so that the number of partitions does not matter."""
    partition, (titles, links) = joined
    for start, stop in pairwise(partitions.shard_bounds(partition)):
        names, offsets = titles[start:stop], links.offsets[start : stop + 1]
        digest = hashlib.sha256(names.joined())
        for array in (names.offsets, np.diff(offsets), links.sources[offsets[0] : offsets[-1]]):
            digest.update(array.data)
        if links.weights is not None:
            digest.update(links.weights[offsets[0] : offsets[-1]].data)
        yield digest.digest()
