"""A graph on the engine: its pages numbered, and its links in lists. Nothing here reads a file.

graph        `Graph`, which every algorithm takes
partitions   how the pages' ids are laid out over the engine's partitions
builder      from blocks of links to a Graph, in four passes. Start here
dictionary   numbers the titles, for the builder and for the readers of wikis
sorting      sorts a partition's links into lists
weights      what the passes do besides, for links with weights
turning      the graph with its links reversed, or both ways
moving       takes pages and links to other ids
titles       the page that a typed title means
"""
