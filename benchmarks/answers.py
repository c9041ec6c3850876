"""When two programs' outputs count as the same answer."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv


def files_of(path):
    return sorted(Path(path).glob("part-*")) if Path(path).is_dir() else [Path(path)]


def digest(path):
    """Equal if the bytes are, however they are cut into parts."""
    running = hashlib.sha256()
    for part in files_of(path):
        with open(part, "rb") as file:
            while data := file.read(1 << 24):
                running.update(data)
    return running.hexdigest()


class Ranks:
    """Equal if the titles are, and each rank is within a relative 1e-9."""

    def __init__(self, table):
        self.table = table

    @classmethod
    def read(cls, path):
        options = (
            pa.csv.ReadOptions(column_names=["title", "rank"]),
            pa.csv.ParseOptions(delimiter="\t", quote_char=False),
            pa.csv.ConvertOptions(column_types={"title": pa.large_string(), "rank": pa.float64()}),
        )
        return cls(pa.concat_tables(pa.csv.read_csv(part, *options) for part in files_of(path) if part.stat().st_size))

    def __eq__(self, other):
        ours, theirs = self.table, other.table
        places = pc.index_in(theirs["title"], ours["title"]).fill_null(-1).to_numpy()
        if not np.array_equal(np.sort(places), np.arange(len(ours))):
            return False
        return np.allclose(ours["rank"].to_numpy()[places], theirs["rank"], rtol=1e-9, atol=0)
