"""Everything that reads an input.

Any file is opened as a `source`, and `kinds` tells what it is.
`directories` turns the paths that a user gives into files.

A wiki is read in three steps. `finding` sorts its files. A `plan` says what the job wants. `wikis` then
calls the reader of its row in `wiki_formats`, which gives a `ResolvedWiki`:

    xml_wiki/   from XML dumps, whose pages `xml/` reads and whose links `wikitext/` finds
    sql_wiki/   from MediaWiki's tables, whose rows `sql/` reads

`extraction` makes the rows of `linkgraph` from that, and `describing` says what was read. `siteinfo`, `site_files`,
`run_names`, `download_list`, `published_sums` and `wikibase` tell more about a dump than its pages do.

Other inputs are tables of rows:

    graphs         an edge list as a Graph. `tables/` reads edge lists and ranks, and `index_graph` an index's links
    keyed_tables   a user's table for `attach` and `lookup`, with `column_types`; `key_lists` has files of a key a line
    page_views/    Wikimedia's page views, for `attach`
"""
