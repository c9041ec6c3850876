"""Which links a page has, and whether it is a redirect."""

from collections.abc import Iterator
from functools import cache, partial
from urllib.parse import unquote

import regex

from wikigraph.read.wikitext.mediawiki.brackets import find_bracketed, link_parameters, scope_ends
from wikigraph.read.wikitext.mediawiki.markup import TagSyntax, preprocess
from wikigraph.read.wikitext.mediawiki.titles import Dropped, Title, parse_title
from wikigraph.read.xml.pages import Page
from wikigraph.wiki.conventions import CATEGORY, FILE, MEDIA, SPECIAL, Conventions, folded_word
from wikigraph.wiki.semantic import shown_target

Link = Title | Dropped

SCHEMES_WITH_SLASHES = (
    "ftp", "ftps", "git", "gopher", "http", "https", "irc", "ircs", "mms", "nntp", "redis", "sftp", "ssh", "svn",
    "telnet", "worldwind",
)  # fmt: skip
SCHEMES = ("bitcoin", "geo", "magnet", "mailto", "matrix", "news", "sip", "sips", "sms", "tel", "urn", "xmpp")

_WIKITEXT_MODELS = (None, "", "wikitext", "proofread-page", "proofread-index")
_MODELS_WITH_LINKS = (*_WIKITEXT_MODELS, "css", "javascript")
_URL = regex.compile(rf"(?ai)//|(?:{'|'.join(SCHEMES_WITH_SLASHES)})://|(?:{'|'.join(SCHEMES)}):")
_SWITCH = regex.compile(
    r"(?a)__(?:(?i:NOTOC|FORCETOC|TOC|NOEDITSECTION|NOGALLERY|NOTITLECONVERT|NOTC|NOCONTENTCONVERT|NOCC)|INDEX|NOINDEX"
    r"|NEWSECTIONLINK|NONEWSECTIONLINK|HIDDENCAT|EXPECTUNUSEDCATEGORY|STATICREDIRECT|DISAMBIG)__"
)
# Any other angle bracket has become an entity by the time links are read, and so passes in a section.
_HTML_TAG = regex.compile(
    r"(?ai)</?(?:abbr|b|bd[io]|big|blockquote|br|caption|center|cite|code|d[dlt]|del|dfn|div|em|font|h[1-6r]|i|ins|kbd|li|mark"
    r"|[ou]l|p|q|r[bpt]|rtc|ruby|s|samp"
    r"|small|span|strike|strong|su[bp]|table|t[dhrt]|time|u|var|wbr)(?:[ /][^<>]*+)?>"
)
_REDIRECT = regex.compile(r"[ \t\n]*+[#＃]([^\x00- \[:]++)[ \t\n]*+:?[ \t\n]*+\[\[([^\n]*?)\]\]")


def read_redirect(page: Page, wiki: Conventions) -> tuple[Link | None, str]:
    """Where a page redirects to, if it does, and the rest of its text.

    The dump's word is preferred, as it knows the wiki's own spellings of #REDIRECT. Some exports flag no redirect, so
    a page that starts with one of the wiki's `redirect_words` is a redirect too.
    """
    match = _REDIRECT.match(page.text) if page.model in _WIKITEXT_MODELS else None
    rest = page.text[match.end() :] if match else page.text
    if page.redirect:
        return _as_link(parse_title(page.redirect.replace("\x7f", "?"), wiki)), rest
    is_flagged = page.redirect is not None
    if match and (
        is_flagged
        or folded_word(match[1]) in wiki.redirect_words
        or (wiki.has_unknown_redirect_word and match[1].isupper())
    ):
        target = parse_title(unquote(match[2].partition("|")[0].replace("\x7f", "?")), wiki)
        if target not in (Dropped.INVALID, Dropped.SELF):
            return _as_link(target), rest
    return Dropped.INVALID if is_flagged else None, page.text


def has_links(page: Page) -> bool:
    return page.model in _MODELS_WITH_LINKS


def text_links(text: str, source: str, wiki: Conventions) -> Iterator[Link]:
    """Each link in the wikitext of the page `source`, repeats included."""
    text = preprocess(text, TagSyntax(partial(_is_file_name, wiki), wiki.link_words, wiki.is_semantic))
    ends = cache(partial(scope_ends, text))
    for target, label, end, holds_links in find_bracketed(text):
        written = text[label:end] or target or ""
        if wiki.is_semantic and target is not None:
            target = shown_target(target, text[label:end])
        link = Dropped.INVALID if target is None else target_link(target, source, wiki)
        if not holds_links:
            yield link._replace(label=written) if isinstance(link, Title) else link
        if link is Dropped.FILE:
            yield from picture_links(text, label, end, ends(), wiki)


def target_link(target: str, source: str, wiki: Conventions) -> Link:
    """What `[[target]]` is on the page `source`."""
    if _HTML_TAG.search(target):
        return Dropped.INVALID
    target = unquote(_SWITCH.sub("", target)).lstrip(" ")
    if _URL.match(target):
        return Dropped.OTHER_WIKI
    if wiki.has_subpages(wiki.namespace_of(source)):
        target = _from_relative(target, source)
    title = parse_title(target, wiki)
    if isinstance(title, Dropped):
        return title
    if title.namespace in (FILE, CATEGORY) and not title.was_prefixed and not target.startswith(":"):
        return Dropped.FILE if title.namespace == FILE else title._replace(is_membership=True)
    return Dropped.SPECIAL if title.namespace == MEDIA else _as_link(title)


def picture_links(text: str, start: int, end: int, ends: dict[int, int], wiki: Conventions) -> Iterator[Link]:
    """The links that `link=` makes among a picture's parameters."""
    for value in link_parameters(text, start, end, ends, wiki.link_words):
        yield Dropped.OTHER_WIKI if _URL.match(value) else _as_link(parse_title(unquote(_SWITCH.sub("", value)), wiki))


def _is_file_name(wiki: Conventions, name: str) -> bool:
    return isinstance(parse_title(unquote(name), wiki), Title)


def _as_link(title: Title | Dropped) -> Link:
    if isinstance(title, Dropped):
        return title
    if title.namespace == SPECIAL:
        return Dropped.SPECIAL
    return Title(FILE if title.namespace == MEDIA else title.namespace, title.name)


def _from_relative(target: str, source: str) -> str:
    """`/x` is a child of the page, `../` its parent and `../x` a sibling."""
    path = target.partition("#")[0].rstrip(" ")
    if path.startswith("/"):
        return f"{source}/{path[1:].rstrip('/').strip(' ')}"
    steps = regex.match(r"(?:\.\./)*+", path).end() // 3  # type: ignore[union-attr]
    if not steps or steps > source.count("/"):
        return target
    ancestor, rest = source.rsplit("/", steps)[0], path[3 * steps :].rstrip("/").strip(" ")
    return f"{ancestor}/{rest}" if rest else ancestor
