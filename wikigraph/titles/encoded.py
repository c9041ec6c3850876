"""Titles that a graph has percent-encoded, as do those that were scraped from pages' addresses."""

import string
from collections.abc import Iterator
from itertools import product
from urllib.parse import quote

# The punctuation that each of the usual encoders leaves as it is: Java's, Python's, JavaScript's two, MediaWiki's and
# DBpedia's; and all of it.
_LEFT_AS_IT_IS = "*", "", "/", "!'()*", "!#$&'()*+,/:;=?@", "!$()*,/:;@", "!$&'()*+,/:;=@", string.punctuation


def encodings_of(text: str) -> list[str]:
    """The ways in which a graph may have encoded a text, as typed or with the usual capitals."""
    try:
        found = [each for cased in (text, text.lower(), text.capitalize(), text.title()) for each in _encoded(cased)]
    except UnicodeEncodeError:  # Bytes that were not UTF-8.
        return []
    # Titles are looked up without regard to the case of ASCII letters, so one of each kind is enough.
    return list({each.lower(): each for each in found if "%" in each and each != text}.values())


def _encoded(text: str) -> Iterator[str]:
    for space, safe in product("_ ", _LEFT_AS_IT_IS):
        spaced = text.replace("_", " ").replace(" ", space)
        yield quote(spaced, safe)
        # An IRI keeps its letters, and encodes only punctuation.
        yield "".join(quote(character, safe) if character.isascii() else character for character in spaced)
