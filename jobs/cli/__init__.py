"""What the jobs share.

running      parses a job's arguments, runs it, and turns each way of ending into a message and a status
arguments    flags, most of them made from the library's options
console      standard error: progress, the summary, warnings and errors
engines      the flags that size the engine, and the context that they open; `spark` has Apache Spark's side
indexes      the `Index` that a question is put to, or a temporary one of a graph file
answers      a question's rows, to a file or the screen; `terminal_table` aligns them
list_view    the rank list on a terminal
classic      what the classic course jobs have in common
"""
