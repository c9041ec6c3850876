"""Exceptions that change what the scheduler does."""


class PermanentError(Exception):
    """Base for failures that another attempt cannot mend, such as bad input: the job fails at once."""


class FormatError(PermanentError, ValueError):
    """A file is not in the format that it was read as."""


class WorkerDiedError(RuntimeError):
    """A worker process ended in the middle of a task."""


class BlockLostError(Exception):
    """A stored block could not be read back. The scheduler recomputes it from its lineage."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.path = path


class TaskCancelled(BaseException):
    """Unwinds a task whose job is over. Not an Exception, so that user code does not swallow it."""
