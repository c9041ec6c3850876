"""Saves the rounds of a run, so that it can resume.

Format 1 is one file, `pagerank.npz`, with the arrays `shares` and `meta`. `meta` is JSON: `format`, the
`graph`'s digest, the `settings`, the `changes` of the rounds so far and the `spread`. The last round's ranks are
pulled again from `shares` and `spread`, to the same bits. Shares are in the order of page ids.
"""

import hashlib
import json
import logging
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from minispark.formats.commit import staged_file
from wikigraph.blocks.strings import Strings
from wikigraph.errors import InputError
from wikigraph.files.output import writing
from wikigraph.files.source import PathLike, reading
from wikigraph.graph.bands import Bands
from wikigraph.graph.graph import Graph, InLinks
from wikigraph.ranking.rounds import Inflow

log = logging.getLogger(__name__)

FORMAT = 1


class Checkpoint:
    def __init__(self, directory: PathLike, graph: Graph, settings: dict[str, Any]) -> None:
        self._path = Path(directory, "pagerank.npz")
        digests = graph.titles.join(graph.links).flatMap(partial(_shard_digests, graph.bands)).collect()
        self._identity = {
            "format": FORMAT,
            "graph": hashlib.sha256(b"".join(digests)).hexdigest(),
            "settings": settings,
        }

    def save(self, changes: list[float], inflow: Inflow) -> None:
        meta = json.dumps(self._identity | {"changes": changes, "spread": inflow.spread})
        with writing(str(self._path)), staged_file(self._path) as staged, open(staged, "wb") as file:
            np.savez(file, meta=np.array(meta), shares=inflow.shares)

    def load(self, is_last: Callable[[list[float]], bool]) -> tuple[list[float], Inflow | None]:
        """The changes of the saved rounds, and the last one's inflow. `is_last` says where this run stops."""
        if not self._path.exists():
            return [], None
        with reading(str(self._path)):
            try:
                with np.load(self._path) as saved:
                    meta = json.loads(str(saved["meta"]))
                    self._check(meta, is_last)
                    shares = saved["shares"]
            except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
                raise self._unfit(f"is damaged ({error})") from error
        log.info("resuming after round %d, from %s", len(meta["changes"]), self._path)
        return meta["changes"], Inflow(shares, meta["spread"])

    def _check(self, meta: dict[str, Any], is_last: Callable[[list[float]], bool]) -> None:
        if meta["format"] > FORMAT:
            raise self._unfit(f"has format {meta['format']}, from a newer wikigraph")
        settings: Any = self._identity["settings"]
        if other := [f"{name} {value}" for name, value in meta["settings"].items() if settings[name] != value]:
            raise self._unfit(f"was made with other flags ({', '.join(other)})")
        if meta["graph"] != self._identity["graph"]:
            raise self._unfit("is of another graph")
        if any(is_last(meta["changes"][:count]) for count in range(len(meta["changes"]))):
            raise self._unfit(f"is of round {len(meta['changes'])}, past where these flags stop")

    def _unfit(self, problem: str) -> InputError:
        return InputError(f"the checkpoint {self._path} {problem}. Remove it, or give --checkpoint another directory.")


def _shard_digests(bands: Bands, joined: tuple[int, tuple[Strings, InLinks]]) -> Iterator[bytes]:
    """Shard by shard, so that the number of bands does not matter."""
    band, (titles, links) = joined
    for start, stop in pairwise(bands.shard_bounds(band)):
        names, offsets = titles[start:stop], links.offsets[start : stop + 1]
        digest = hashlib.sha256(names.joined())
        for array in (names.offsets, np.diff(offsets), links.sources[offsets[0] : offsets[-1]]):
            digest.update(array.data)
        yield digest.digest()
