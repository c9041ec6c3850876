"""The links that MediaWiki sees in a page's own text.

The rules are stated in Python. Start at `rules.text_links`, which applies the steps in this order:

1. `markup` deals with comments, tags and templates.
2. `brackets` finds what double brackets enclose.
3. `rules` decides what kind of link a target makes. It also tells whether a page is a redirect.
4. `titles` turns a target into the title that it means.

`templates` states which templates a page uses.

The other modules apply those rules fast:

- `scanner` is the way in. It runs the kernels, and applies the rules in Python to whatever they hand back.
- `kernels/` takes the common cases. `tables` lays out a wiki's names and prefixes for it.
- `items` is the kernels' output, and `labels` takes the links' labels out of that.
- `block` is the result: pages with the targets of their links.
"""
