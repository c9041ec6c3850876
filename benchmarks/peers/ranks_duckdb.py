"""Ten rounds in DuckDB, on integer ids. Usage: GRAPH.tsv OUT.tsv"""

import sys

import duckdb

db = duckdb.connect(config={"preserve_insertion_order": False})
columns = "{'source': 'text', 'target': 'text'}"
db.execute(f"create table rows as from read_csv(?, sep='\t', quote='', header=false, columns={columns})", [sys.argv[1]])
db.execute("""
    create table pages as
        select title, (row_number() over ())::int id from (select source title from rows union select target from rows);
    create table links as
        select distinct s.id source, t.id target
        from rows join pages s on source = s.title join pages t on target = t.title;
    create table degrees as select source id, count(*) n from links group by source;
    create table ranks as select id, 1.0::double rank from pages;
""")
for _ in range(10):
    db.execute("""
        create or replace table ranks as
        with shares as (select id, rank / n as part from ranks join degrees using (id)),
            got as (select target id, sum(part) amount from links join shares on source = id group by target)
        select id, 0.15 + 0.85 * coalesce(amount, 0) rank from pages left join got using (id)
    """)
db.sql("select title, rank from pages join ranks using (id)").write_csv(sys.argv[2], sep="\t", header=False)
