"""The common cases of MediaWiki's link rules. The modules beside this folder state them; these must agree with it.

What a kernel is not sure of it hands back: a target, a tag with lines, a picture's parameters, or a whole page.
"""

# The marks of preprocessed text. LINES holds the place of a tag with lines that is left to Python.
OPEN, CLOSE, HIDDEN, LINES = 1, 2, 3, 4
# In place of a position: Python must read this page, or the output has no more room.
UNSURE, NO_ROOM = -1, -2
