"""Reads pages with lxml. It takes all XML that is not plain, and is the reference for what the page kernel reads."""

import re
from typing import NamedTuple

from lxml import etree

from wikigraph.read.xml.page_kernels import MAX_TITLE_BYTES
from wikigraph.read.xml.pages import Page

MAX_REVISION_BYTES = 64 << 20
OVERSIZED = f"has a revision of more than {MAX_REVISION_BYTES >> 20} MB, the most that is read (Wikipedia allows 2 MB)"
# Nothing is loaded from outside. libxml2 itself refuses entities that multiply.
SAFE_PARSING = {"resolve_entities": "internal", "load_dtd": False, "no_network": True, "huge_tree": True}
_EARLIEST_TIME = "0001-01-01T00:00:00Z"
# A depth is the number of open elements.
_OUTSIDE_ROOT, _IN_ROOT, _IN_CHILD_OF_ROOT = range(3)


class DumpProblem(Exception):
    """What is wrong with a dump, as a phrase that follows its name."""


def new_parser(encoding: str | None = None, events: tuple[str, ...] = ("start", "end")) -> etree.XMLPullParser:
    return etree.XMLPullParser(events, encoding=encoding, **SAFE_PARSING)


def local_name(element: etree._Element) -> str:
    """The name without its namespace, or without a prefix that was never declared, which libxml2 lets pass."""
    _, _, name = element.tag.rpartition("}")
    _, _, name = name.rpartition(":")
    return name


def text_of(element: etree._Element) -> str:
    """All the text in an element, also that around comments and inside children."""
    if len(element):
        return str(element.xpath("string()"))
    return element.text or ""


def describe(error: etree.XMLSyntaxError) -> str:
    """The parser's message without its line numbers, which count only the lines that it was fed."""
    message = re.sub(r",? line \d+(, column \d+)?", "", error.msg or "")
    first_line, _, _ = message.strip().partition("\n")
    return first_line


class XmlReader:
    """Takes XML piece by piece, starting inside the root element that `prolog` opens, and returns its pages.

    It keeps one revision at a time in memory. After the root's end, another document may follow.
    If `as_of` is given, each page comes as it was at that time.
    """

    def __init__(self, prolog: bytes, encoding: str | None, as_of: str | None = None) -> None:
        # The number of pages that were left out, as they have no revision by `as_of`.
        self.later_pages = 0
        # The number of pages whose text of that time an administrator has hidden. They get their last visible text.
        self.hidden_texts = 0
        # Whether any page has had more than one revision.
        self.has_history = False
        # Whether the last bytes that were fed ended a child of the root, or a comment between two children.
        self.between_pages = True
        self.is_in_page = False

        self._encoding = encoding
        self._as_of = as_of
        # There is no parser between two documents.
        self._parser: etree.XMLPullParser | None = None
        self._depth = _OUTSIDE_ROOT
        self._bytes_in_tree = 0
        self._page = _PageInProgress(as_of)
        self.feed(prolog)

    @property
    def document_ended(self) -> bool:
        """Whether the root has ended, and nothing but white space has come since."""
        return self._parser is None

    @property
    def root_has_ended(self) -> bool:
        return self._depth == _OUTSIDE_ROOT

    def feed(self, data: bytes) -> list[Page]:
        """The pages that `data` completes."""
        if self._parser is None:
            data = data.lstrip()
            if not data:
                return []
            self._parser = new_parser(self._encoding, ("start", "end", "comment"))
        self.between_pages = False
        self._bytes_in_tree += len(data)
        try:
            self._parser.feed(data)
        except etree.XMLSyntaxError as error:
            raise _malformed(error) from error
        pages = []
        for event, element in self._parser.read_events():
            if event == "start":
                self._start(element)
            elif event == "end":
                page = self._end(element)
                if page is not None:
                    pages.append(page)
            self.between_pages = event != "start" and self._depth == _IN_ROOT
        if self._bytes_in_tree > MAX_REVISION_BYTES:
            raise DumpProblem(OVERSIZED)
        return pages

    def is_complete(self, *, root_may_be_open: bool, looks_closed: bool) -> bool:
        """At the end of the input: whether nothing is cut off.

        The input `looks_closed` if it ends in the root's end tag. If the parser then still waits for more, the input is
        not cut off but malformed, and that is raised.
        """
        if self._parser is None:
            return True
        try:
            if self._depth == _OUTSIDE_ROOT:
                self._parser.feed(b"<mediawiki/>")  # Comments may follow the root, but are no document.
            elif root_may_be_open:
                self._parser.feed(b"</mediawiki>")
            self._parser.close()
        except etree.XMLSyntaxError as error:
            if looks_closed:
                raise _malformed(error) from error
            return False
        return True

    def _start(self, element: etree._Element) -> None:
        name = local_name(element)
        if self._depth == _OUTSIDE_ROOT and name != "mediawiki":
            raise DumpProblem(f"has <{name}> where a <mediawiki> element should start")
        if name == "page":
            if self.is_in_page:
                raise DumpProblem("has a page that breaks off where another starts")
            self.is_in_page = self._depth == _IN_ROOT
        self._depth += 1

    def _end(self, element: etree._Element) -> Page | None:
        """Deal with an element that has ended. Returns the page, if the element is a page that counts."""
        self._depth -= 1
        page = None
        if self._depth == _OUTSIDE_ROOT:
            self._parser = None
        elif self._depth == _IN_ROOT:
            if self.is_in_page:
                page = self._finish_page()
            self._free(element)
        elif self._depth == _IN_CHILD_OF_ROOT:
            if self.is_in_page:
                self._page.add_child(element)
                self.has_history |= self._page.revision_count > 1
            self._free(element)
        return page

    def _finish_page(self) -> Page | None:
        page = self._page.finish()
        if page is None:
            self.later_pages += 1
        if self._page.has_hidden_text:
            self.hidden_texts += 1
        self._page = _PageInProgress(self._as_of)
        self.is_in_page = False
        return page

    def _free(self, element: etree._Element) -> None:
        """Remove from the parser's tree the content of an element that has been read, and the siblings before it."""
        self._bytes_in_tree = 0
        element.clear(keep_tail=True)
        while element.getprevious() is not None:
            del element.getparent()[0]


