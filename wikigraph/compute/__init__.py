"""Algorithms. Each takes a graph and gives columns of values for its pages, and none reads or writes a file.

measures             the algorithms that `wikigraph measure` offers. Add yours here
pagerank, ranking    one round of PageRank, and a whole run. `dynamic` is the run that updates only some pages
hits, components     hubs and authorities; weakly connected components
reach                depths and the bow tie, by the searches in `search_kernels`
harmonic             harmonic centrality, by HyperBall
mapping/             topics, and a place for each page on a map
adjacency            the form of a graph that those three take: whole, and on the driver
suggesting/          the links that articles lack, learnt from those that they have
summing              adds up a value over each page's backlinks, which is most of PageRank and of HITS
vertex/              runs a vertex program, the general form of such algorithms
checkpoint           what an algorithm asks of the place where its progress is saved
"""
