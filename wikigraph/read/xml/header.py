"""Looks at the start of a dump: what kind of file it is, how it can be read, and what wiki it is from."""

import re
from dataclasses import dataclass, replace
from typing import Any

from lxml import etree

from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.io.text import encoding_of, new_decoder
from wikigraph.options import end_of_day
from wikigraph.read.source import Source
from wikigraph.read.xml.xml_reader import describe, local_name, new_parser, text_of
from wikigraph.wiki.site import Namespace, Site

ZEROS = "is damaged or unfinished: it ends in zeros, as a download does that is not yet whole"
_HEAD_BYTES = 1 << 18
_USE_ARTICLES = "Use the pages-articles dump, such as enwiki-latest-pages-articles.xml.bz2."
BEFORE_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?P<declaration><\?xml\s[^>]*>)?(?:\s|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(rb"""<mediawiki(?:\s+[^\s=<>]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*>""")
_OTHER_KINDS = {
    rb"(?i)<!doctype html|<html": "is an HTML page, not a dump: probably what a failed download saved. Fetch it again.",
    rb"-- (MySQL|MariaDB)|/\*M?!|(CREATE|DROP) TABLE|INSERT INTO": f"is an SQL dump, not XML. {_USE_ARTICLES}",
    rb"<feed[\s>]": f"is a dump of abstracts, without the pages' text. {_USE_ARTICLES}",
    rb"\d+:\d+:": "is the index of a multistream dump. Give the .xml.bz2 file beside it; no index is needed.",
    rb"[\[{]": f"is JSON, not a MediaWiki XML dump. {_USE_ARTICLES}",
    rb"[^<]": f"is not a MediaWiki XML dump: it does not start with a tag. {_USE_ARTICLES}",
}


@dataclass(frozen=True)
class Dump:
    """How to read one file.

    Its text, recoded from `encoding`, has pages from `body_start` on, inside the root that `prolog` opens.
    A `bare` file has no root of its own. Only in a `plain` one does each page mean the same out of context.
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
    try:
        return replace(_open_dump(source), skip_damaged=skip_damaged, as_of=end_of_day(as_of))
    except InputError as error:
        if source.ends_in_zeros():
            raise TruncatedInputError(f"{source.name} {ZEROS}. Wait for it, or fetch it again.") from error
        raise


def _open_dump(source: Source) -> Dump:
    head = source.head(_HEAD_BYTES)
    encoding = encoding_of(head)
    if encoding != "utf-8":
        head = new_decoder(encoding, "ignore").decode(head).encode()
    before = BEFORE_ROOT.match(head)
    assert before
    start, declaration = before.end(), before["declaration"] or b""
    refuse_other_kinds(source.name, head, start)
    is_utf8 = encoding != "utf-8" or not re.search(rb"""(?i)encoding\s*=\s*["'](?!utf-?8["'])""", declaration)
    bare = bool(re.compile(rb"<page[\s>]").match(head, start))
    root = _ROOT.match(head, start)
    prolog = declaration + (root[0] if root else b"<mediawiki>" * bare)
    plain = is_utf8 and bool(root or bare)
    dump = Dump(source, Site(), encoding, prolog, root.end() if root else start, plain, bare)
    _read_site(dump, prolog + head[dump.body_start :])
    return dump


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
    for pattern, problem in _OTHER_KINDS.items():
        if re.compile(pattern).match(head, start):
            raise InputError(f"{name} {problem}")


def _read_site(dump: Dump, head: bytes) -> None:
    name = dump.source.name
    parser = new_parser(dump.forced_encoding)
    problem = None
    try:
        parser.feed(head)
    except etree.XMLSyntaxError as error:
        problem = error  # If a dump has begun, the scan meets this again and can say where.
    events = list(parser.read_events())
    if problem and not events:
        raise InputError(f"{name} is not well-formed XML ({describe(problem)}). {_USE_ARTICLES}")
    if not events:
        return
    root = events[0][1]
    if local_name(root) != "mediawiki":
        raise InputError(f"{name} is XML with the root <{local_name(root)}>, not a MediaWiki dump. {_USE_ARTICLES}")
    if root.find("{*}logitem") is not None and root.find("{*}page") is None:
        raise InputError(f"{name} is a logging dump: it has log entries and no pages. {_USE_ARTICLES}")
    texts = [(event, element) for event, element in events if local_name(element) == "text"]
    if any(_points_elsewhere(text) for event, text in texts if event == "end") and not any(t.text for _, t in texts):
        raise InputError(f"{name} is a stub dump: it lists revisions without their text. {_USE_ARTICLES}")
    site = dump.site
    site.version = root.get("version", "")
    site.language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "")
    info = {
        local_name(each): each
        for siteinfo in _children(root, "siteinfo")
        for each in siteinfo.iterchildren(etree.Element)
    }
    site.name, site.database, site.base, site.case = (
        text_of(info[tag]).strip() if tag in info else "" for tag in ("sitename", "dbname", "base", "case")
    )
    for element in _children(info["namespaces"], "namespace") if "namespaces" in info else ():
        if re.fullmatch(r"-?[0-9]{1,9}", element.get("key", "")):
            site.namespaces.append(Namespace(int(element.get("key")), text_of(element).strip(), element.get("case")))


def _children(parent: Any, name: str) -> list[Any]:
    return [child for child in parent.iterchildren(etree.Element) if local_name(child) == name]


def _points_elsewhere(text: Any) -> bool:
    return bool(text.get("id") or text.get("location")) and text.get("bytes") != "0" and not text.get("deleted")
