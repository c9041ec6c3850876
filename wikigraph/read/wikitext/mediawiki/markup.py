"""What happens to wikitext before links are looked for: comments, tags and templates.

The preprocessed text uses three control characters as marks, which XML text cannot hold. HIDDEN stands for something
without links. OPEN and CLOSE enclose a *scope*: wikitext of its own, such as a footnote or a template's arguments,
which no link crosses. A mark in a link's target makes that invalid, and a mark in its label does not.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from wikigraph.read.wikitext.mediawiki.brackets import CLOSE, HIDDEN, OPEN, link_parameters, scope_ends
from wikigraph.wiki.semantic import QUERY

# The tags, by what becomes of their content. In these it is not wikitext.
WITHOUT_LINKS = (
    "nowiki", "pre", "math", "chem", "ce", "syntaxhighlight", "source", "timeline", "score", "hiero",
    "templatedata", "templatestyles", "inputbox", "categorytree", "mapframe", "maplink", "graph",
)  # fmt: skip
# In these it is wikitext, and a scope.
WITH_WIKITEXT = ("ref", "references", "poem", "indicator")
# In these each line has a syntax of its own.
WITH_LINES = ("gallery", "imagemap")
# These vanish with their content, which runs to the end of the page if they are never closed.
WITH_CONTENT_REMOVED = ("includeonly",)
# These vanish, and their content stays.
REMOVED = ("noinclude", "/noinclude", "onlyinclude", "/onlyinclude")

_NAMES = WITHOUT_LINKS + WITH_WIKITEXT + WITH_LINES + WITH_CONTENT_REMOVED + REMOVED
_COMMENT_OR_TAG = regex.compile(rf"(?ai)<(?:!--|(?P<name>{'|'.join(_NAMES)})(?=[ \t\n]|/?>))")
_CLOSING = {name: regex.compile(rf"(?ai)</{name}[ \t\n]*+>") for name in _NAMES}
_PAIRS = regex.compile(rf"\{{\{{|\}}\}}|\[\[|\]\]|[{OPEN}{CLOSE}]")
_OPENER_OF = {"}}": "{{", "]]": "[["}
_CAPTION = regex.compile(r"""(?ai)\scaption\s*+=\s*+(?:"(?P<text>[^"]*+)|'(?P<text>[^']*+)|(?P<text>\S++))""")
_SHAPE = regex.compile(
    r"(?:rect|circle|poly|default)[-\d.\s]*+(?:\[\[(?P<target>[^|\]]*+)(?:\|[^\]]*+)?\]\]\w*+|\[[^\[\]]++\])"
)


class TagSyntax(NamedTuple):
    """What differs from wiki to wiki at this step. A wiki `has_queries` if it runs Semantic MediaWiki.

    `after_open` is the character after the OPEN of a template. One other than a space tells it from other scopes.
    """

    is_file_name: Callable[[str], bool]
    link_words: frozenset[str]
    has_queries: bool
    after_open: str = " "


def preprocess(text: str, syntax: TagSyntax) -> str:
    """The text without comments, and with marks in place of tags and of the braces of templates."""
    return _mark_templates(_mark_tags(without_delete(text), syntax), syntax)


def without_delete(text: str) -> str:
    """MediaWiki reads the control character DEL as a question mark."""
    return text.replace("\x7f", "?")


def _mark_tags(text: str, syntax: TagSyntax) -> str:
    """Deal with comments and tags in one pass from the left, so that whatever opens first wins."""
    pieces = []
    at = 0
    # These two spare repeated searches that fail, which would take quadratic time.
    never_closed: set[str] = set()
    last_angle_bracket = text.rfind(">")
    while match := _COMMENT_OR_TAG.search(text, at):
        pieces.append(text[at : match.start()])
        if not match["name"]:
            at = _end_of_comment(text, match.end())
        elif match.end() > last_angle_bracket:  # The tag never ends, so it is text.
            pieces.append("<")
            at = match.start() + 1
        else:
            replacement, at = _read_element(text, match, never_closed, syntax)
            pieces.append(replacement)
    pieces.append(text[at:])
    return "".join(pieces)


def _end_of_comment(text: str, start: int) -> int:
    end = text.find("-->", start)
    return len(text) if end < 0 else end + len("-->")


def _read_element(text: str, match: regex.Match[str], never_closed: set[str], syntax: TagSyntax) -> tuple[str, int]:
    """What stands in place of the element whose opening tag starts at `match`, and the index after the element."""
    name = match["name"].lower()
    tag_end = text.index(">", match.end()) + 1
    tag = text[match.start() : tag_end]
    if name in REMOVED or tag.endswith("/>"):
        return _replacement(name, tag, "", syntax), tag_end
    closing = None if name in never_closed else _CLOSING[name].search(text, tag_end)
    if closing:
        return _replacement(name, tag, text[tag_end : closing.start()], syntax), closing.end()
    if name in WITH_CONTENT_REMOVED:
        return "", len(text)
    never_closed.add(name)
    return tag, tag_end


def _replacement(name: str, tag: str, content: str, syntax: TagSyntax) -> str:
    if name in WITH_WIKITEXT:
        return OPEN + _mark_tags(content, syntax) + CLOSE
    if name in WITH_LINES:
        scopes = _gallery_scopes(tag, content, syntax) if name == "gallery" else _imagemap_scopes(content, syntax)
        return HIDDEN + "".join(OPEN + scope + CLOSE for scope in scopes)
    return HIDDEN if name in WITHOUT_LINKS else ""


def _gallery_scopes(tag: str, content: str, syntax: TagSyntax) -> Iterator[str]:
    """The wikitext in a gallery. Each line is `file|caption`, and counts only if the file's name is valid."""
    if heading := _CAPTION.search(tag.removesuffix(">")):
        yield _mark_tags(heading["text"], syntax)
    for line in content.split("\n"):
        file_name, _, caption = line.partition("|")
        if caption and syntax.is_file_name(file_name):
            caption = preprocess(caption, syntax)
            yield caption
            # A `link=` in the caption acts as it does in a picture, so it is given one.
            for target in link_parameters(caption, 0, len(caption), scope_ends(caption), syntax.link_words):
                yield f"[[File:x|link={target}]]"


