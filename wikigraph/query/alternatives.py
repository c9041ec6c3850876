r"""In the value of a filter, `A|B` means "A or B", and `\|` is the bar itself."""

import os
import re

from wikigraph.errors import UsageError, quoted

_BAR = re.compile(r"(?<!\\)\|")


def alternatives_in(value: str) -> list[str]:
    r"""The texts between the bars, without the spaces beside those.

    >>> alternatives_in(r"Sun | Moon|a\|b")
    ['Sun', 'Moon', 'a|b']
    """
    if not isinstance(value, str):
        raise TypeError(f"a filter's value is a string, which {value!r} is not")
    parts = _BAR.split(value)
    if len(parts) > 1:
        parts = [part.strip() for part in parts]
        if not all(parts):
            raise UsageError(rf'{quoted(value)} has nothing on one side of a bar. A bar means "or", and \| is a bar')
    return [part.replace(r"\|", "|") for part in parts]


def literal(text: str) -> str:
    """A filter's value that means this very text."""
    return text.replace("|", r"\|")


def paths_in(value: str | os.PathLike[str]) -> list[str]:
    """The alternatives in a value that names files. A file that has the value as its very name is taken whole."""
    path = os.fspath(value)
    return [path] if os.path.exists(path) else alternatives_in(path)
