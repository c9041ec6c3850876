"""The errors that wikigraph reports. Each message names the file, the place and the way out."""

from minispark import PermanentError


class WikigraphError(PermanentError):
    """A job cannot give a right answer."""


class InputError(WikigraphError):
    """An input is missing, damaged or of the wrong kind."""


class TruncatedInputError(InputError):
    """An input ends early."""


class OutputError(WikigraphError):
    """The result cannot be written."""


class UsageError(WikigraphError, ValueError):
    """Options that make no sense, alone or together."""
