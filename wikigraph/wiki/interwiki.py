"""Interwiki prefixes, such as `de:` and `wikt:`, which lead a link to another site.

No dump has its wiki's own list, so `interwiki.txt` has Wikimedia's.
"""

from functools import cache
from importlib import resources
from typing import NamedTuple


class Prefixes(NamedTuple):
    languages: frozenset[str]
    wikimedia_projects: frozenset[str]
    other_sites: frozenset[str]

    def all(self) -> frozenset[str]:
        return self.languages | self.wikimedia_projects | self.other_sites


@cache
def wikimedia_prefixes() -> Prefixes:
    text = resources.files(__package__).joinpath("interwiki.txt").read_text("utf-8")
    _credit, *sections = text.split("\n\n")
    groups = []
    for section in sections:
        _heading, _, words = section.partition("\n")
        groups.append(frozenset(word.replace("_", " ") for word in words.split()))
    return Prefixes(*groups)
