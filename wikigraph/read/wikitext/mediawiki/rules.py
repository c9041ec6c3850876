"""Which links a page has, and whether it is a redirect. This is the statement that the kernels must agree with."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

import regex

from wikigraph.read.wikitext.mediawiki.brackets import find_bracketed, link_parameters, scope_ends
from wikigraph.read.wikitext.mediawiki.markup import TagSyntax, preprocess, without_delete
from wikigraph.read.wikitext.mediawiki.titles import Title, parse_title, tidied
from wikigraph.read.xml.pages import Page
from wikigraph.wiki.conventions import CATEGORY, FILE, MEDIA, SPECIAL, Conventions, folded_word
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.semantic import shown_target

# What a pair of double brackets comes to: the title that it links to, or the reason why it gives no row.
Link = Title | Drop

# A target that starts with one of these is a URL.
SCHEMES_WITH_SLASHES = (
    "ftp", "ftps", "git", "gopher", "http", "https", "irc", "ircs", "mms", "nntp", "redis", "sftp", "ssh", "svn",
    "telnet", "worldwind",
)  # fmt: skip
SCHEMES = ("bitcoin", "geo", "magnet", "mailto", "matrix", "news", "sip", "sips", "sms", "tel", "urn", "xmpp")

# A page's content model says what its text is. Old dumps name none.
_WIKITEXT_MODELS = (None, "", "wikitext", "proofread-page", "proofread-index")
_MODELS_WITH_LINKS = (*_WIKITEXT_MODELS, "css", "javascript")
_URL = regex.compile(rf"(?ai)//|(?:{'|'.join(SCHEMES_WITH_SLASHES)})://|(?:{'|'.join(SCHEMES)}):")
# MediaWiki removes these behaviour switches before it reads links, also from inside a target.
_SWITCH = regex.compile(
    r"(?a)__(?:(?i:NOTOC|FORCETOC|TOC|NOEDITSECTION|NOGALLERY|NOTITLECONVERT|NOTC|NOCONTENTCONVERT|NOCC)|INDEX|NOINDEX"
    r"|NEWSECTIONLINK|NONEWSECTIONLINK|HIDDENCAT|EXPECTUNUSEDCATEGORY|STATICREDIRECT|DISAMBIG)__"
)
# The HTML tags that MediaWiki allows. One of them spoils a target, even after the `#` of a section. Any other angle
# bracket has become an entity by the time links are read, and so is harmless there.
_HTML_TAG = regex.compile(
    r"(?ai)</?(?:abbr|b|bd[io]|big|blockquote|br|caption|center|cite|code|d[dlt]|del|dfn|div|em|font|h[1-6r]|i|ins|kbd|li|mark"
    r"|[ou]l|p|q|r[bpt]|rtc|ruby|s|samp"
    r"|small|span|strike|strong|su[bp]|table|t[dhrt]|time|u|var|wbr)(?:[ /][^<>]*+)?>"
)
_REDIRECT = regex.compile(r"[ \t\n]*+[#＃](?P<word>[^\x00- \[:]++)[ \t\n]*+:?[ \t\n]*+\[\[(?P<link>[^\n]*?)\]\]")


def read_redirect(page: Page, wiki: Conventions) -> tuple[Link | None, str]:
    """Where a page redirects to, or None if it is no redirect; and its text after the `#REDIRECT [[target]]`.

    The target that the dump names is preferred, since the wiki knows its own spellings of #REDIRECT. Some exports flag
    no redirect, so a page that starts with one of the wiki's `redirect_words` is a redirect too.
    """
    match = _REDIRECT.match(page.text) if is_wikitext(page) else None
    rest = page.text[match.end() :] if match else page.text
    if page.redirect:
        return _as_link(parse_title(without_delete(page.redirect), wiki)), rest

    is_flagged = page.redirect is not None
    if match and (is_flagged or _is_redirect_word(match["word"], wiki)):
        written, _, _ = match["link"].partition("|")
        target = parse_title(unquote(without_delete(written)), wiki)
        if target not in (Drop.INVALID_TITLE, Drop.TO_ITSELF):
            return _as_link(target), rest
    if is_flagged:
        return Drop.INVALID_TITLE, page.text
    return None, page.text


def written_redirect_target(page: Page) -> str:
    """The text of a redirect's target without its section, also if it is no title here. Empty if the page has none."""
    written = page.redirect
    if not written and (match := _REDIRECT.match(page.text)):
        written, _, _ = match["link"].partition("|")
    target, _, _section = tidied(written or "").partition("#")
    return " ".join(target.split())