def _imagemap_scopes(content: str, syntax: TagSyntax) -> Iterator[str]:
    """The wikitext in an image map. The first line is `file|caption`, and each other one is a shape with its link."""
    lines = [line.strip() for line in content.split("\n")]
    lines = [line for line in lines if line and not line.startswith("#")]
    if not lines:
        return
    file_name, _, caption = lines[0].partition("|")
    if not syntax.is_file_name(file_name):
        return
    yield _mark_tags(caption, syntax)
    shapes = [_SHAPE.fullmatch(line) for line in lines[1:] if not line.startswith("desc")]
    if not all(shapes):  # One malformed line cancels all the shapes.
        return
    for shape in shapes:
        if shape and shape["target"]:
            target = shape["target"].strip().removeprefix(":")
            yield f"[[:{target}]]"


def _mark_templates(text: str, syntax: TagSyntax) -> str:
    """Make a scope of each template, and hide each query. A space pads each mark to the length of two braces."""
    # For each index at which text is replaced: the index at which that text ends, and what replaces it.
    edits: dict[int, tuple[int, str]] = {}
    for start, end in _find_templates(text):
        if syntax.has_queries and QUERY.match(text, start):
            edits[start] = end, HIDDEN
        else:
            edits[start] = start + len("{{"), OPEN + syntax.after_open
            edits[end - len("}}")] = end, f" {CLOSE}"
    pieces = []
    at = 0
    for start in sorted(edits):
        if start >= at:  # Otherwise it is inside a query.
            pieces.append(text[at:start])
            at, replacement = edits[start]
            pieces.append(replacement)
    pieces.append(text[at:])
    return "".join(pieces)


def _find_templates(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each `{{...}}`. As in MediaWiki, braces cannot close across an open `[[` or a scope."""
    # The tokens that are open, and the index of each.
    openers: list[str] = []
    starts: list[int] = []
    for match in _PAIRS.finditer(text):
        token = match[0]
        if token in ("{{", "[[", OPEN):
            openers.append(token)
            starts.append(match.start())
        elif token == CLOSE:
            # Whatever is still open inside the scope ends with it.
            opener = None
            while opener != OPEN:
                opener = openers.pop()
                starts.pop()
        elif openers and openers[-1] == _OPENER_OF[token]:
            openers.pop()
            start = starts.pop()
            if token == "}}":
                yield start, match.end()
