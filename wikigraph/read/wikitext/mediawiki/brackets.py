"""Finds what double brackets enclose, in preprocessed wikitext."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

OPEN, CLOSE, HIDDEN = "\x01", "\x02", "\x03"

_TOKEN = regex.compile(rf"\[\[|\](?=\])|[{OPEN}{CLOSE}]")
_TARGET = regex.compile(r"[^\x00-\x1f\[\]{}|]*+")
_SCOPE_MARK = regex.compile(f"[{OPEN}{CLOSE}]")
_INNER_LINK = regex.compile(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")


class Bracketed(NamedTuple):
    """`[[target]]` or `[[target|label]]`, the label being `text[label:end]`.

    The target is None if it holds a character that none may. What `holds_links` is itself no link.
    """

    target: str | None
    label: int
    end: int
    holds_links: bool


@dataclass
class _Scope:
    """Where the text after the last unclosed `[[` starts, and that after the one before, which may be a picture."""

    inner: int | None = None
    outer: int | None = None


def find_bracketed(text: str) -> Iterator[Bracketed]:
    """In the order in which they close. The text is cut at each `[[`, from the left and without overlap."""
    scopes = [_Scope()]
    closed_at = -2
    for match in _TOKEN.finditer(text):
        token, at, scope = match[0], match.start(), scopes[-1]
        if token == OPEN:
            scopes.append(_Scope())
        elif token == CLOSE:
            scopes.pop()
        elif token == "[[":
            if scope.inner is not None:
                scope.outer = scope.inner
            scope.inner = match.end()
        elif at > closed_at + 1 and (start := scope.inner or scope.outer):
            end = _TARGET.match(text, start).end()  # type: ignore[union-attr]
            if text[end] == "|" and end + 1 == at:
                continue  # A label is not empty, so these brackets are its start.
            is_well_formed = end > start and (end == at or text[end] == "|")
            yield Bracketed(text[start:end] if is_well_formed else None, min(end + 1, at), at, scope.inner is None)
            closed_at = at
            if scope.inner is None:
                scope.outer = None
            scope.inner = None


def scope_ends(text: str) -> dict[int, int]:
    """For the place of each OPEN, that after its CLOSE."""
    ends, starts = {}, []
    for match in _SCOPE_MARK.finditer(text):
        if match[0] == OPEN:
            starts.append(match.start())
        else:
            ends[starts.pop()] = match.end()
    return ends


def link_parameters(text: str, start: int, end: int, ends: dict[int, int], words: frozenset[str]) -> Iterator[str]:
    """The values of `link=` among a picture's parameters, `text[start:end]`. `words` are the wiki's for "link".

    A link among the parameters stands for its label.
    """
    pieces: list[str] = []
    while (scope := text.find(OPEN, start, end)) >= 0:
        pieces += text[start:scope], HIDDEN
        start = ends[scope]
    for parameter in _INNER_LINK.sub(r"\1", "".join([*pieces, text[start:end]])).split("|"):
        name, _, value = parameter.strip(" \t\n").partition("=")
        if name in words and value:
            yield value
