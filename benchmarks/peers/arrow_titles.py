"""Reading, numbering and writing titles with PyArrow, for the peers that work on integers."""

import numpy as np
import pyarrow as pa
import pyarrow.csv


def read_graph(path):
    """The distinct titles, and each row's source and target as numbers among them."""
    table = pa.csv.read_csv(
        path,
        pa.csv.ReadOptions(column_names=["source", "target"]),
        pa.csv.ParseOptions(delimiter="\t", quote_char=False),
        pa.csv.ConvertOptions(column_types={"source": pa.string(), "target": pa.string()}),
    )
    encoded = pa.chunked_array(table["source"].chunks + table["target"].chunks).dictionary_encode()
    del table
    ids = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    return encoded.chunks[-1].dictionary, *np.split(ids, 2)


def write_ranks(titles, ranks, path):
    options = pa.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    pa.csv.write_csv(pa.table({"title": titles, "rank": ranks}), path, options)
