"""The errors that wikigraph reports. Each message names the file, the place and the way out.

A message names a parameter as `limit=`, or with a value as `rules="mediawiki"`. The command line shows these as flags.
"""

import re

from minispark import PermanentError

# What a terminal would obey, what would break a line or turn the rest of it around, and what UTF-8 cannot hold.
_HARMFUL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Log a warning with this as its `extra`, and the command line shows it as a note.
AS_A_NOTE = {"label": "note"}


def quoted(title: str) -> str:
    """A title for a message. Unlike `repr`, it keeps the joiners and spaces that belong to a script's spelling."""
    mark = '"' if "'" in title and '"' not in title else "'"
    return mark + _HARMFUL.sub(lambda match: repr(match[0])[1:-1], title) + mark


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A count for a message, as in "1 page" and "1,200 pages"."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{count:,} {noun}"


class WikigraphError(PermanentError):
    """A job cannot give a right answer."""


class InputError(WikigraphError):
    """An input is missing, damaged or of the wrong kind."""


class TruncatedInputError(InputError):
    """An input ends early."""


class OldIndexError(InputError):
    """A question needs a fact that an index of an earlier format did not keep."""


class NoMapError(InputError):
    """A question needs the map of an index that has none."""


class NoMentionsError(InputError):
    """The index has no suggested links. `Index.mentions` finds them."""


class UnknownTitleError(InputError, KeyError):
    """A typed title names no page, or several. `near` has titles that it may mean."""

    def __init__(self, message: str, typed: str = "", near: list[str] | None = None) -> None:
        super().__init__(message)
        self.typed, self.near = typed, near or []

    def __str__(self) -> str:
        return str(self.args[0])  # A KeyError would quote it.


class MissingPageError(UnknownTitleError):
    """A typed title is that of a missing page. `title` is its spelling in the wiki, and `links` pages link to it.

    `row` is its row among the index's wanted pages.
    """

    def __init__(
        self,
        message: str,
        typed: str = "",
        near: list[str] | None = None,
        title: str = "",
        links: int = 0,
        row: int = 0,
    ) -> None:
        super().__init__(message, typed, near)
        self.title = title
        self.links = links
        self.row = row


class DownloadError(WikigraphError):
    """A server does not give what is asked for."""


class OutputError(WikigraphError):
    """The result cannot be written."""


class UsageError(WikigraphError, ValueError):
    """Options that make no sense, alone or together."""


class SparkError(WikigraphError):
    """Apache Spark failed in a way that is not known here. All that it said is in the error's cause."""
