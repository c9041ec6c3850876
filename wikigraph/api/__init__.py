"""The public classes. They are thin fronts, which import what they need only when they run.

`index` has `Index`. `linkgraph`, `pagerank` and `ranklist` are the course's three steps, and `hits` and
`vertex_program` the other jobs on a graph.

An algorithm touches no file, so the steps around one are here too: `ranking_job`, `components` and `page_columns` load
a graph and write its rows, and `checkpoint_file` saves a run's progress.
"""