def _malformed(error: etree.XMLSyntaxError) -> DumpProblem:
    return DumpProblem(f"is not well-formed XML ({describe(error)})")


class _RevisionContent(NamedTuple):
    timestamp: str = ""
    text: str = ""
    model: str | None = None


class _PageInProgress:
    """Collects the children of one `<page>`. Of its revisions it keeps the newest, or the newest by `as_of`."""

    def __init__(self, as_of: str | None) -> None:
        self.revision_count = 0
        self._as_of = as_of
        self._fields: dict[str, str] = {}
        self._newest: _RevisionContent | None = None
        # The time of a revision that would be the newest if its text were not hidden.
        self._hidden_time: str | None = None

    @property
    def has_hidden_text(self) -> bool:
        return self._hidden_time is not None

    def add_child(self, element: etree._Element) -> None:
        name = local_name(element)
        if name == "revision":
            self._add_revision(element)
        elif name == "redirect":
            self._fields[name] = element.get("title", "")
        elif name in ("title", "ns", "id"):
            self._fields[name] = text_of(element)

    def finish(self) -> Page | None:
        """The page, or None if it had no revision by `as_of`."""
        title = self._fields.get("title")
        if title is None:
            raise DumpProblem("has a page without a <title>")
        if len(title.strip().encode()) > MAX_TITLE_BYTES:
            raise DumpProblem(f"has a title of more than {MAX_TITLE_BYTES:,} bytes (MediaWiki allows 255)")
        if self._newest is not None:
            revision = self._newest
        elif self.has_hidden_text:
            # The page existed, though no text is known. Any other <page> element of its title is to supersede this.
            revision = _RevisionContent(timestamp=_EARLIEST_TIME)
        elif self._as_of:
            return None
        else:
            revision = _RevisionContent()
        return Page(
            title=title,
            text=revision.text,
            namespace=self._fields.get("ns"),
            # The flag says what the page is today, and not what it was on an earlier day.
            redirect=None if self._as_of else self._fields.get("redirect"),
            model=revision.model,
            id=self._fields.get("id"),
            timestamp=revision.timestamp,
        )

    def _add_revision(self, element: etree._Element) -> None:
        self.revision_count += 1
        children = {local_name(child): child for child in element.iterchildren(etree.Element)}
        time = text_of(children["timestamp"]).strip() if "timestamp" in children else ""
        if self._newest is not None and time < self._newest.timestamp:
            return
        if self._as_of and time > self._as_of:
            return
        if self._as_of and "text" in children and "deleted" in children["text"].attrib:
            self._hidden_time = max(time, self._hidden_time or "")
            return
        self._newest = _RevisionContent(
            timestamp=time,
            text=text_of(children["text"]) if "text" in children else "",
            model=text_of(children["model"]) if "model" in children else None,
        )
        if self._hidden_time is not None and time >= self._hidden_time:
            self._hidden_time = None
