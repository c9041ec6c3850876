"""Everything that writes a result. `output` is the way in.

result        `Result`, a job's rows before they are computed
destination   what an output path means: a stream, a file or a directory of parts, and in which format
output        puts a result, or the answer to a question, at its destination, whole or not at all
writers       writes files from the driver: text, compressed text, parts and Parquet
printers/     the formats of text other than a job's own tab-separated rows: CSV, JSON Lines, GraphML
protocols     what this package asks of an engine
terminal      makes titles safe to show on a terminal
"""
