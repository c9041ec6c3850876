"""*Prose* is the running text of a page, in which a link could be made: its paragraphs, list items and table cells.

It is UTF-8 without wikitext. Control characters, which no dump can hold, mark what was there. Whatever lies between two
marks stands in the page's wikitext just so. A line feed ends a paragraph, a list item, a table's row or a heading.
"""

# Something that a reader sees is left out here, such as a template, a formula or an address.
GAP = 0x03
# Something that takes no room is left out here, such as a comment or a footnote. The letters on its two sides still
# make one word, but no link can be put around both.
SEAM = 0x06
# These two enclose the label of a link. Its ending follows them.
LINK_START = 0x0E
LINK_END = 0x0F
# Each of these two switches its style on or off, and is a seam too.
ITALIC = 0x10
BOLD = 0x11
# The next character was written as an entity, such as `&eacute;`.
ENTITY = 0x12
# A table's cell starts here.
CELL = 0x13
# These three start a line. A citation is a list item that has an address or the number of a publication.
# After HEADING comes a digit for the heading's level.
ITEM = 0x14
CITATION = 0x15
HEADING = 0x16
# A reader sees a new line here, but the paragraph, item or cell goes on, as after `<br>`.
BREAK = 0x17
