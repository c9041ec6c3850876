"""Saves the state of a run on a graph, so that it can resume.

Format 1 is one .npz file. Its array `meta` is JSON with `format`, the `graph`'s digest, the run's `settings` and
its small state; the other arrays go by page id.

- `pagerank.npz`: `changes` of the rounds so far, `spread`, and the array `shares`. The last round's ranks are pulled
  again from these, to the same bits.
- `program.npz`: `step`, and the arrays `values` and `active`.

`meta` also has `sums`, which says how the weights of repeated rows were added. The graph's digest depends on that.
A checkpoint without this key is of a graph with `Sums.IN_ORDER`.
"""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile

from minispark.fs import Commit, FileSystem, PathLike
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.graph import Backlinks, Graph, Sums
from wikigraph.graph.partitions import Partitions
from wikigraph.io.paths import reading
from wikigraph.write.output import writing

# Format 2 adds the array LINKS. A checkpoint without it is written as format 1, which earlier releases open.
FORMAT, LINKS = 2, "links"
# The setting that holds a digest of a program's attributes. Early checkpoints lack it.
PARAMETERS = "parameters"
# The names of the files: for rounds of PageRank, and for steps of a vertex program.
OF_ROUNDS, OF_STEPS = "pagerank", "program"


class Checkpoint:
    def __init__(self, engine: Engine, directory: PathLike, name: str, graph: Graph, settings: dict[str, Any]) -> None:
        self.path = _path_of(directory, name)
        self._files = engine.file_system(self.path)
        self._settings = settings
        self._sums = graph.sums
        digests = graph.titles.join(graph.backlinks).flatMap(partial(_shard_digests, graph.partitions)).collect()
        self._graph = hashlib.sha256(b"".join(digests)).hexdigest()

    def save(self, state: dict[str, Any], arrays: dict[str, Any]) -> None:
        about = {
            "format": FORMAT if LINKS in arrays else 1,
            "graph": self._graph,
            "sums": self._sums,
            "settings": self._settings,
        }
        with writing(self.path), Commit(self._files) as commit, self._files.create(commit.file(self.path)) as file:
            np.savez(file, meta=np.array(json.dumps(about | state)), **arrays)

    def load(self) -> dict[str, Any] | None:
        """The state and the arrays in one dictionary; None if nothing is saved."""
        if not self._files.status(self.path):
            return None
        with _opened(self._files, self.path) as (meta, arrays):
            self._check(meta)
            return meta | dict(arrays)

    def unfit(self, problem: str) -> InputError:
        return _unfit(self.path, problem)

    def _check(self, meta: dict[str, Any]) -> None:
        if meta["graph"] != self._graph:
            raise self.unfit("is of another graph")
        saved, ours = meta["settings"], self._settings
        saved.setdefault(PARAMETERS, ours.get(PARAMETERS))
        if other := [f"{name} {saved.get(name)}" for name in saved | ours if saved.get(name) != ours.get(name)]:
            raise self.unfit(f"was made with other flags ({', '.join(other)})")


def sums_to_resume(engine: Engine, directory: PathLike | None, name: str) -> Sums:
    """How to load a graph so that it has the same bits as when its checkpoint was saved."""
    if directory is None:
        return Sums.EXACT
    path = _path_of(directory, name)
    files = engine.file_system(path)
    if not files.status(path):
        return Sums.EXACT
    with _opened(files, path) as (meta, _):
        return Sums(meta.get("sums", Sums.IN_ORDER))


def _path_of(directory: PathLike, name: str) -> str:
    return f"{os.fspath(directory).rstrip('/') or '.'}/{name}.npz"


@contextmanager
def _opened(files: FileSystem, path: str) -> Iterator[tuple[dict[str, Any], NpzFile]]:
    """A checkpoint's `meta` and its arrays. A key that either lacks is reported as damage."""
    with reading(path):
        try:
            with files.open(path) as file, np.load(io.BytesIO(file.read())) as arrays:
                meta = json.loads(str(arrays["meta"]))
                if meta["format"] > FORMAT:
                    raise _unfit(path, f"has format {meta['format']}, from a newer wikigraph")
                yield meta, arrays
        except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
            raise _unfit(path, f"is damaged ({error})") from error


def _unfit(path: str, problem: str) -> InputError:
    return InputError(f"the checkpoint {path} {problem}. Remove it, or give `checkpoint=` another directory.")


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
