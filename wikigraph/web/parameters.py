"""Reads a request's parameters, and bounds them."""

import re
from collections.abc import Iterable
from typing import Any

from wikigraph.errors import UsageError

MOST_ROWS = 1000
_LONGEST_TEXT = 1000
_COUNTS = {"limit": MOST_ROWS, "offset": 1 << 31, "depth": 1000}
_SWITCHES = "orphans", "dead_ends", "reverse"
_TRUTHS = {"1": True, "true": True, "on": True, "0": False, "false": False}


def parsed(given: Iterable[tuple[str, str]], known: list[str]) -> dict[str, Any]:
    """Those that are set. A form sends its empty fields too."""
    asked: dict[str, Any] = {}
    for name, text in given:
        if name not in known:
            raise UsageError(f"{name[:50]!r} is no parameter here; it takes {', '.join(known) or 'none'}")
        if name in asked:
            raise UsageError(f"{name} is given twice")
        if text and (value := _value(name, text)) is not False:
            asked[name] = value
    return asked


def required(asked: dict[str, Any], name: str) -> str:
    if name not in asked:
        raise UsageError(f"the parameter {name} is missing")
    return str(asked[name])


def _value(name: str, text: str) -> Any:
    if name in _COUNTS:
        if not re.fullmatch("[0-9]{1,10}", text) or int(text) > _COUNTS[name]:
            raise UsageError(f"{name} must be a whole number from 0 to {_COUNTS[name]:,}")
        return int(text)
    if name in _SWITCHES:
        if text.lower() not in _TRUTHS:
            raise UsageError(f"{name} must be 1 or 0")
        return _TRUTHS[text.lower()]
    if len(text) > _LONGEST_TEXT:
        raise UsageError(f"{name} can have at most {_LONGEST_TEXT:,} characters")
    return text
