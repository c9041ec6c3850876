"""The plain cases of a picture's `link=` and of galleries."""

from wikigraph.native.arrays import Bytes
from wikigraph.native.jit import helper
from wikigraph.native.simd import NONE, ONE, WIDTH, first_set, is_any, mask_any, mask_first
from wikigraph.native.spans import NEWLINE, find_byte, same_span, trimmed
from wikigraph.read.wikitext.mediawiki.kernels import UNSURE
from wikigraph.read.wikitext.mediawiki.kernels.titles import HARD, SPECIAL, TITLE, Tables, Workspace, write_title

# In the last column of a row of `strip`'s stack: the row is a caption, a scope that is yet to be opened.
CAPTION = -1
_PIPE, _BRACKET, _EQUALS = map(ord, "|[=")


@helper
def _may_end_link_word(text: Bytes, start: int, end: int, tables: Tables) -> bool:
    """Whether a parameter's name that ends at `end` could be a word for "link".

    The word is compared from its end. A bracket or a comment may vanish, so anything is possible before one.
    """
    for row in range(len(tables.link_words)):
        word, length = tables.link_words[row, 0], tables.link_words[row, 1]
        at = end - 1
        while length and at >= start and text[at] == tables.spellings[word + length - 1]:
            at -= 1
            length -= 1
        if at < start or is_any(text[at], "[]|>") or (not length and is_any(text[at], " \t\n")):
            return True
    return False


@helper
def _is_link_word(text: Bytes, start: int, end: int, tables: Tables) -> bool:
    for row in range(len(tables.link_words)):
        word, length = tables.link_words[row, 0], tables.link_words[row, 1]
        if length == end - start and same_span(text, start, tables.spellings, word, length):
            return True
    return False


@helper
def may_have_link_parameter(text: Bytes, start: int, end: int, tables: Tables) -> bool:
    """True if `link=` is there, or might be once comments are gone and inner links are replaced by their labels."""
    for at in range(start, end, WIDTH):
        before_signs = mask_any(text, at + 1, "=") & mask_first(end - at)
        while before_signs != NONE:
            if _may_end_link_word(text, start, at + first_set(before_signs) + 1, tables):
                return True
            before_signs &= before_signs - ONE
    return False


@helper
def find_link_parameter(text: Bytes, start: int, end: int, tables: Tables) -> tuple[int, int]:
    """The span of the value of `link=` among a picture's parameters; 0 and 0 if it has none.

    UNSURE if there are two, or if a link or a scope among the parameters could change where they are cut.
    """
    for at in range(start, end, WIDTH):
        if mask_any(text, at, "[]\x01") & mask_first(end - at):
            return UNSURE, 0
    value = value_end = 0
    while start < end:
        pipe = find_byte(text, start, end, _PIPE)
        first, last = trimmed(text, start, pipe)
        sign = find_byte(text, first, last, _EQUALS)
        if sign + 1 < last and _is_link_word(text, first, sign, tables):
            if value:
                return UNSURE, 0
            value, value_end = sign + 1, last
        start = pipe + 1
    return value, value_end


@helper
def push_captions(work: Workspace, tag: int, content: int, end: int, tables: Tables, depth: int) -> int:
    """Push the caption of each line that names a file, so that the first is on top, and return the new depth.

    The opening tag is `raw[tag:content]`. Returns UNSURE if the gallery can have a link anywhere else.
    """
    text, _, stack, _, scratch = work
    if find_byte(text, tag, content, _BRACKET) < content or may_have_link_parameter(text, content, end, tables):
        return UNSURE
    top = depth
    while content < end:
        line_end = find_byte(text, content, end, NEWLINE)
        pipe = find_byte(text, content, line_end, _PIPE)
        if pipe + 1 < line_end:
            verdict, _ = write_title((text, content, pipe), tables, scratch, scratch[2], 0, is_link=False)
            if verdict == HARD or top == len(stack):
                return UNSURE
            if verdict == TITLE or verdict == SPECIAL:  # noqa: SIM109
                stack[top, 0], stack[top, 1], stack[top, 2] = line_end, pipe + 1, CAPTION
                top += 1
        content = line_end + 1
    for k in range(top - depth >> 1):
        for column in range(2):
            low, high = stack[depth + k, column], stack[top - 1 - k, column]
            stack[depth + k, column], stack[top - 1 - k, column] = high, low
    return top
