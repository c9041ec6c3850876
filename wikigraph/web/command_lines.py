"""The commands that give the same rows as a screen, quoted for a POSIX shell."""

import shlex
from collections.abc import Iterator, Set
from typing import NamedTuple

from wikigraph.web.parameters import Asked


class CommandLine(NamedTuple):
    """A pasted list has no file, so the command names `list_files`, in which the user is to save those lists."""

    text: str
    list_files: list[str]


def command_line(command: str, directory: str, options: Asked) -> CommandLine:
    """`options` are the keyword arguments of the method of `Index`, each of which has a flag of its name."""
    words = ["wikigraph", command, f"./{directory}" if directory.startswith("-") else directory]
    list_files: list[str] = []
    for name, value in _each_value(options):
        flag = "--" + name.removesuffix("_").replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Set):
            list_files.append(f"list-{len(list_files) + 1}.txt")
            words += [flag, list_files[-1]]
        elif str(value).startswith("-"):  # As a word of its own, it would be taken for a flag.
            words.append(f"{flag}={value}")
        else:
            words += [flag, str(value)]
    return CommandLine(shlex.join(words), list_files)


def _each_value(options: Asked) -> Iterator[tuple[str, object]]:
    for name, given in options.items():
        values = given if isinstance(given, list | tuple) else [given]
        # An empty text or a count of 0 is the same as no flag, but a score of 0 is not.
        yield from ((name, value) for value in values if value or isinstance(value, float))
