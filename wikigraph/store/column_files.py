"""The files of added columns, and which of them count.

Each change to the columns only writes new files, so nothing that a reader has mapped is ever replaced. A file is an
Arrow IPC file that describes itself in its schema's metadata, and whose name holds a serial number and its checksum.
Of the files with one column's name, only the one with the highest serial number counts.
"""

import hashlib
import json
import re
import shlex
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import pyarrow as pa

from wikigraph.shell import shell_command
from wikigraph.store import layout
from wikigraph.store.manifest import Manifest
from wikigraph.store.tables import open_arrow

COLUMN_FORMAT = 1
# The types that an added column can have, and what users are told that they are.
TYPE_NAMES = {pa.int64(): "integer", pa.float64(): "float", pa.bool_(): "boolean", pa.large_string(): "text"}

_METADATA_KEY = b"wikigraph"
_CHECKSUM_DIGITS = 32
_FILE_NAME = re.compile(rf"added-(?P<serial>[0-9]{{4,}})-(?P<checksum>[0-9a-f]{{{_CHECKSUM_DIGITS}}})\.arrow")


class FileRole(StrEnum):
    # A user's column, or a column that a command computed. The file has a value for each row of a page table.
    ATTACHED = "attached"
    COMPUTED = "computed"
    # The file has no rows, and says that the column of its name has been taken off.
    REMOVED = "removed"
    # The file has the title and the id of each row of a page table. With those, a build can carry attached columns
    # over even if that page table is damaged or gone.
    KEYS = "keys"
    # The file has facts on the values of a computed column, such as the names of topics. It goes with that column.
    LEGEND = "legend"
    # The file has a table that a command computed, with rows of its own. `mention_files` describes the ones there are.
    TABLE = "table"


class AddedColumn(NamedTuple):
    """A column beside the page table's own. `command` is the one that makes it, as in `measure hits`.

    Its words are quoted as for a POSIX shell, on whatever system it was made.
    """

    name: str
    type: pa.DataType
    is_attached: bool
    command: str

    def command_for(self, index: str) -> str:
        """The whole command line for this system's shell, as in `wikigraph measure INDEX hits`."""
        try:
            job, *arguments = shlex.split(self.command)
        except ValueError:  # The file is damaged, which must not keep the index from being opened or built again.
            job, arguments = "measure", ["NAME"]
        return shell_command(job, index, *arguments)


@dataclass(frozen=True)
class ColumnFile:
    """A file whose description could be read. Its rows have not been checked."""

    file_name: str
    content: pa.Buffer
    schema: pa.Schema
    role: FileRole
    # The SHA-256 sum of each file of the index that the rows depend on. The page table is always one of those.
    belongs_to: dict[str, str]
    # The command that makes the column.
    command: str
    # In a file of keys, what the manifest said of the wiki.
    wiki: dict[str, str | None]
    # In a legend, the name of its column's file.
    legend_of: str
    # In a table, its name, and what its command wants to know beside the rows.
    table: str
    facts: dict[str, Any]

    @property
    def is_of_a_column(self) -> bool:
        return self.role not in (FileRole.KEYS, FileRole.LEGEND, FileRole.TABLE)

    @property
    def serial(self) -> int:
        return serial_of(self.file_name)

    @property
    def name(self) -> str:
        """The column's name."""
        return str(self.schema.names[0])

    @property
    def page_table(self) -> str:
        """The checksum of the page table whose rows these are."""
        return self.belongs_to[layout.PAGES]

    @property
    def column(self) -> AddedColumn:
        return AddedColumn(self.name, self.schema.types[0], self.role is FileRole.ATTACHED, self.command)

    def fits(self, manifest: Manifest) -> bool:
        """Whether it was made for this build of an index, or for one with the same bytes."""
        return self.belongs_to == checksums_in(manifest, self.belongs_to)

    def is_whole(self) -> bool:
        return has_its_checksum(self.file_name, self.content)


