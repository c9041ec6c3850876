"""Wikimedia's SQL dumps of MediaWiki's tables.

`tables` finds them, `statements`, `syntax` and `tokenizer` read their rows, and `joining` makes a graph of those.
"""
