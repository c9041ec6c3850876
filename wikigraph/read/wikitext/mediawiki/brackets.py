"""Finds what double brackets enclose, in wikitext that `markup` has preprocessed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

# The three marks of preprocessed text. `markup` explains them.
OPEN, CLOSE, HIDDEN = "\x01", "\x02", "\x03"

# For `]]`, only the first bracket is matched, so that `]]]` is tried at both its places.
_TOKEN = regex.compile(rf"\[\[|\](?=\])|[{OPEN}{CLOSE}]")
_TARGET = regex.compile(r"[^\x00-\x1f\[\]{}|]*+")
_SCOPE_MARK = regex.compile(f"[{OPEN}{CLOSE}]")
_INNER_LINK = regex.compile(r"\[\[(?:[^\[\]|]*+\|)?(?P<label>[^\[\]]*+)\]\]")


class Bracketed(NamedTuple):
    """`[[target]]` or `[[target|label]]`. The label is `text[label_start:label_end]`.

    The target is None if it is empty or has a character that no target may have. If the label `holds_links`, the
    whole is not a link, though it can be a picture with a caption.
    """

    target: str | None
    label_start: int
    label_end: int
    holds_links: bool


@dataclass
class _Scope:
    """The `[[` that are open in one scope, each as the index after it.

    Only the last two matter: `inner` may become a link, and `outer` a picture that has that link in its caption.
    """

    inner: int | None = None
    outer: int | None = None

    def open(self, start: int) -> None:
        if self.inner is not None:
            self.outer = self.inner
        self.inner = start

    def close(self) -> None:
        if self.inner is None:
            self.outer = None
        self.inner = None


def find_bracketed(text: str) -> Iterator[Bracketed]:
    """In the order in which they close. The text is cut at each `[[`, from the left and without overlap."""
    scopes = [_Scope()]
    end_of_last = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        scope = scopes[-1]
        if token == OPEN:
            scopes.append(_Scope())
        elif token == CLOSE:
            scopes.pop()
        elif token == "[[":
            scope.open(match.end())
        elif match.start() >= end_of_last:
            bracketed = _closed_at(text, match.start(), scope)
            if bracketed is not None:
                yield bracketed
                scope.close()
                end_of_last = match.start() + len("]]")


def _closed_at(text: str, end: int, scope: _Scope) -> Bracketed | None:
    """What the `]]` at the index `end` closes, if anything."""
    start = scope.inner or scope.outer
    if start is None:
        return None
    target = _TARGET.match(text, start)
    assert target  # The pattern matches the empty string too.
    target_end = target.end()
    has_label = text[target_end] == "|"
    label_start = min(target_end + 1, end)
    if has_label and label_start == end:
        return None  # A label is not empty, so these brackets are its start.
    is_well_formed = target_end > start and (has_label or target_end == end)
    return Bracketed(target[0] if is_well_formed else None, label_start, end, holds_links=scope.inner is None)


def scope_ends(text: str) -> dict[int, int]:
    """Maps the index of each OPEN to the index after its CLOSE."""
    ends = {}
    open_scopes = []
    for match in _SCOPE_MARK.finditer(text):
        if match[0] == OPEN:
            open_scopes.append(match.start())
        else:
            ends[open_scopes.pop()] = match.end()
    return ends


def link_parameters(text: str, start: int, end: int, ends: dict[int, int], words: frozenset[str]) -> Iterator[str]:
    """The values of `link=` among a picture's parameters, which are `text[start:end]`.

    `ends` are the `scope_ends` of the text, and `words` are the wiki's words for "link".
    """
    # A pipe inside a scope or a link does not separate parameters. A link stands for its label.
    parameters = _INNER_LINK.sub(r"\g<label>", _with_scopes_hidden(text, start, end, ends))
    for parameter in parameters.split("|"):
        name, _, value = parameter.strip(" \t\n").partition("=")
        if name in words and value:
            yield value


def _with_scopes_hidden(text: str, start: int, end: int, ends: dict[int, int]) -> str:
    pieces = []
    while (scope_start := text.find(OPEN, start, end)) >= 0:
        pieces.append(text[start:scope_start])
        start = ends[scope_start]
    pieces.append(text[start:end])
    return HIDDEN.join(pieces)