def is_wikitext(page: Page) -> bool:
    return page.model in _WIKITEXT_MODELS


def has_links(page: Page) -> bool:
    """Whether MediaWiki looks for links in this kind of page at all."""
    return page.model in _MODELS_WITH_LINKS


def text_links(text: str, source: str, wiki: Conventions) -> Iterator[Link]:
    """Each link in the wikitext of the page `source`, repeats included."""
    text = preprocess(text, tag_syntax(wiki))
    ends = None  # The ends of the scopes are found when the first picture needs them.
    for target, label_start, label_end, holds_links in find_bracketed(text):
        label = text[label_start:label_end]
        link = _bracketed_link(target, label, source, wiki)
        if not holds_links:
            yield _with_ending(link, wiki.ending_letters.ending_at(text, label_end + len("]]")))
        if link is Drop.FILE:
            if ends is None:
                ends = scope_ends(text)
            yield from picture_links(text, label_start, label_end, ends, wiki)


def tag_syntax(wiki: Conventions) -> TagSyntax:
    return TagSyntax(partial(_is_file_name, wiki), wiki.link_words, has_queries=wiki.is_semantic)


def target_link(target: str, source: str, wiki: Conventions) -> Link:
    """What `[[target]]` is on the page `source`."""
    if _HTML_TAG.search(target):
        return Drop.INVALID_TITLE
    target = _decoded(target).lstrip(" ")
    if _URL.match(target):
        return Drop.OTHER_SITE
    if wiki.has_subpages(wiki.namespace_of(source)):
        target = _from_relative(target, source)
    title = parse_title(target, wiki)
    if isinstance(title, Drop):
        return title
    # A leading colon asks for an ordinary link to a file or a category.
    has_leading_colon = title.was_prefixed or target.startswith(":")
    if title.namespace == FILE and not has_leading_colon:
        return Drop.FILE
    if title.namespace == CATEGORY and not has_leading_colon:
        return title._replace(is_membership=True)
    if title.namespace == MEDIA:
        return Drop.SPECIAL_PAGE
    return _as_link(title)


def picture_links(text: str, start: int, end: int, ends: dict[int, int], wiki: Conventions) -> Iterator[Link]:
    """The links that `link=` makes among a picture's parameters, `text[start:end]`. `ends` are its `scope_ends`."""
    for value in link_parameters(text, start, end, ends, wiki.link_words):
        if _URL.match(value):
            yield Drop.OTHER_SITE
        else:
            yield _as_link(parse_title(_decoded(value), wiki))


def _bracketed_link(target: str | None, label: str, source: str, wiki: Conventions) -> Link:
    """What `[[target|label]]` is on the page `source`. A link without a label gets its target as written."""
    if target is None:
        return Drop.INVALID_TITLE
    shown = shown_target(target, label) if wiki.is_semantic else target
    if shown is None:
        return Drop.INVALID_TITLE
    link = target_link(shown, source, wiki)
    return link if isinstance(link, Drop) else link._replace(label=label or target)


def _with_ending(link: Link, ending: str) -> Link:
    return link if isinstance(link, Drop) else link._replace(label=link.label + ending)


def _is_redirect_word(word: str, wiki: Conventions) -> bool:
    return folded_word(word) in wiki.redirect_words or (wiki.has_unknown_redirect_word and word.isupper())


def _is_file_name(wiki: Conventions, name: str) -> bool:
    return isinstance(parse_title(unquote(name), wiki), Title)


def _decoded(target: str) -> str:
    """Without behaviour switches and percent codes."""
    return unquote(_SWITCH.sub("", target))


def _as_link(title: Title | Drop) -> Link:
    """An ordinary link to a title. A special page is no page, and `Media:` stands for the page of the file."""
    if isinstance(title, Drop):
        return title
    if title.namespace == SPECIAL:
        return Drop.SPECIAL_PAGE
    return Title(FILE if title.namespace == MEDIA else title.namespace, title.name)


def _from_relative(target: str, source: str) -> str:
    """The full target, where `/x` is a child of the page `source`, `../` its parent and `../x` a sibling."""
    path, _, _ = target.partition("#")
    path = path.rstrip(" ")
    if path.startswith("/"):
        child = path[1:].rstrip("/").strip(" ")
        return f"{source}/{child}"
    steps_up = 0
    while path.startswith("../", len("../") * steps_up):
        steps_up += 1
    if not steps_up or steps_up > source.count("/"):
        return target
    ancestor, *_ = source.rsplit("/", steps_up)
    rest = path[len("../") * steps_up :].rstrip("/").strip(" ")
    return f"{ancestor}/{rest}" if rest else ancestor