class ColumnFiles:
    """All the files of added columns in one directory. `contents` has their bytes, by their names."""

    def __init__(self, contents: dict[str, pa.Buffer]) -> None:
        self.contents = {name: contents[name] for name in sorted(contents, key=lambda name: (serial_of(name), name))}
        # For each file that cannot be read, a sentence that says why, and what to do.
        self.unreadable: dict[str, str] = {}
        self.readable: list[ColumnFile] = []
        for name, content in self.contents.items():
            try:
                self.readable.append(_described(name, content))
            except _NewerFormatError:
                self.unreadable[name] = f"{name} has a column in a newer format. Upgrade wikigraph to read it"
            except (ValueError, KeyError, TypeError, IndexError, OSError, pa.ArrowException):
                self.unreadable[name] = damage_notice(name)

    @property
    def next_serial(self) -> int:
        return max(map(serial_of, self.contents), default=0) + 1

    def current(self) -> list[ColumnFile]:
        """The file of each column that has not been replaced or removed, the oldest first."""
        return [file for file in self._newest() if file.role is not FileRole.REMOVED]

    def find(self, name: str) -> ColumnFile | None:
        """The current file of the column with this name, in any case."""
        return next((file for file in self.current() if name_key(file.name) == name_key(name)), None)

    def keys_of(self, page_table: str) -> ColumnFile | None:
        """A whole file of the keys of the page table with this checksum."""
        keys = (file for file in self.readable if file.role is FileRole.KEYS and file.page_table == page_table)
        return next((file for file in keys if file.is_whole()), None)

    def legend_of(self, column: ColumnFile) -> ColumnFile | None:
        return next((file for file in self.readable if file.legend_of == column.file_name), None)

    def newest_tables(self) -> dict[str, ColumnFile]:
        return {file.table: file for file in self.readable if file.role is FileRole.TABLE}

    def unneeded_beside(self, staying: list[ColumnFile]) -> list[str]:
        """The names of the readable files other than the `staying` ones, their keys and legends, the oldest first.

        Deleting them in that order never brings a column back, since a note of removal is newer than its column.
        """
        needed_keys = {file.page_table for file in staying if file.role is FileRole.ATTACHED}
        kept = {file.file_name for file in staying}
        for file in self.readable:
            # A file that cannot be read may be an attached column, and then needs its keys once it has been restored.
            if file.role is FileRole.KEYS and (file.page_table in needed_keys or self.unreadable):
                kept.add(file.file_name)
            if file.legend_of in kept:
                kept.add(file.file_name)
        return [file.file_name for file in self.readable if file.file_name not in kept]

    def _newest(self) -> list[ColumnFile]:
        columns = [file for file in self.readable if file.is_of_a_column]
        newest = {name_key(file.name): file for file in columns}
        return [file for file in columns if newest[name_key(file.name)] is file]


class _NewerFormatError(Exception):
    """A later release wrote the file."""


def name_key(name: str) -> str:
    """What is equal for two names of one column. Case does not count, as it does not in SQL."""
    return unicodedata.normalize("NFC", name.casefold())


def is_column_file(file_name: str) -> bool:
    return bool(_FILE_NAME.fullmatch(file_name))


def serial_of(file_name: str) -> int:
    return int(file_name.split("-")[1])


def file_name_for(serial: int, sha256: str) -> str:
    return f"added-{serial:04}-{sha256[:_CHECKSUM_DIGITS]}.arrow"


def has_its_checksum(file_name: str, content: pa.Buffer) -> bool:
    return file_name == file_name_for(serial_of(file_name), hashlib.sha256(content).hexdigest())


def damage_notice(file_name: str) -> str:
    return (
        f"{file_name}, a file of an added column, is damaged. Copy it again, or delete it and add the column again. "
        "If it was one of the files of `mentions`, run that again"
    )


def checksums_in(manifest: Manifest, file_names: Iterable[str]) -> dict[str, str]:
    """The checksums of those of the files that the index has."""
    return {name: manifest["files"][name]["sha256"] for name in file_names if name in manifest["files"]}


def metadata_for(role: FileRole, belongs_to: dict[str, str], **more: object) -> dict[bytes, bytes]:
    """The metadata by which a file describes itself."""
    about = {"format": COLUMN_FORMAT, "role": role, "belongs_to": belongs_to, **more}
    return {_METADATA_KEY: json.dumps(about).encode()}


def _described(file_name: str, content: pa.Buffer) -> ColumnFile:
    schema = open_arrow(content).schema
    about: dict[str, Any] = json.loads(schema.metadata[_METADATA_KEY])
    if about["format"] > COLUMN_FORMAT:
        raise _NewerFormatError
    file = ColumnFile(
        file_name=file_name,
        content=content,
        schema=schema.remove_metadata(),
        role=FileRole(about["role"]),
        belongs_to=dict(about["belongs_to"]),
        command=str(about.get("command", "")),
        wiki=dict(about.get("wiki", {})),
        legend_of=str(about.get("legend_of", "")),
        table=str(about.get("table", "")),
        facts=dict(about.get("facts", {})),
    )
    if not file.name or not file.page_table:
        raise ValueError("the file has no name or no page table")
    # Beside an index of format 1, a column may have a name that later page tables have too.
    is_name_free = file.name not in layout.FORMAT_1_COLUMNS[layout.PAGES]
    is_a_column = len(schema) == 1 and schema.types[0] in TYPE_NAMES and is_name_free
    if file.is_of_a_column and not is_a_column:
        raise ValueError("the file has no column that can be added")
    return file
