"""Everything that writes a result or an answer. `output` and `answers` are the ways in.

result        `Result`, a job's rows before they are computed
destination   what an output path means: a stream, a file or a directory of parts, and in which format
output        puts a result at its destination, whole or not at all
answers       does the same for the answer to a question, which is Arrow tables
documents     the bytes of one file of an answer, for a caller that sends them on itself
writers       writes files from the driver: text, compressed text, parts and Parquet
printers/     the formats of text other than a job's own tab-separated rows: CSV, JSON Lines, wikitext, GraphML
workbook      the format xlsx; `sheet_limits` says what it can hold
column_kinds  what the formats must know of a column, such as whether it holds titles
poster/       draws the map as a picture. It shares `map_colours` with the explorer
protocols     what this package asks of an engine
terminal      makes titles safe to show on a terminal
"""
