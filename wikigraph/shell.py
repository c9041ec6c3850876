"""Command lines that a message offers, for the user to paste into this system's shell."""

import os
import re
import shlex

_ON_WINDOWS = os.name == "nt"
# What a shell passes on as it is, and what a POSIX shell acts on even between double quotes.
_PLAIN_WORD = re.compile(r"[\w./:=+-][\w./:=+~-]*")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


def shell_command(command: str, path: str, *more_words: str) -> str:
    """The line that runs one of wikigraph's commands on a path."""
    if path.startswith("-"):  # It would be taken for a flag.
        path = os.path.join(os.curdir, path)
    return " ".join(map(_as_one_word, ["wikigraph", command, path, *more_words]))


def _as_one_word(text: str) -> str:
    """Double quotes are preferred, as they are the ones that the shells of Windows know too."""
    if _ON_WINDOWS:
        escaped = text.replace('"', '""')
        return text if _PLAIN_WORD.fullmatch(text.replace("\\", "/")) else f'"{escaped}"'
    if _PLAIN_WORD.fullmatch(text):
        return text
    return shlex.quote(text) if _SPECIAL_IN_DOUBLE_QUOTES.search(text) else f'"{text}"'
