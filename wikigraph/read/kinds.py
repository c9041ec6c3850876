"""What a file is. This is the only place that tells so, by the file's name or by its first bytes.

To add a kind of input, add a row to `FileKind`. A reader asks for the kind of a file, and has only its own advice for
the kinds that it does not read.

First bytes are a *proof* or a *hint*. A table of links may start with any title, such as `[`, `<html>` or `12:3:`, so
the reader of tables goes by proofs alone. Hints serve to choose a reader for a wiki's files, and to word a refusal.
"""

import re
from dataclasses import dataclass
from enum import Enum

from wikigraph.errors import InputError
from wikigraph.io.compression import PACKED_SUFFIX
from wikigraph.io.text import encoding_of

# What `download` and browsers add to the name of a file until it is whole. The first is `download`'s.
UNFINISHED_SUFFIXES = (".part", ".crdownload", ".partial")
PARQUET_MAGIC = b"PAR1\x15"
HINT_BYTES = 1 << 12

# Further down, a line that looks like a proof may be a row of a table, or the text of a page.
_PROVING_LINES_BYTES = 64
# macOS puts `._NAME` beside a file, and Hadoop `.NAME.crc`.
_NOT_HIDDEN = r"(?![._])"
_SUMS = r"(md5|sha1|sha256)"


@dataclass(frozen=True)
class Signs:
    """How to know a kind of file. `description` completes the sentence "The file is ...". The rest are patterns."""

    description: str
    # The whole name, without its directory, in any case.
    name: str | None = None
    # A proof: the start of the content, once it is unpacked.
    start: bytes | None = None
    # A proof: the start of one of the first lines.
    line: bytes | None = None
    # A hint: the start of the text, after any blank space, in any case and any encoding.
    hint: str | None = None


class FileKind(Enum):
    """The kinds of files that are known, each with its signs. If the signs of several fit, the first kind holds."""

    # Files in binary formats.
    ZIP = Signs("a zip archive or a spreadsheet", start=rb"PK\x03\x04")
    TAR = Signs("a tar archive", start=rb"(?s).{257}ustar(  )?\x00")
    PARQUET = Signs("a Parquet file", start=PARQUET_MAGIC)
    ARROW = Signs("an Arrow file", start=rb"ARROW1\0\0")

    # Files that are published beside a dump. Their names may have the dump's name in them.
    MULTISTREAM_INDEX = Signs("the index of a multistream dump", name=r".*-index\d*\.txt.*", hint=r"[0-9]+:[0-9]+:")
    CHECKSUM_LIST = Signs("a list of checksums", name=rf".*{_SUMS}sums(\.txt)?")
    OTHER_CHECKSUMS = Signs("a file of checksums", name=rf".*{_SUMS}sums.*|.*\.{_SUMS}")
    RSS_FEED = Signs("the RSS feed of a dump", name=r".*-rss\.xml.*")
    SITE_INFO = Signs(
        "a siteinfo file",
        # As Wikimedia names it, or as wikiteam does.
        name=rf"{_NOT_HIDDEN}(.*siteinfo2?-namespaces(v2)?|(.*-)?siteinfo)\.json{PACKED_SUFFIX}?",
    )

    # The files of databases other than MySQL and MariaDB.
    SQLITE_DATABASE = Signs("an SQLite database", start=rb"SQLite format 3\0")
    POSTGRESQL_DUMP = Signs(
        "a PostgreSQL dump",
        start=rb"PGDMP",
        line=rb"-- PostgreSQL database (cluster )?dump|-- Adminer \S+ PostgreSQL"
        rb"|COPY \S+ \(.*\) FROM stdin;|SET standard_conforming_strings ",
    )
    SQLITE_DUMP = Signs(
        "an SQLite dump",
        line=rb"(PRAGMA \w+ ?=.*;|BEGIN TRANSACTION;|-- Adminer \S+ SQLite.*)\r?$",
        hint=r"PRAGMA \w+ ?=|BEGIN TRANSACTION;",
    )
    SQL_SERVER_SCRIPT = Signs("a script for Microsoft SQL Server", line=rb"CREATE TABLE \[\w+\]\.\[")

    # A wiki's tables or pages, and what is mistaken for them.
    SQL_DUMP = Signs(
        "an SQL dump",
        name=rf"{_NOT_HIDDEN}.*\.sql{PACKED_SUFFIX}?",
        start=rb"-- (MySQL|MariaDB|phpMyAdmin SQL|Adminer \S+ MySQL.*) [dD]ump|/\*M!999999",
        # A statement is told from a title such as "Set in stone" by what follows its first words.
        hint=r"--[^\n\t]*(SQL|MariaDB|\n--)|--\r?\n|/\*M?!\d|SET (NAMES \S+|\w+ ?=)[^\n\t]*;"
        r"|(CREATE|DROP) TABLE [^\n\t]*([(;`]|\n\()|INSERT INTO [^\n\t]*(VALUES|[(`])",
    )
    HTML = Signs("an HTML page", hint=r"(<\?xml\s[^>]*>|(?s:<!--.*?-->)|\s)*+(<!doctype html|<html)")
    ABSTRACTS = Signs("a dump of abstracts", hint=r"(?-i:<feed)[\s>]")
    XML_DUMP = Signs(
        "a MediaWiki XML dump",
        name=rf"{_NOT_HIDDEN}.*\.xml(-p\d+p\d+)?{PACKED_SUFFIX}?",
        hint=r"<(\?xml|!--|!doctype|feed|mediawiki|page[\s>])",
    )
    PAGE_VIEWS = Signs(
        "a file of page views",
        name=rf"pageviews-([0-9]{{6}}([0-9]{{2}})?-(user|automated|spider)|[0-9]{{8}}-[0-9]{{6}}){PACKED_SUFFIX}?",
        # A daily row may come after a few lines of junk. An hourly one looks too much like a row of any table for that.
        hint=r"(.*\n){0,9}([a-z0-9-]+\.[a-z]*wik[a-z]*|wiki[a-z]+|mediawiki) \S+ "
        r"(([0-9]+|null) )?(desktop|mobile-web|mobile-app|[0-9]+|null) [0-9]+\s"
        r'|(""|[a-z][a-z0-9.-]*) \S+ [0-9]+ 0[ ]*(\r|\n|\Z)',
    )
    JSON_LINES = Signs("JSON Lines", start=rb'\{"\w+":[^\t\n]*\}\r?\n')
    JSON = Signs("JSON", hint=r"[\[{]")

    def is_proven_by(self, head: bytes, line_bytes: int = _PROVING_LINES_BYTES) -> bool:
        """Whether a file's first bytes prove this kind. A proving line must lie within the first `line_bytes`."""
        signs = self.value
        if signs.start and re.match(signs.start, head):
            return True
        return bool(signs.line and re.search(rb"(?m)^(?:%s)" % signs.line, head[:line_bytes]))

    def refusal(self, name: str, advice: str) -> InputError:
        """The error for a file of this kind. In `advice`, `{name}` is the file's name and `{kind}` the description."""
        return InputError(advice.format(name=name, kind=self.value.description))


