"""PageRank over a loaded graph, and blocks of ranked titles."""
