"""Takes the prose out of a page's wikitext. `wiki.prose` says what prose is, and lists its marks.

Where wikitext is malformed or unusual, text is rather left out. That costs a suggestion, where a link in the wrong
place would break a page.

- `scanner` is the way in. It gives each page's prose beside its links.
- `line_kernels` has the kernel, `write_pages`, and tells paragraphs from headings, lists and tables.
- `inline_kernels` deals with the markup inside a line.
- `tables` lays out the tags and entities of HTML for those two.
"""
