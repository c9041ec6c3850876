"""A query in DuckDB alone, with the page table's file as `pages`. Usage: PAGES.arrow QUERY OUT.tsv"""

import sys

import duckdb
import pyarrow as pa

database = duckdb.connect()
database.register("pages", pa.ipc.open_file(pa.memory_map(sys.argv[1])).read_all())
database.execute(f"copy ({sys.argv[2]}) to '{sys.argv[3]}' (delimiter '\t', header true, quote '')")
