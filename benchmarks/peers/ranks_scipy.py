"""Ten rounds with PyArrow (reading, numbering, writing) and SciPy. Usage: GRAPH.tsv OUT.tsv"""

import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import scipy.sparse

table = pa.csv.read_csv(
    sys.argv[1],
    pa.csv.ReadOptions(column_names=["source", "target"]),
    pa.csv.ParseOptions(delimiter="\t", quote_char=False),
    pa.csv.ConvertOptions(column_types={"source": pa.string(), "target": pa.string()}),
)
rows = len(table)
encoded = pa.chunked_array(table["source"].chunks + table["target"].chunks).dictionary_encode()
del table
titles = encoded.chunks[-1].dictionary
ids = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
links = scipy.sparse.csr_array((np.ones(rows), (ids[rows:], ids[:rows])), shape=(len(titles), len(titles)))
links.data[:] = 1
degrees = np.maximum(np.bincount(links.indices, minlength=len(titles)), 1)
ranks = np.ones(len(titles))
for _ in range(10):
    ranks = 0.15 + 0.85 * (links @ (ranks / degrees))
options = pa.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
pa.csv.write_csv(pa.table({"title": titles, "rank": ranks}), sys.argv[2], options)
