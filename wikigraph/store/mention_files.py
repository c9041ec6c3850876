"""How an index keeps its suggested links and its anchors: as four added tables, which one commit writes.

Suggestions are in the order of the dump, so those of one source lie together. Pages are named by their rows.
"""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from wikigraph.errors import NoMentionsError
from wikigraph.shell import shell_command
from wikigraph.store import layout
from wikigraph.store.column_files import ColumnFile
from wikigraph.store.store import Store
from wikigraph.store.tables import MappedTable, open_arrow

SUGGESTIONS = "suggestions"
SENTENCES = "sentences"
LISTS = "suggestion lists"
ANCHORS = "anchors"
COMMAND = "mentions DUMP"

SCHEMAS = {
    # `by_target` does not describe its own row. It has the numbers of all rows, in the order of their targets.
    SUGGESTIONS: pa.schema(
        [("source", pa.int32()), ("target", pa.int32()), ("score", pa.float64()), ("by_target", pa.int64())]
    ),
    # A row for each suggestion: its sentence up to the mention, the mention, and the rest.
    SENTENCES: pa.schema([(name, pa.large_string()) for name in ("before", "text", "after")]),
    # A row for each page: where the rows start and end that have it as their source, and likewise in `by_target`.
    LISTS: pa.schema([(name, pa.int64()) for name in ("from_start", "from_end", "to_start", "to_end")]),
    ANCHORS: pa.schema(
        [("text", pa.large_string()), ("target", pa.int32()), ("links", pa.int32()), ("mentions", pa.int32())]
    ),
}
# Texts are compressed, and sentences in small batches, so that a question about one page unpacks little.
COMPRESSED = SENTENCES, ANCHORS
BATCH_ROWS = {SUGGESTIONS: layout.BATCH_ROWS, SENTENCES: 1 << 10, LISTS: layout.BATCH_ROWS, ANCHORS: 1 << 16}


class MentionFacts(NamedTuple):
    """What each of the four files says beside its rows."""

    suggestions: int
    anchors: int
    # How the wiki's links are written: as `EndingLetters` takes them, and whether a title's first letter is a capital.
    ending_letters: str
    capitalises: bool


class MentionTables:
    """The four tables of an index, mapped. Raises NoMentionsError if it lacks them."""

    def __init__(self, store: Store) -> None:
        files = _files_of(store)
        if files is None:
            raise NoMentionsError(f"the index {store.name} has no suggested links. {way_to_get_mentions(store)}")
        self._files = files
        self.facts = MentionFacts(**files[SUGGESTIONS].facts)
        self.suggestions = self._mapped(SUGGESTIONS, self.facts.suggestions)
        self.lists = self._mapped(LISTS, len(store.pages))

    def batches(self, table: str, numbers: list[int] | None = None) -> Iterator[pa.RecordBatch]:
        """Some batches of one of the COMPRESSED tables, by default all."""
        reader = open_arrow(self._files[table].content)
        if not reader.schema.equals(SCHEMAS[table]):
            raise ValueError(f"the table of {table} has other columns")
        for number in range(reader.num_record_batches) if numbers is None else numbers:
            batch = reader.get_batch(number)
            batch.validate(full=True)
            yield batch

    def _mapped(self, table: str, rows: int) -> MappedTable:
        file = self._files[table]
        return MappedTable(file.file_name, file.content, SCHEMAS[table], rows, BATCH_ROWS[table])


def has_mentions(store: Store) -> bool:
    return _files_of(store) is not None


def mentions_command(index: str) -> str:
    return shell_command("mentions", index, "DUMP")


def way_to_get_mentions(store: Store) -> str:
    if store.is_of_a_plain_graph:
        return "It was built from a list of links, and they need an index of a wiki's dump."
    return f"`{mentions_command(store.name)}` finds them, where DUMP is the wiki's XML dump."


def _files_of(store: Store) -> dict[str, ColumnFile] | None:
    newest = store.column_files.newest_tables()
    files = {name: file for name, file in newest.items() if name in SCHEMAS and file.fits(store.manifest)}
    serials = sorted(file.serial for file in files.values())
    # If one file of the newest four is lost, an older one must not take its place.
    are_of_one_commit = len(files) == len(SCHEMAS) and serials[-1] - serials[0] == len(SCHEMAS) - 1
    return files if are_of_one_commit else None
