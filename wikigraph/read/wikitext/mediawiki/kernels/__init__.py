"""The common cases of MediaWiki's link rules, compiled. The modules beside this folder state the rules in Python.

The kernels must agree with that statement. Whatever they are not sure of they hand back to it: a target, a tag with
lines, a picture's parameters, or a whole page.

- `links` has the kernel, `read_pages`, and explains its output. It calls the helpers of the next four modules.
- `markup` preprocesses a page's text, as the module of that name outside this folder does.
- `titles` turns a target into a title, and explains the tables that describe a wiki.
- `encodings` decodes the percent codes and the entities in a target.
- `pictures` finds a picture's `link=` and a gallery's captions.
- `prefixes` has a second kernel, which finds interwiki prefixes in titles once the whole dump has been read.
"""

# The marks of preprocessed text. The first three are those of the rules in Python. LINES holds the place of a tag with
# lines, such as an image map, that is handed back.
OPEN, CLOSE, HIDDEN, LINES = 1, 2, 3, 4
# While templates are read, this stands in place of the space after a template's OPEN, as in the rules in Python.
NAME_FOLLOWS = 5
# A helper returns these in place of an index or a count: Python must read this page, or the output has no more room.
UNSURE, NO_ROOM = -1, -2
