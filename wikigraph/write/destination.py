"""What an output path means."""

import logging
import os
import re
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from minispark.fs import FileSystem, LocalFileSystem, PathLike, is_part, without_file_scheme
from wikigraph.errors import OutputError, UsageError
from wikigraph.io.paths import reading
from wikigraph.options import FormatOptions
from wikigraph.options.formats import AnswerFormatOptions
from wikigraph.write.protocols import ResultWriter
from wikigraph.write.result import Form

log = logging.getLogger(__name__)

_TEXT_FILE = re.compile(r"\.(tsv|csv|txt|jsonl|graphml|wiki|wikitext)(\.gz|\.bz2|\.zst)?\Z", re.IGNORECASE)
_FORMAT_OF_ENDING = {"txt": "tsv", "wiki": "wikitext"}
_ONLY_FOR_ANSWERS = "wikitext", "xlsx"
_GRAPHML_ADVICE = "GraphML is one file of links. Write it with linkgraph or links, to a name that ends in .graphml"


@dataclass(frozen=True)
class Destination:
    """Where an output goes, and what it is to be. Without a `format`, text is tab-separated and has no header."""

    name: str
    form: Form
    files: FileSystem
    format: str | None = None

    @classmethod
    def at(cls, engine: ResultWriter, path: PathLike, form: Form | None = None) -> "Destination":
        """The destination of a job. Its form is told from the name, unless one is given."""
        return cls.on(engine.file_system, path, form)

    @classmethod
    def on(cls, file_system: Callable[[str], FileSystem], path: PathLike, form: Form | None = None) -> "Destination":
        """As `at`, where there is no engine. `file_system` gives the file system that has a name."""
        name = without_file_scheme(path)
        if not name:
            raise UsageError("the output path is empty")
        if name == "-" or _is_device_or_pipe(name):
            return cls(name, Form.STREAM, LocalFileSystem())
        files = file_system(name)
        with reading(name):
            is_directory = files.is_directory(name)
        return cls(name, form or _form_of_name(name, is_directory), files)

    def formatted(self, given: str | None, *, course_step: bool, of_links: bool = False) -> "Destination":
        """A job's destination with the format that is given, or else with the one that its name asks for.

        Args:
            course_step: the job is linkgraph, pagerank or watch. The course's assignment asks these three for
                tab-separated rows under a name in .csv. For every other job, that name means real CSV.
            of_links: the rows are links, so they can be written as GraphML.
        """
        FormatOptions(format=given)  # type: ignore[arg-type]  # Raises if there is no such format.
        named = self._format_of_name()
        if named in _ONLY_FOR_ANSWERS:
            raise UsageError(
                f"{self.name} asks for {named}, which only the questions to an index write, such as pages and links. "
                "End the name in .tsv, .csv, .jsonl or .parquet"
            )
        chosen = self._chosen_format(given, of_links=of_links)
        if chosen == "csv" and not given and course_step:
            log.info('%s is tab-separated, as this job always writes it; `format="csv"` gives commas', self.name)
            chosen = "tsv"
        return replace(self, format=None if chosen == "tsv" else chosen)

    def formatted_for_answer(self, given: str | None, *, of_links: bool = False) -> "Destination":
        """As `formatted`, for the answer to a question. An answer has a header, and two more formats."""
        AnswerFormatOptions(format=given)  # type: ignore[arg-type]  # Raises if there is no such format.
        chosen = self._chosen_format(given, of_links=of_links)
        is_named_xlsx = self._format_of_name() == "xlsx"
        if is_named_xlsx and chosen != "xlsx":
            raise UsageError(f'{self.name} asks for a spreadsheet, but `format="{chosen}"` is text. Leave one out')
        if chosen == "xlsx" and not is_named_xlsx and self.form is not Form.STREAM:
            raise UsageError(f"a spreadsheet is one file whose name ends in .xlsx, and {self.name} does not")
        if chosen == "wikitext" and self.form is Form.PARTS:
            raise UsageError(f"wikitext is one file, and {self.name} asks for a directory. End the name in .wiki")
        return replace(self, format=chosen)

    def _chosen_format(self, given: str | None, *, of_links: bool) -> str | None:
        """None for Parquet."""
        if self.form is Form.PARQUET:
            if given:
                raise UsageError(f"`format=` is for text, and {self.name} is Parquet")
            return None
        chosen = given or self._format_of_name()
        if chosen == "graphml" and (not of_links or self.form is Form.PARTS):
            raise UsageError(_GRAPHML_ADVICE)
        return chosen

    def _format_of_name(self) -> str:
        if self.form is Form.WORKBOOK:
            return "xlsx"
        match = _TEXT_FILE.search(self.name)
        if self.form is not Form.TEXT or not match:
            return "tsv"
        ending = match[1].lower()
        return _FORMAT_OF_ENDING.get(ending, ending)

    @property
    def part_suffix(self) -> str:
        return f".{self.format or 'tsv'}"

    def refuse_inputs(self, engine: ResultWriter, inputs: Iterable[str]) -> None:
        """Raise if writing here would replace one of the inputs."""
        self.refuse(engine.file_system, inputs)

    def refuse(self, file_system: Callable[[str], FileSystem], inputs: Iterable[str]) -> None:
        """As `refuse_inputs`, where there is no engine."""
        if self.form is Form.STREAM:
            return
        existing = self.files.status(self.name)
        if not existing:
            return
        for name in inputs:
            clashing = [name]
            if is_part(os.path.basename(name)):  # Writing to a directory replaces the parts in it.
                clashing.append(os.path.dirname(name) or ".")
            if any(_identity(file_system, each) == existing.identity for each in clashing):
                raise UsageError(f"the output {self.name} is also an input; give another output")


def _form_of_name(name: str, is_directory: bool) -> Form:
    if is_directory or name.endswith(("/", os.sep)) or not Path(name).suffix:
        if os.path.isfile(name.rstrip("/" + os.sep)):
            raise OutputError(f"{name} is a file, but its name asks for a directory. End the name in .tsv.")
        return Form.PARTS
    if _TEXT_FILE.search(name):
        return Form.TEXT
    if name.lower().endswith(".parquet"):
        return Form.PARQUET
    if name.lower().endswith(".xlsx"):
        return Form.WORKBOOK
    raise UsageError(
        f"cannot tell what to write to {name}: end it in .tsv, .csv, .jsonl or .txt (and .gz, .bz2 or .zst), "
        "in .parquet, or in / for a directory of parts. The answer to a question can also be .xlsx or .wiki, "
        "and links can be .graphml"
    )


def _identity(file_system: Callable[[str], FileSystem], name: str) -> object:
    """What two names of one file have in common; None if there is no such file."""
    try:
        if name == "-":
            standard_input = os.fstat(0)
            return standard_input.st_dev, standard_input.st_ino
        status = file_system(name).status(name)
    except OSError:  # An input that cannot be reached is reported when it is read.
        return None
    return status.identity if status else None


def _is_device_or_pipe(name: str) -> bool:
    if name in ("/dev/stdout", "/dev/stderr", os.devnull) or name.startswith("/dev/fd/"):
        return True
    try:
        mode = os.stat(name).st_mode
    except OSError:
        return False
    return not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)
