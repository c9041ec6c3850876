"""The common cases of MediaWiki's link rules. `wikigraph.links.mediawiki` states them; these must agree with it.

What a kernel is not sure of it hands back: a target, a gallery, a picture's parameters, or a whole page.
"""

# The marks of preprocessed text. A tag with lines is left to Python, and LINES holds its place.
OPEN, CLOSE, HIDDEN, LINES = 1, 2, 3, 4
# In place of a position: Python must read this page, or the output has no more room.
UNSURE, NO_ROOM = -1, -2
