"""The list of files that `download` keeps in a directory.

By it, `download` tells its own files from the user's, and the readers of dumps notice that a part is absent.
"""

import json
import re
from dataclasses import asdict, dataclass, field

from wikigraph.errors import InputError
from wikigraph.read.source import Source

LIST_NAME = ".wikigraph-download.json"
# A month of page views is listed as a run of a wiki of this name.
VIEWS = "pageviews"
# Page views have a list of their own, so that they can share a directory with a dump.
VIEWS_LIST_NAME = ".wikigraph-download-views.json"
_FORMAT = 1
_MOST_BYTES = 1 << 24
_PLAIN_NAME = re.compile(r"\w+-[0-9][\w.-]{0,150}[a-z0-9]", re.ASCII)


@dataclass(frozen=True)
class ListedFile:
    """`algorithm` is that of its `checksum`. An export's list has no sizes, and a server may not tell them."""

    name: str
    size: int | None
    algorithm: str
    checksum: str

    @classmethod
    def without_checksum(cls, name: str, size: int) -> "ListedFile":
        """A bzip2 file for which no checksum is published. Its size and the checksums inside it must do."""
        return cls(name, size, algorithm="", checksum="")


@dataclass
class DownloadList:
    """The files of one run that were fetched into a directory, or are being fetched."""

    wiki: str
    date: str
    files: list[ListedFile] = field(default_factory=list)
    # For a file whose NAME.part was there before the file was listed, the bytes that it had. They may be the user's.
    inherited: dict[str, int] = field(default_factory=dict)
    # While this run is being moved in, the names of the older run's files, which are to be removed. Else None.
    replaces: list[str] | None = None

    @classmethod
    def read(cls, source: Source) -> "DownloadList":
        try:
            stored = json.loads(source.head(_MOST_BYTES))
            if stored["format"] > _FORMAT:
                raise InputError(f"{source.name} was written by a newer release of wikigraph. Upgrade.")
            files = [ListedFile(**each) for each in stored["files"]]
            inherited = {name: int(size) for name, size in stored["inherited"].items()}
            replaces = None if stored["replaces"] is None else list(stored["replaces"])
            names = [each.name for each in files] + (replaces or [])
            if not all(map(is_plain_name, names)):
                raise ValueError("a name is a path")
            return cls(stored["wiki"], stored["date"], files, inherited, replaces)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{source.name} is not the list of files that `download` writes. Remove it.") from error

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT, **asdict(self)}, indent=1) + "\n"

    def file_named(self, name: str) -> ListedFile | None:
        return next((each for each in self.files if each.name == name), None)


def is_plain_name(name: str) -> bool:
    """Whether it is named as a run's files are, and so means a file in the directory itself on any system."""
    return bool(_PLAIN_NAME.fullmatch(name))