# Files that lie beside a dump, and that a pattern such as *multistream* matches too.
COMPANIONS = frozenset(
    {FileKind.MULTISTREAM_INDEX, FileKind.CHECKSUM_LIST, FileKind.OTHER_CHECKSUMS, FileKind.RSS_FEED}
)
OTHER_DATABASES = frozenset(
    {FileKind.SQLITE_DATABASE, FileKind.POSTGRESQL_DUMP, FileKind.SQLITE_DUMP, FileKind.SQL_SERVER_SCRIPT}
)
# The advice of every reader for one of the OTHER_DATABASES.
OTHER_DATABASE_ADVICE = (
    "{name} is {kind}, and only the SQL of MySQL and MariaDB is read. Save the wiki as XML with "
    "MediaWiki's `dumpBackup.php --current`, and give that file; or save a table of links as CSV."
)


def kind_by_name(name: str) -> FileKind | None:
    """What a name without its directory says. The name of an unfinished download says what the file will be."""
    whole_name = finished_name(name)
    for kind in FileKind:
        if kind.value.name and re.fullmatch(kind.value.name, whole_name, re.IGNORECASE):
            return kind
    return None


def proven_kind(head: bytes, line_bytes: int = _PROVING_LINES_BYTES) -> FileKind | None:
    """What a file's first bytes prove. None for a table of text, whatever its titles."""
    return next((kind for kind in FileKind if kind.is_proven_by(head, line_bytes)), None)


def likely_kind(head: bytes) -> FileKind | None:
    """What a file's first bytes prove, or else what they hint at."""
    if proven := proven_kind(head):
        return proven
    text = head[:HINT_BYTES].decode(encoding_of(head), "ignore").removeprefix("\ufeff").lstrip()
    for kind in FileKind:
        if kind.value.hint and re.match(kind.value.hint, text, re.IGNORECASE):
            return kind
    return None


def is_dump_name(name: str) -> bool:
    """Whether it is named as an XML dump is, or as the unfinished download of one."""
    return kind_by_name(name) is FileKind.XML_DUMP


def is_unfinished(name: str) -> bool:
    """Whether it is named as a download is until it is whole."""
    return name.lower().endswith(UNFINISHED_SUFFIXES)


def finished_name(name: str) -> str:
    """The name that a download has once it is whole."""
    return name[: name.rindex(".")] if is_unfinished(name) else name


def finished_of_kind(kind: FileKind, names: list[str]) -> list[str]:
    """The names that say `kind`, without those of unfinished downloads."""
    return [name for name in names if kind_by_name(name) is kind and not is_unfinished(name)]
