"""Folds titles into the keys by which an index is sorted: without case, underscores and any combining mark.

This is part of the format. It makes some different words equal, which `spelling` then tells apart.
"""

import unicodedata
from typing import Any

import numpy as np

from wikigraph.columns.arrow import offsets_of

# Letters whose stroke or ligature Unicode does not take apart.
PLAIN_LETTERS = dict(zip("øłđħŧıðǥƀɨæœþ’", [*"oldhtidgbi", "ae", "oe", "th", "'"], strict=True))
# A zero ends a folded title in a sort key, and a line feed stands between titles that are folded together.
_ASCII = {code: chr(code).lower() for code in range(128)} | {0: "\1", ord("_"): " "}
_ASCII_BYTES = np.array([*map(ord, _ASCII.values()), *range(128, 256)], np.uint8)


class Folding(dict[int, str]):
    """Each character's folded form. An index keeps those of its titles, since Python's Unicode tables change."""

    def __init__(self, letters: dict[str, str] | None = None) -> None:
        super().__init__(_ASCII | {ord(letter): folded for letter, folded in (letters or {}).items()})

    def __missing__(self, code: int) -> str:
        apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        kept = (each for each in apart if not unicodedata.combining(each) and unicodedata.category(each) != "Cf")
        return "".join(PLAIN_LETTERS.get(each, each) for each in kept).translate(_ASCII)

    @staticmethod
    def of(letters: set[str]) -> "Folding":
        unknown = Folding()
        return Folding({letter: unknown[ord(letter)] for letter in sorted(letters)})

    def letters(self) -> dict[str, str]:
        return {chr(code): folded for code, folded in self.items() if code > 127}

    def __reduce__(self) -> tuple[Any, ...]:
        return Folding, (self.letters(),)

    def __call__(self, title: str) -> str:
        return title.translate(self)

    def all(self, data: Any, offsets: Any) -> tuple[Any, Any, Any]:
        """Fold the strings `data[offsets[i]:offsets[i + 1]]`. Returns bytes, and each one's start and end in them."""
        data, starts, ends = data[: offsets[-1]], offsets[:-1].copy(), offsets[1:].copy()
        wide = np.flatnonzero(np.diff(np.searchsorted(np.flatnonzero(data > 127), offsets)))
        whole = data.tobytes()
        lines = b"".join(whole[a:b] + b"\n" for a, b in zip(starts[wide].tolist(), ends[wide].tolist(), strict=True))
        folded = self(lines.decode()).encode()
        bounds = len(data) + offsets_of([len(line) + 1 for line in folded.split(b"\n")[:-1]])
        starts[wide], ends[wide] = bounds[:-1], bounds[1:] - 1
        return np.frombuffer(whole.translate(_ASCII_BYTES.data) + folded, np.uint8), starts, ends


def letters_in(data: Any) -> set[str]:
    """The characters of some UTF-8 that are not ASCII."""
    return set(data[data > 127].tobytes().decode())


def rows_containing(folded: tuple[Any, Any, Any], text: str) -> Any:
    """Which of the strings that `Folding.all` gave hold a folded text."""
    (data, starts, ends), key = folded, text.encode("utf-8", "replace")
    if not key:
        return np.arange(len(starts))
    room = max(0, len(data) - len(key) + 1)
    hits = np.flatnonzero((data[:room] == key[0]) & (data[len(key) - 1 :][:room] == key[-1]))
    for offset in range(1, len(key) - 1):
        if len(hits):
            hits = hits[data[hits + offset] == key[offset]]
    hits = np.append(hits, len(data) + 1)
    return np.flatnonzero(hits[np.searchsorted(hits, starts)] + len(key) <= ends)
