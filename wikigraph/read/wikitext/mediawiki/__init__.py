"""The links that MediaWiki sees in a page's own text.

`markup`, `brackets`, `titles` and `rules` state the rules, in the order in which they apply. `scanner` lets
the `kernels` take the common cases.
"""
