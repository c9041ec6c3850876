"""Titles that a graph has percent-encoded, as do those that were scraped from pages' addresses."""

import re
import string
from collections.abc import Iterator
from itertools import product
from urllib.parse import quote, unquote

# The punctuation that each of the usual encoders leaves as it is.
_LEFT_AS_IT_IS = (
    "*",  # Java's URLEncoder
    "",  # Python's quote, with nothing safe
    "/",  # Python's quote
    "!'()*",  # JavaScript's encodeURIComponent
    "!#$&'()*+,/:;=?@",  # JavaScript's encodeURI
    "!$()*,/:;@",  # MediaWiki
    "!$&'()*+,/:;=@",  # DBpedia
    string.punctuation,  # An encoder of letters only
)


def as_read(title: str) -> str:
    """A graph's title for a reader, with spaces for its underscores and letters for its percent codes.

    Underscores at an end or in a row, as in `__init__`, stand for no spaces in a wiki's address, and are kept.
    """
    decoded = unquote(title)
    was_encoded = decoded.isprintable() and "\ufffd" not in decoded
    return re.sub("(?<=[^_])_(?=[^_])", " ", decoded if was_encoded else title)


def encodings_of(text: str) -> list[str]:
    """The ways in which a graph may have encoded a text, as typed or with the usual capitals."""
    casings = text, text.lower(), text.capitalize(), text.title()
    try:
        encodings = [encoded for cased in casings for encoded in _encoded(cased)]
    except UnicodeEncodeError:  # The text came from bytes that were not UTF-8.
        return []
    # Titles are looked up without regard to the case of ASCII letters, so one of each lower-case form is enough.
    by_lower_case = {encoded.lower(): encoded for encoded in encodings if "%" in encoded and encoded != text}
    return list(by_lower_case.values())


def _encoded(text: str) -> Iterator[str]:
    """The text as each encoder writes it, with underscores and with spaces between its words."""
    for space, safe in product("_ ", _LEFT_AS_IT_IS):
        spaced = text.replace("_", " ").replace(" ", space)
        yield quote(spaced, safe)
        # An internationalised address (IRI) keeps its letters, and encodes only punctuation.
        yield "".join(quote(character, safe) if character.isascii() else character for character in spaced)
