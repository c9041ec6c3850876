"""The formats in which a wiki can come. To read another, add a row to `WIKI_FORMATS`."""

from collections.abc import Collection
from typing import NamedTuple

from wikigraph.read.kinds import OTHER_DATABASES, FileKind


class WikiFormat(NamedTuple):
    # Completes the sentence "These are ...".
    description: str
    kind: FileKind
    # The kinds of files that are mistaken for that one. The reader gets them too, since it has the advice for them.
    lookalikes: Collection[FileKind]
    # Whether it has the pages' wikitext and revisions. The simple rules, labels and `as_of` need those.
    has_text: bool
    # What an index's manifest calls its links. `web/rules.py` has a sentence for each such name.
    links: str
    # The function that takes an Engine, the WikiFiles and a ReadingPlan, and gives a ResolvedWiki. It is named and not
    # imported, because a reader takes a while to import.
    reader: str


XML = WikiFormat(
    description="XML dumps",
    kind=FileKind.XML_DUMP,
    lookalikes={FileKind.HTML, FileKind.ABSTRACTS},
    has_text=True,
    links="mediawiki",
    reader="wikigraph.read.xml_wiki.reading:read_xml_wiki",
)
SQL = WikiFormat(
    description="SQL tables",
    kind=FileKind.SQL_DUMP,
    lookalikes=OTHER_DATABASES,
    has_text=False,
    links="sql",
    reader="wikigraph.read.sql_wiki.reading:read_sql_wiki",
)
# If files of several formats are given, the links are taken from the first of those formats.
WIKI_FORMATS = XML, SQL


def format_of(kind: FileKind | None) -> WikiFormat | None:
    """The format whose reader gets a file of this kind."""
    return next((each for each in WIKI_FORMATS if kind is each.kind or kind in each.lookalikes), None)
