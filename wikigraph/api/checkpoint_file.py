"""Checkpoints as files in a directory.

A checkpoint is one .npz file. Its array `meta` is JSON with these keys, and with the small numbers of the run's state:

- `format`: 2. Format 1 differs only in that it cannot have the array `links`.
- `graph`: a digest of the graph's titles, links and weights.
- `sums`: how the weights of repeated rows were added, which the digest depends on. Without it, `Sums.IN_ORDER`.
- `settings`: all else that decides the run's result.

The state depends on the kind of run:

- `pagerank.npz` has the numbers `changes` and `spread`, and the array `shares`, by page id. The last round's ranks are
  computed again from these, to the same bits.
- `program.npz` has the number `step`, the arrays `values` and `active`, by page id, and any data of the `links`.
"""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from minispark.fs import Commit, FileSystem, PathLike
from wikigraph.columns.strings import Strings
from wikigraph.compute.checkpoint import PARAMETERS, Checkpoint, RunSettings, RunState
from wikigraph.errors import InputError
from wikigraph.graph.graph import Backlinks, Graph, Sums
from wikigraph.graph.partitions import Partitions
from wikigraph.io.paths import reading
from wikigraph.options import WeightOptions
from wikigraph.read.graphs import load_graph
from wikigraph.read.tables.inputs import Table
from wikigraph.write.output import writing

FORMAT = 2


class RunKind(StrEnum):
    """The kinds of run that can resume. Each value is the name of that kind's file."""

    PAGERANK_ROUNDS = "pagerank.npz"
    VERTEX_PROGRAM = "program.npz"


def load_with_checkpoint(
    table: Table, options: WeightOptions, directory: PathLike | None, kind: RunKind, *, keep_repeats: bool = False
) -> tuple[Graph, Checkpoint | None]:
    """Load a graph, and open the checkpoint of a run on it. Without a `directory` there is no checkpoint.

    The file is read first, because the graph has the same bits again only if its weights are added as they were then.
    """
    if directory is None:
        return load_graph(table, options, keep_repeats=keep_repeats), None
    path = f"{os.fspath(directory).rstrip('/') or '.'}/{kind}"
    files = table.engine.file_system(path)
    saved = _read(files, path) if files.status(path) else None
    sums = saved.sums if saved else Sums.EXACT
    graph = load_graph(table, options, keep_repeats=keep_repeats, sums=sums)
    return graph, CheckpointFile(files, path, _graph_digest(graph), graph.sums, saved)


@dataclass(frozen=True)
class SavedRun:
    """All that a checkpoint's file holds."""

    graph_digest: str
    sums: Sums
    settings: RunSettings
    state: RunState


class CheckpointFile:
    """A `Checkpoint` whose name is its path. `saved` is what the file held when it was opened."""

    def __init__(self, files: FileSystem, path: str, graph_digest: str, sums: Sums, saved: SavedRun | None) -> None:
        self.name = path
        self._files = files
        self._graph_digest = graph_digest
        self._sums = sums
        self._saved = saved

    def resume(self, settings: RunSettings) -> RunState | None:
        saved = self._saved
        if saved is None:
            return None
        self._saved = None  # The arrays are large, and from here on only the run should keep them alive.
        if saved.graph_digest != self._graph_digest:
            raise self.unfit("is of another graph")
        differences = _differences(saved.settings, settings)
        if differences:
            raise self.unfit(f"was made with other flags ({', '.join(differences)})")
        return saved.state

    def save(self, settings: RunSettings, state: RunState) -> None:
        meta = {"format": FORMAT, "graph": self._graph_digest, "sums": self._sums, "settings": settings}
        arrays: dict[str, Any] = {"meta": np.array(json.dumps(meta | state.numbers))} | state.arrays
        with writing(self.name), Commit(self._files) as commit, self._files.create(commit.file(self.name)) as file:
            np.savez(file, **arrays)

    def unfit(self, problem: str) -> InputError:
        return _unfit(self.name, problem)


def _read(files: FileSystem, path: str) -> SavedRun:
    with reading(path):
        try:
            # NumPy seeks in the file, which a file at a URL may not allow.
            with files.open(path) as file, np.load(io.BytesIO(file.read())) as archive:
                meta = json.loads(str(archive["meta"]))
                if meta["format"] > FORMAT:
                    raise _unfit(path, f"has format {meta['format']}, from a newer wikigraph")
                arrays = {name: archive[name] for name in archive if name != "meta"}
            numbers = {key: meta[key] for key in meta if key not in ("format", "graph", "sums", "settings")}
            sums = Sums(meta.get("sums", Sums.IN_ORDER))
            return SavedRun(meta["graph"], sums, meta["settings"], RunState(numbers, arrays))
        except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
            raise _unfit(path, f"is damaged ({error})") from error


def _differences(saved: RunSettings, wanted: RunSettings) -> list[str]:
    """The name and the saved value of each setting that differs."""
    names = list(saved | wanted)
    if PARAMETERS not in saved:  # Early checkpoints of vertex programs lack this setting.
        names = [name for name in names if name != PARAMETERS]
    return [f"{name} {saved.get(name)}" for name in names if saved.get(name) != wanted.get(name)]


def _unfit(path: str, problem: str) -> InputError:
    return InputError(f"the checkpoint {path} {problem}. Remove it, or give `checkpoint=` another directory.")


def _graph_digest(graph: Graph) -> str:
    """The digest is made shard by shard, so that it does not depend on the number of partitions."""
    digests = graph.titles.join(graph.backlinks).flatMap(partial(_shard_digests, graph.partitions)).collect()
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _shard_digests(partitions: Partitions, joined: tuple[int, tuple[Strings, Backlinks]]) -> Iterator[bytes]:
    partition, (titles, links) = joined
    for start, stop in pairwise(partitions.shard_bounds(partition)):
        shard_titles = titles[start:stop]
        offsets = links.offsets[start : stop + 1]
        shard_links = slice(offsets[0], offsets[-1])
        digest = hashlib.sha256(shard_titles.joined())
        digest.update(shard_titles.offsets.data)
        digest.update(np.diff(offsets).data)
        digest.update(links.sources[shard_links].data)
        if links.weights is not None:
            digest.update(links.weights[shard_links].data)
        yield digest.digest()
