"""Vertex programs, after GraphLab and PowerGraph.

`program` has what a user writes, and `steps` runs it in the driver. `following` is the work of the tasks, on the lists
of neighbours that `edges` makes. `colouring` serves the consistency models, and `fingerprint` the checkpoints.
"""
