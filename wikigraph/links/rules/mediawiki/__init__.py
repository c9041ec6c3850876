"""The links that MediaWiki sees in a page's own text.

`markup`, `brackets`, `titles` and `rules` state the rules, in the order in which they apply. `scanner` lets
kernels take the common cases, and `resolving` follows redirects on the engine.
"""
