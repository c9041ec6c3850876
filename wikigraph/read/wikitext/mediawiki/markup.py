"""What happens to wikitext before links are looked for: comments, tags and templates.

The result has three characters that XML text cannot hold. HIDDEN stands for something without links. OPEN and
CLOSE enclose a scope: wikitext of its own, such as a footnote or a template's arguments, which no link
crosses. Each of them spoils a link's target but not its label.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from wikigraph.read.wikitext.mediawiki.brackets import CLOSE, HIDDEN, OPEN, link_parameters, scope_ends
from wikigraph.wiki.semantic import QUERY

WITHOUT_LINKS = (
    "nowiki", "pre", "math", "chem", "ce", "syntaxhighlight", "source", "timeline", "score", "hiero",
    "templatedata", "templatestyles", "inputbox", "categorytree", "mapframe", "maplink", "graph",
)  # fmt: skip
WITH_WIKITEXT = ("ref", "references", "poem", "indicator")
WITH_LINES = ("gallery", "imagemap")
WITH_CONTENT_REMOVED = ("includeonly",)
REMOVED = ("noinclude", "/noinclude", "onlyinclude", "/onlyinclude")

_NAMES = WITHOUT_LINKS + WITH_WIKITEXT + WITH_LINES + WITH_CONTENT_REMOVED + REMOVED
_START = regex.compile(rf"(?ai)<(?:!--|({'|'.join(_NAMES)})(?=[ \t\n]|/?>))")
_CLOSING = {name: regex.compile(rf"(?ai)</{name}[ \t\n]*+>") for name in _NAMES}
_PAIRS = regex.compile(rf"\{{\{{|\}}\}}|\[\[|\]\]|[{OPEN}{CLOSE}]")
_CAPTION = regex.compile(r"""(?ai)\scaption\s*+=\s*+(?:"([^"]*+)|'([^']*+)|(\S++))""")
_SHAPE = regex.compile(r"(?:rect|circle|poly|default)[-\d.\s]*+(?:\[\[([^|\]]*+)(?:\|[^\]]*+)?\]\]\w*+|\[[^\[\]]++\])")


class TagSyntax(NamedTuple):
    """What differs from wiki to wiki at this step."""

    is_file_name: Callable[[str], bool]
    link_words: frozenset[str]
    has_queries: bool


def preprocess(text: str, dialect: TagSyntax) -> str:
    return _mark_templates(_strip(text.replace("\x7f", "?"), dialect), dialect)


def _strip(text: str, dialect: TagSyntax) -> str:
    """Deal with comments and tags in one pass from the left: what opens first wins."""
    pieces, at = [], 0
    never_closed = set()
    last_bracket = text.rfind(">")
    while match := _START.search(text, at):
        pieces.append(text[at : match.start()])
        if not match[1]:
            end = text.find("-->", match.end())
            at = len(text) if end < 0 else end + 3
            continue
        name = match[1].lower()
        if match.end() > last_bracket:
            pieces.append("<")
            at = match.start() + 1
            continue
        at = text.index(">", match.end()) + 1
        tag, content = text[match.start() : at], ""
        if name not in REMOVED and not tag.endswith("/>"):
            if closing := name not in never_closed and _CLOSING[name].search(text, at):
                content, at = text[at : closing.start()], closing.end()
            elif name in WITH_CONTENT_REMOVED:
                at = len(text)
            else:
                never_closed.add(name)
                pieces.append(tag)
                continue
        pieces.append(_replacement(name, tag, content, dialect))
    return "".join([*pieces, text[at:]])


def _replacement(name: str, tag: str, content: str, dialect: TagSyntax) -> str:
    if name in WITH_WIKITEXT:
        return OPEN + _strip(content, dialect) + CLOSE
    if name in WITH_LINES:
        scopes = _gallery(tag, content, dialect) if name == "gallery" else _imagemap(content, dialect)
        return HIDDEN + "".join(OPEN + scope + CLOSE for scope in scopes)
    return HIDDEN if name in WITHOUT_LINKS else ""


def _gallery(tag: str, content: str, dialect: TagSyntax) -> Iterator[str]:
    """A line is `file|caption`, and counts only if the file's name is valid."""
    if heading := _CAPTION.search(tag[:-1]):
        yield _strip(heading[heading.lastindex or 0], dialect)
    for line in content.split("\n"):
        name, _, rest = line.partition("|")
        if rest and dialect.is_file_name(name):
            caption = preprocess(rest, dialect)
            yield caption
            for target in link_parameters(caption, 0, len(caption), scope_ends(caption), dialect.link_words):
                yield f"[[File:x|link={target}]]"


def _imagemap(content: str, dialect: TagSyntax) -> list[str]:
    """A picture's line, then shapes with their links. One malformed line cancels the shapes."""
    lines = [line for line in map(str.strip, content.split("\n")) if line and not line.startswith("#")]
    if not lines or not dialect.is_file_name(lines[0].partition("|")[0]):
        return []
    shapes = [_SHAPE.fullmatch(line) for line in lines[1:] if not line.startswith("desc")]
    targets = [shape[1] for shape in shapes if shape and shape[1]] if all(shapes) else []
    caption = _strip(lines[0].partition("|")[2], dialect)
    return [caption, *(f"[[:{target.strip().removeprefix(':')}]]" for target in targets)]


def _mark_templates(text: str, dialect: TagSyntax) -> str:
    """Make a scope of each pair of double braces. As in MediaWiki, braces cannot close across an open `[[`."""
    stack: list[tuple[str, int]] = []
    # For each place at which text is replaced: with what, and up to where.
    marks: dict[int, tuple[str, int]] = {}
    for match in _PAIRS.finditer(text):
        token = match[0]
        if token in ("{{", "[[", OPEN):
            stack.append((token, match.start()))
        elif token == CLOSE:
            while stack.pop()[0] != OPEN:
                pass
        elif stack and stack[-1][0] == ("{{" if token == "}}" else "[["):
            start = stack.pop()[1]
            if token == "}}" and dialect.has_queries and QUERY.match(text, start):
                marks[start] = HIDDEN, match.end()
            elif token == "}}":
                marks[start] = OPEN + " ", start + 2
                marks[match.start()] = " " + CLOSE, match.end()
    pieces: list[str] = []
    at = 0
    for place in sorted(marks):
        if place >= at:  # Otherwise it is inside a query.
            mark, end = marks[place]
            pieces += text[at:place], mark
            at = end
    return "".join([*pieces, text[at:]])
