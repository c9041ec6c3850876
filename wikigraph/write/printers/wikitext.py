"""Prints rows as a sortable table in MediaWiki's markup, with titles as links."""

import logging
import math
import re
from collections.abc import Callable
from decimal import Decimal

import pyarrow as pa

from wikigraph.columns.arrow import is_text, text_array
from wikigraph.write.column_kinds import Holds, is_list_of_text, is_number, what_it_holds
from wikigraph.write.printers.rows import Printer
from wikigraph.write.printers.texts import as_text, decoded, end_to_end

log = logging.getLogger(__name__)

# MediaWiki's default limit on a page, which Wikipedia keeps.
_MOST_BYTES_OF_A_PAGE = 2048 * 1024
_MOST_BYTES_OF_A_TITLE = 255

# Each of these patterns matches one character, without which the markup is harmless.
_MARKUP_IN_A_LINK = (
    r"(?<=')'",  # Italics and bold.
    r"(?<=_)_|(?<=＿)＿",  # A switch such as __NOTOC__, which Japanese also writes with wide underscores.
    r"(?<=!)!",  # The next cell of a header.
)
_MARKUP_IN_TEXT = (
    *_MARKUP_IN_A_LINK,
    r"[<>\[\]{}|]",
    r"&(?=#?\w+;)",  # A character reference.
    r"(?<=~)~",  # A signature.
    r"(?<=[A-Za-z]):(?! .)",  # A bare URL, or an address such as mailto:x.
    r"(?:I(?=SBN\s)|R(?=FC\s)|P(?=MID\s))",  # A magic link.
    r"\A | \Z",  # A space that the cell would lose.
    r"[\x00-\x09\x0b-\x1f\x7f]",
)
_IN_A_LINK = re.compile("|".join(_MARKUP_IN_A_LINK))
_IN_TEXT = re.compile("|".join(_MARKUP_IN_TEXT))
_LINE_BREAK = re.compile(r"\r\n?|\n")

# The prefixes that every wiki knows.
_NAMESPACE = (
    r"[\s_]*(?i:media|special|talk|(?:user|project|file|image|mediawiki|template|help|category)(?:[ _]talk)?)"
    r"[\s_]*:[\s_]*"
)
# What MediaWiki refuses in a title, or would read as another title. A plain graph can have any of it.
_NOT_A_TITLE = re.compile(
    r"[#<>\[\]{}|\x00-\x1f\x7f\ufffd\u200e\u200f\u202a-\u202e]"
    r"|%[0-9A-Fa-f]{2}|&[A-Za-z0-9\x80-\U0010ffff]+;|~~~"
    r"|(?:\A[\s_]*|:[\s_]*|/)\.\.?(?:/|[\s_]*\Z)"  # A relative path.
    r"|\A[\s_]*(?::|\Z)"  # Nothing, or a colon first.
    r"|\A[\s_]*(?i:media)[\s_]*:"  # A file's content, which is no page.
    rf"|\A{_NAMESPACE}(?::|\Z)"  # A namespace alone.
    rf"|\A(?i:talk):{_NAMESPACE}"  # Talk:File:X, whose name would be File talk:X.
)


class WikitextPrinter(Printer):
    """A row is one line. Every cell starts with a space, so that no text can be taken for the table's own markup."""

    def __init__(self, schema: pa.Schema) -> None:
        super().__init__(schema.names)
        self._schema = schema
        self._bytes = 0

    def head(self) -> str:
        return '{| class="wikitable sortable"\n' + "".join(map(_heading, self._schema))

    def lines(self, columns: list[pa.Array]) -> pa.Array:
        cells = [_cells(field, decoded(column)) for field, column in zip(self._schema, columns, strict=True)]
        lines = text_array([f"|-\n| {' || '.join(row)}\n" for row in zip(*cells, strict=True)])
        self._bytes += len(end_to_end(lines))
        return lines

    def tail(self) -> str:
        return "|}\n"

    def finish(self) -> None:
        if self._bytes > _MOST_BYTES_OF_A_PAGE:
            log.warning("the table is larger than the 2 MB that a wiki's page can hold; `limit=` gives fewer rows")


def _heading(field: pa.Field) -> str:
    """Without a type, the wiki guesses how to sort from the first rows, where a title can look like a year."""
    sort_type = "number" if is_number(field.type) else "text"
    return f'! data-sort-type="{sort_type}" | {_text(field.name)}\n'


def _cells(field: pa.Field, column: pa.Array) -> list[str]:
    if is_number(column.type):
        return ["" if number is None else _number(number) for number in column.to_pylist()]
    markup = _MARKUP_OF[what_it_holds(field)]
    if is_list_of_text(column.type):
        return ["; ".join(markup(item or "") for item in items or ()) for items in column.to_pylist()]
    if not is_text(column.type):
        markup = _text
    return [markup(text or "") for text in as_text(column).to_pylist()]


def _number(number: int | float | Decimal) -> str:
    """A number that sorts rightly in any language.

    A German wiki reads 1,234 as a fraction, so digits are not grouped. It reads 1.234 as a thousand times as much, so
    all floats have the same number of decimals.
    """
    if isinstance(number, int):
        return str(number)
    if isinstance(number, Decimal):
        return f"{number:f}"
    if number == 0 or 0.01 <= abs(number) < 1e15 or not math.isfinite(number):
        return f"{number:.3f}"
    return f"{number:.3e}"


def _text(text: str) -> str:
    """Markup that shows the text as it is."""
    return "<br>".join(_IN_TEXT.sub(_reference, line) for line in _LINE_BREAK.split(text))


def _page_link(title: str) -> str:
    if not _is_title(title):
        return _text(title)
    # Without a colon first, a link could show a file, add a category or a language, or lead to a subpage.
    colon = ":" if ":" in title or title.startswith(("/", " ", "_")) else ""
    return f"[[{colon}{_IN_A_LINK.sub(_reference, title)}]]"


def _category_link(name: str) -> str:
    """Every wiki knows the namespace by its English name."""
    if not _is_title(name):
        return _text(name)
    return f"[[:Category:{_IN_A_LINK.sub(_reference, name)}|{_text(name)}]]"


def _redirect_link(title: str) -> str:
    """A link that stops at the redirect, where it can be mended. Only a full URL can say so."""
    if not _is_title(title):
        return _text(title)
    url = "{{fullurl:" + _IN_A_LINK.sub(_reference, title) + "|redirect=no}}"
    return f'<span class="plainlinks">[{url} {_text(title)}]</span>'


def _is_title(text: str) -> bool:
    return len(text.encode()) <= _MOST_BYTES_OF_A_TITLE and not _NOT_A_TITLE.search(text)


def _reference(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


_MARKUP_OF: dict[Holds, Callable[[str], str]] = {
    Holds.PAGE: _page_link,
    Holds.REDIRECT: _redirect_link,
    Holds.CATEGORY: _category_link,
    Holds.TEXT: _text,
}
