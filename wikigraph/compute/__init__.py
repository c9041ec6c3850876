"""What is computed on a graph: PageRank, vertex programs and components."""
