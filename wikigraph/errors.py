"""The errors that wikigraph reports. Each message names the file, the place and the way out.

A message names a parameter as `limit=`, or with a value as `rules="mediawiki"`. The command line shows these as flags.
"""

from minispark import PermanentError


class WikigraphError(PermanentError):
    """A job cannot give a right answer."""


class InputError(WikigraphError):
    """An input is missing, damaged or of the wrong kind."""


class TruncatedInputError(InputError):
    """An input ends early."""


class UnknownTitleError(InputError, KeyError):
    """A typed title names no page, or several. `near` has titles that it may mean."""

    def __init__(self, message: str, typed: str = "", near: list[str] | None = None) -> None:
        super().__init__(message)
        self.typed, self.near = typed, near or []

    def __str__(self) -> str:
        return str(self.args[0])  # A KeyError would quote it.


class DownloadError(WikigraphError):
    """A server does not give what is asked for."""


class OutputError(WikigraphError):
    """The result cannot be written."""


class UsageError(WikigraphError, ValueError):
    """Options that make no sense, alone or together."""


class SparkError(WikigraphError):
    """Apache Spark failed in a way that is not known here. All that it said is in the error's cause."""
