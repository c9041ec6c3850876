"""Looks at the start of a dump: what kind of file it is, how it can be read, and what wiki it is from."""

import re
from dataclasses import dataclass, replace

from lxml import etree

from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.io.text import encoding_of, new_decoder
from wikigraph.options import end_of_day
from wikigraph.read.kinds import FileKind, likely_kind
from wikigraph.read.source import Source
from wikigraph.read.xml.xml_reader import describe, local_name, new_parser, text_of
from wikigraph.wiki.site import Namespace, Site

ZEROS = "is damaged or unfinished: it ends in zeros, as a download does that is not yet whole"
_HEAD_BYTES = 1 << 18
_USE_ARTICLES = "Use the pages-articles dump, such as enwiki-latest-pages-articles.xml.bz2."
# What may stand before the root: a byte order mark, the declaration, and comments.
BEFORE_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?P<declaration><\?xml\s[^>]*>)?(?:\s|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(rb"""<mediawiki(?:\s+[^\s=<>]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*>""")
_FIRST_PAGE = re.compile(rb"<page[\s>]")
_OTHER_THAN_UTF8 = re.compile(rb"""(?i)encoding\s*=\s*["'](?!utf-?8["'])""")
_ADVICE = {
    FileKind.HTML: "{name} is {kind}, not a dump: probably what a failed download saved. Fetch it again.",
    FileKind.SQL_DUMP: "{name} is {kind}, not XML. " + _USE_ARTICLES,
    FileKind.ABSTRACTS: "{name} is {kind}, without the pages' text. " + _USE_ARTICLES,
    FileKind.MULTISTREAM_INDEX: "{name} is {kind}. Give the .xml.bz2 file beside it; no index is needed.",
    FileKind.JSON: "{name} is {kind}, not a MediaWiki XML dump. " + _USE_ARTICLES,
    FileKind.JSON_LINES: "{name} is JSON, not a MediaWiki XML dump. " + _USE_ARTICLES,
}


@dataclass(frozen=True)
class Dump:
    """How to read one file.

    Its text, recoded from `encoding`, has pages from `body_start` on. `prolog` is the declaration and the opening of
    the root, which a parser needs before any page. A `bare` file has only pages, so its prolog has a made-up root.
    A `plain` file has no DTD and is UTF-8 once recoded, so each of its pages can be parsed alone.
    """

    source: Source
    site: Site
    encoding: str
    prolog: bytes
    body_start: int
    plain: bool
    bare: bool
    skip_damaged: bool = False
    as_of: str | None = None

    @property
    def forced_encoding(self) -> str | None:
        """What to tell lxml: recoded text is UTF-8, whatever its declaration says."""
        return None if self.encoding == "utf-8" else "utf-8"

    @property
    def splittable(self) -> bool:
        source = self.source
        return self.plain and self.encoding == "utf-8" and not source.pipe and source.compression in ("", ".bz2")


def open_dump(source: Source, *, skip_damaged: bool = False, as_of: str | None = None) -> Dump:
    """Read the header of a dump, and refuse a file that is none."""
    try:
        dump = _read_header(source)
    except InputError as error:
        if source.ends_in_zeros():
            raise TruncatedInputError(f"{source.name} {ZEROS}. Wait for it, or fetch it again.") from error
        raise
    return replace(dump, skip_damaged=skip_damaged, as_of=end_of_day(as_of))


def _read_header(source: Source) -> Dump:
    head = source.head(_HEAD_BYTES)
    encoding = encoding_of(head)
    if encoding != "utf-8":
        head = new_decoder(encoding, "ignore").decode(head).encode()
    dump = _find_body(source, head, encoding)
    site = _read_site(dump, dump.prolog + head[dump.body_start :])
    return replace(dump, site=site)


def _find_body(source: Source, head: bytes, encoding: str) -> Dump:
    """Tell from the recoded `head` where the pages start. The dump's site is left empty."""
    before_root = BEFORE_ROOT.match(head)
    assert before_root  # All its parts are optional.
    first_tag = before_root.end()
    refuse_other_kinds(source.name, head, first_tag)

    declaration = before_root["declaration"] or b""
    was_recoded = encoding != "utf-8"
    is_utf8 = was_recoded or not _OTHER_THAN_UTF8.search(declaration)
    if root := _ROOT.match(head, first_tag):
        return Dump(source, Site(), encoding, declaration + root[0], root.end(), plain=is_utf8, bare=False)
    if _FIRST_PAGE.match(head, first_tag):
        return Dump(source, Site(), encoding, declaration + b"<mediawiki>", first_tag, plain=is_utf8, bare=True)
    # There is a DTD, or a root that only a real parser can read.
    return Dump(source, Site(), encoding, declaration, first_tag, plain=False, bare=False)


def common_site(dumps: list[Dump]) -> Site:
    """The wiki that the dumps are parts of. A part may lack the header."""
    named = {dump.site.database: dump.source.name for dump in dumps if dump.site.database}
    if len(named) > 1:
        which = " and ".join(f"{name} is of {database}" for database, name in list(named.items())[:2])
        raise InputError(f"{which}. Titles belong to one wiki, so run the job on each.")
    return max((dump.site for dump in dumps), key=lambda site: len(site.namespaces))


def refuse_other_kinds(name: str, head: bytes, start: int) -> None:
    """Say what a file is, if its first tag, due at `start`, shows that it is no dump."""
    if start == len(head):
        raise InputError(f"{name} is empty, or ends before any XML. If it is still downloading, wait.")
    kind = likely_kind(head[start:])
    if kind and kind in _ADVICE:
        raise kind.refusal(name, _ADVICE[kind])
    if not head.startswith(b"<", start):
        raise InputError(f"{name} is not a MediaWiki XML dump: it does not start with a tag. {_USE_ARTICLES}")


def _read_site(dump: Dump, xml: bytes) -> Site:
    """The wiki that the start of a dump's XML describes. Refuses XML that has no pages with text."""
    name = dump.source.name
    parser = new_parser(dump.forced_encoding)
    problem = None
    try:
        parser.feed(xml)
    except etree.XMLSyntaxError as error:
        problem = error  # If a dump has begun, the scan meets this again and can say where.
    events = list(parser.read_events())
    if problem and not events:
        raise InputError(f"{name} is not well-formed XML ({describe(problem)}). {_USE_ARTICLES}")
    if not events:
        return Site()
    _, root = events[0]
    if local_name(root) != "mediawiki":
        raise InputError(f"{name} is XML with the root <{local_name(root)}>, not a MediaWiki dump. {_USE_ARTICLES}")
    if root.find("{*}logitem") is not None and root.find("{*}page") is None:
        raise InputError(f"{name} is a logging dump: it has log entries and no pages. {_USE_ARTICLES}")
    if _is_stub_dump(events):
        raise InputError(f"{name} is a stub dump: it lists revisions without their text. {_USE_ARTICLES}")
    return _site_of(root)


def _is_stub_dump(events: list[tuple[str, etree._Element]]) -> bool:
    """Whether no <text> that the parser has met has content, and one says where its content is kept."""
    texts = [(event, element) for event, element in events if local_name(element) == "text"]
    if any(text.text for _, text in texts):
        return False
    return any(_points_elsewhere(text) for event, text in texts if event == "end")


def _points_elsewhere(text: etree._Element) -> bool:
    return bool(text.get("id") or text.get("location")) and text.get("bytes") != "0" and not text.get("deleted")


def _site_of(root: etree._Element) -> Site:
    fields: dict[str, etree._Element] = {}
    for siteinfo in _children(root, "siteinfo"):
        fields |= {local_name(child): child for child in siteinfo.iterchildren(etree.Element)}

    def text(tag: str) -> str:
        return text_of(fields[tag]).strip() if tag in fields else ""

    return Site(
        version=root.get("version", ""),
        language=root.get("{http://www.w3.org/XML/1998/namespace}lang", ""),
        name=text("sitename"),
        database=text("dbname"),
        base=text("base"),
        case=text("case"),
        namespaces=_namespaces_in(fields["namespaces"]) if "namespaces" in fields else [],
    )


def _namespaces_in(parent: etree._Element) -> list[Namespace]:
    return [
        Namespace(int(element.get("key")), text_of(element).strip(), element.get("case"))
        for element in _children(parent, "namespace")
        if re.fullmatch(r"-?[0-9]{1,9}", element.get("key", ""))
    ]


def _children(parent: etree._Element, name: str) -> list[etree._Element]:
    return [child for child in parent.iterchildren(etree.Element) if local_name(child) == name]
