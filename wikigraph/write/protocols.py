"""What writing a result asks of the engine that computes it."""

from typing import TYPE_CHECKING, Protocol

from minispark.fs import FileStatus, FileSystem
from wikigraph.write.result import Form, Result

if TYPE_CHECKING:
    from wikigraph.write.printers.rows import Printer


class ResultWriter(Protocol):
    """The part of an `Engine` that outputs use. `inputs` has each input file as it was before it was read."""

    inputs: dict[str, FileStatus]

    def file_system(self, name: str) -> FileSystem:
        """The file system that has this file. Raises if the engine cannot use it."""

    def write(self, result: Result, path: str, form: Form, printer: "Printer | None") -> None:
        """Compute a result into a new file or directory. Without a printer, text is tab-separated rows alone."""

    def check_inputs(self) -> None:
        """Raise if an input has changed. Call it before a result is given out."""
