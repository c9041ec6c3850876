"""Pages through lxml: the reference reader, and the one for all XML that is not plain."""

import re
from typing import Any

from lxml import etree

from wikigraph.read.xml.page_kernels import MAX_TITLE_BYTES
from wikigraph.read.xml.pages import Page

MAX_REVISION_BYTES = 64 << 20
OVERSIZED = f"has a revision of more than {MAX_REVISION_BYTES >> 20} MB, the most that is read (Wikipedia allows 2 MB)"
# Nothing is loaded from outside. libxml2 itself refuses entities that multiply.
SAFE_PARSING = {"resolve_entities": "internal", "load_dtd": False, "no_network": True, "huge_tree": True}
_PAGE_FIELDS = ("title", "ns", "redirect", "id")
_EARLIEST_TIME = "0001-01-01T00:00:00Z"


class DumpProblem(Exception):
    """What is wrong with a dump, as a phrase that follows its name."""


def new_parser(encoding: str | None = None, events: tuple[str, ...] = ("start", "end")) -> Any:
    return etree.XMLPullParser(events, encoding=encoding, **SAFE_PARSING)


def local_name(element: Any) -> str:
    """The name without its namespace, or without a prefix that was never declared, which libxml2 lets pass."""
    return element.tag.rpartition("}")[2].rpartition(":")[2]


def text_of(element: Any) -> str:
    return str(element.xpath("string()")) if len(element) else element.text or ""


def describe(error: etree.XMLSyntaxError) -> str:
    """The parser's message without its line numbers, which count only the lines that it was fed."""
    return re.sub(r",? line \d+(, column \d+)?", "", error.msg or "").strip().partition("\n")[0]


class XmlReader:
    """Takes XML piece by piece, starting inside the root element that `prolog` opens.

    It keeps one revision at a time. After the root's end, another document may follow. No revision after
    `as_of` counts, and `later` is the number of pages that have no other. `hidden` is the number of pages whose text
    of that day an administrator has hidden; they get their last visible text.
    """

    def __init__(self, prolog: bytes, encoding: str | None, as_of: str | None = None) -> None:
        self.later = self.hidden = 0
        self.has_history = False
        self._as_of, self._revisions = as_of, 0
        self.between_pages = True
        self._in_page = False
        self._encoding = encoding
        self._parser: Any = None
        self._depth = self._held = 0
        self._fields: dict[str, str] = {}
        self._newest: dict[str, str] = {}
        # The time of a revision that would be the newest if its text were not hidden.
        self._hidden_time: str | None = None
        self.feed(prolog)

    @property
    def document_ended(self) -> bool:
        return self._parser is None

    @property
    def is_in_page(self) -> bool:
        return self._in_page

    @property
    def root_has_ended(self) -> bool:
        return self._depth == 0

    def feed(self, data: bytes) -> list[Page]:
        """The pages that `data` completes. `between_pages` then tells if it last ended a child of the root."""
        if self._parser is None:
            if not (data := data.lstrip()):
                return []
            self._parser = new_parser(self._encoding, ("start", "end", "comment"))
        self.between_pages = False
        self._held += len(data)
        try:
            self._parser.feed(data)
        except etree.XMLSyntaxError as error:
            raise DumpProblem(f"is not well-formed XML ({describe(error)})") from error
        pages = [page for event in self._parser.read_events() if (page := self._handle(*event))]
        if self._held > MAX_REVISION_BYTES:
            raise DumpProblem(OVERSIZED)
        return pages

    def is_complete(self, root_may_be_open: bool, looks_closed: bool) -> bool:
        """At the end of the input: whether nothing is cut off.

        If the input `looks_closed` and is not, the parser is waiting for the end of something malformed.
        """
        if self._parser is None:
            return True
        try:
            if self._depth == 0:
                self._parser.feed(b"<mediawiki/>")  # Comments may follow the root, but are no document.
            elif root_may_be_open:
                self._parser.feed(b"</mediawiki>")
            self._parser.close()
        except etree.XMLSyntaxError as error:
            if looks_closed:
                raise DumpProblem(f"is not well-formed XML ({describe(error)})") from error
            return False
        return True

    def _handle(self, event: str, element: Any) -> Page | None:
        self.between_pages = event != "start" and self._depth - (event == "end") == 1
        if event == "start":
            if self._depth == 0 and local_name(element) != "mediawiki":
                raise DumpProblem(f"has <{local_name(element)}> where a <mediawiki> element should start")
            if local_name(element) == "page" and self._in_page:
                raise DumpProblem("has a page that breaks off where another starts")
            self._in_page |= self._depth == 1 and local_name(element) == "page"
            self._depth += 1
        if event != "end":
            return None
        self._depth -= 1
        page = None
        if self._depth == 0:
            self._parser = None
        elif self._depth == 1 and local_name(element) == "page":
            self._in_page = False
            page = self._finish_page()
        elif self._depth == 2 and local_name(element.getparent()) == "page":
            self._read_field(local_name(element), element)
        if 1 <= self._depth <= 2:
            self._held = 0
            element.clear(keep_tail=True)
            while element.getprevious() is not None:
                del element.getparent()[0]
        return page

    def _read_field(self, name: str, element: Any) -> None:
        if name == "revision":
            self._read_revision(element)
        elif name in _PAGE_FIELDS:
            self._fields[name] = element.get("title", "") if name == "redirect" else text_of(element)

    def _read_revision(self, element: Any) -> None:
        self.has_history |= self._revisions > 0
        self._revisions += 1
        children = {local_name(child): child for child in element.iterchildren(etree.Element)}
        revision = {name: text_of(child) for name, child in children.items()}
        time = revision["timestamp"] = revision.get("timestamp", "").strip()
        if not self._newest.get("timestamp", "") <= time <= (self._as_of or time):
            return
        if self._as_of and "text" in children and "deleted" in children["text"].attrib:
            self._hidden_time = max(time, self._hidden_time or "")
            return
        self._newest = revision
        if self._hidden_time is not None and time >= self._hidden_time:
            self._hidden_time = None

    def _finish_page(self) -> Page | None:
        fields, revision = self._fields, self._newest
        if self._hidden_time is not None:
            self.hidden += 1
            self._hidden_time = None
            # The page existed, though no text may be known. Any other <page> element of its title is to supersede that.
            revision = revision or {"timestamp": _EARLIEST_TIME}
        self._fields, self._newest, self._revisions = {}, {}, 0
        if "title" not in fields:
            raise DumpProblem("has a page without a <title>")
        if len(fields["title"].strip().encode()) > MAX_TITLE_BYTES:
            raise DumpProblem(f"has a title of more than {MAX_TITLE_BYTES:,} bytes (MediaWiki allows 255)")
        if self._as_of:
            fields.pop("redirect", None)  # That is today's.
            if not revision:
                self.later += 1
                return None
        text, model = revision.get("text", ""), revision.get("model")
        return Page(
            fields["title"],
            text,
            fields.get("ns"),
            fields.get("redirect"),
            model,
            fields.get("id"),
            revision.get("timestamp", ""),
        )
