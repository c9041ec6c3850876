"""The index on disk: its format, and reading it by mapping. Nothing here loads a kernel or starts an engine.

    layout, manifest               the files of an index, and the list of them with their checksums
    store                          `Store`, an open index, which `opening` maps
    tables, lists, names, missing  its parts: Arrow tables, lists of links, and the search for a title
    scanning                       reads a column of a table on several threads
    redirects                      all redirects, the broken ones too, as one stream of rows
    writing, replacing             writes an index's files, and tells which old ones they may replace
    column_files, column_writing   the files of added columns
    map_files                      which of those make a map, and its legend
    mention_files                  which of them hold the suggested links and the anchors

Every number from a file reaches memory only through NumPy's or Python's checked indexing, or through an Arrow array
that has been validated. So a damaged file can raise, but not crash.
"""
