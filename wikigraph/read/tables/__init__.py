"""Reads tables: edge lists, adjacency lists and ranks, as text, as Parquet or in memory.

`inputs` is the way in. It finds the files of what was `given`, and cuts them into splits. A split gives blocks of
`rows.Rows`, and a job takes each block for links or for ranks.

How a text file is to be read is decided once, from its first lines:

    forms, list_forms    the known forms of a file, as tables. Start here to add one
    layout               `find_layout`, which goes through those tables and gives a `dialect.Dialect`
    sampling             `FileTop`, the first lines of a file, and the helpers that look at them
    layout_separator, layout_header, layout_columns, layout_values, layout_lists
                         the signs and the readings that are too long for a row of a table

The rows are then read by:

    text_splits, lines   byte ranges of a text file, and a block of whole lines
    line_kernels, arrow_csv, wide_lines, adjacency
                         the ways to cut lines into fields: plain TSV, quoted CSV, further columns, and lists
    arrow_splits, arrow_rows, index_splits
                         Parquet, a table in memory, and the ranks of an index
    distributed          a file that Hadoop cuts

Text and Arrow tables share `column_names` (which columns to read), `attributes` (weights, and the choice of rows),
`numbers` (decimal and thousands marks) and `places` (a column of places is no column of ranks).
"""
