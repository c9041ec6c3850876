"""Finds the tables that an SQL file creates, and refuses a file that is no dump of MySQL or MariaDB."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.read.kinds import OTHER_DATABASE_ADVICE, OTHER_DATABASES, FileKind, likely_kind, proven_kind
from wikigraph.read.source import Source
from wikigraph.read.sql.pieces import pieces_of
from wikigraph.read.sql.syntax import CREATE, Definition, definition_of

# No CREATE TABLE statement is longer, and a file's first one ends within so many bytes.
_HEAD_BYTES = 1 << 16
# Matches mysqldump's comment that names the database, or up to the start of a CREATE TABLE.
_HEADER_OR_CREATE = re.compile(
    rb"\n(?:-- Host: .*Database: (?P<database>\S+)(?=\s)|(?:\xef\xbb\xbf)?[ \t]*+(?=(?i:create table)))"
)


class CreatedTable(NamedTuple):
    """A table's definition, and the database that the last header before it names."""

    definition: Definition
    database: str | None


def tables_created(source: Source, *, has_all_tables: bool, allow_truncated: bool) -> list[CreatedTable]:
    """A file that is named after its first table is taken to have no other, unless it `has_all_tables`.

    Any other file is searched to its end, if it can be read a second time on this machine.
    """
    head = source.head(_HEAD_BYTES)
    _refuse_unreadable(source, head)
    created = list(_created_in([head]))
    has_one_table = bool(created) and _is_named_after(source, created[0]) and not has_all_tables
    if not has_one_table and not source.pipe and not source.distributed:
        created = _search_whole_file(source, allow_truncated=allow_truncated)
    if created:
        return created
    if likely_kind(head) is FileKind.HTML:
        advice = "{name} is {kind}: probably what a failed download saved. Fetch it again."
        raise FileKind.HTML.refusal(source.name, advice)
    raise InputError(f"{source.name} has no CREATE TABLE: it is cut, or not a dump that mysqldump wrote.")


def ends_early(name: str) -> TruncatedInputError:
    return TruncatedInputError(
        f"{name} ends early. If it is still downloading, wait; otherwise fetch it again. "
        "`allow_truncated=True` keeps the rows before the cut."
    )


def _refuse_unreadable(source: Source, head: bytes) -> None:
    # A dump of MySQL's has no line break within a string, so no line of it starts with a page's text.
    kind = proven_kind(head, line_bytes=len(head))
    if kind and kind in OTHER_DATABASES:
        raise kind.refusal(source.name, OTHER_DATABASE_ADVICE)
    if source.ends_in_zeros() and not source.compression:
        raise TruncatedInputError(f"{source.name} ends in zeros, as a download does that is not yet whole.")
    is_utf16 = b"\0" in head[:4]
    has_cr_line_ends = b"\r" in head and b"\n" not in head
    if is_utf16 or has_cr_line_ends:
        raise InputError(
            f"{source.name} has been saved again as UTF-16 or with CR line ends, which spoils the binary strings "
            "of an SQL dump. Give the file as it was dumped."
        )


def _is_named_after(source: Source, table: CreatedTable) -> bool:
    """As enwiki-20261001-page.sql.gz and page.sql are named after `page`."""
    return bool(re.search(rf"(\A|[-/\\]){re.escape(table.definition.name)}\.sql[.\w]*\Z", source.name))


def _search_whole_file(source: Source, *, allow_truncated: bool) -> list[CreatedTable]:
    created = []
    try:
        for table in _created_in(pieces_of(source)):  # One at a time, so that the tables before a cut are kept.
            created.append(table)
    except EOFError:
        if not allow_truncated:
            raise ends_early(source.name) from None
    return created


def _created_in(pieces: Iterable[bytes]) -> Iterator[CreatedTable]:
    text = b"\n"
    database = None
    for piece in pieces:
        text += piece
        done = 0
        for start in _HEADER_OR_CREATE.finditer(text):
            if start["database"]:
                database = start["database"].decode("latin-1")
                done = start.end()
            elif create := CREATE.match(text, start.end(), start.end() + _HEAD_BYTES):
                yield CreatedTable(definition_of(create), database)
                done = create.end()
        # A statement may run on into the next piece, so the end is searched again.
        text = text[max(done, len(text) - _HEAD_BYTES) :]
