"""Looks at the text of a query, as DuckDB cuts it into tokens."""

from itertools import pairwise
from typing import NamedTuple

import duckdb

_NAMES = duckdb.token_type.identifier, duckdb.token_type.keyword  # `source` and `rank` are keywords.


class _SqlToken(NamedTuple):
    """`text` includes the spaces after the token."""

    kind: duckdb.token_type
    text: str


def words_of(query: str) -> list[str]:
    """The names and keywords of a query, in small letters. Texts and comments are left out."""
    return [token.text.strip().strip('"').lower() for token in _tokens(query) if token.kind in _NAMES]


def without_ending(query: str) -> str:
    """The query without its last semicolon and the comments around that. DuckDB fails on a comment after it."""
    for token in reversed(_tokens(query)):
        if token.kind != duckdb.token_type.comment and token.text.strip() != ";":
            break
        query = query.removesuffix(token.text)
    return query


def _tokens(query: str) -> list[_SqlToken]:
    encoded = query.encode()  # A token's place counts bytes.
    tokens = duckdb.tokenize(query)
    spans = pairwise([*(start for start, _kind in tokens), len(encoded)])
    return [
        _SqlToken(kind, encoded[start:stop].decode()) for (_, kind), (start, stop) in zip(tokens, spans, strict=True)
    ]
