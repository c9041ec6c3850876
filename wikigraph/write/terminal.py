"""Titles on a terminal."""

import re

# The control characters but the tab and the newline, and those that change the direction of writing.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with escapes such as `\\x1b` for the characters that a terminal would obey instead of showing."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
