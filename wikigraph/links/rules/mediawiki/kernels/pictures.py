"""The plain cases of a picture's `link=` and of galleries."""

from wikigraph.links.rules.mediawiki.kernels import UNSURE
from wikigraph.links.rules.mediawiki.kernels.titles import HARD, SPECIAL, TITLE, Tables, Workspace, write_title
from wikigraph.native.arrays import Bytes
from wikigraph.native.jit import helper
from wikigraph.native.simd import WIDTH, mask_any, mask_first, starts_with
from wikigraph.native.spans import NEWLINE, find_byte, trimmed

# In the last column of a row of `strip`'s stack: the row is a caption, a scope that is yet to be opened.
CAPTION = -1
_PIPE, _BRACKET = map(ord, "|[")


@helper
def may_have_link_parameter(text: Bytes, start: int, end: int) -> bool:
    """True if `link=` is there, or might be once comments are gone and inner links are replaced by their labels."""
    for at in range(start, end, WIDTH):
        if mask_any(text, at, "k[]|>") & mask_any(text, at + 1, "=") & mask_first(end - at):
            return True
    return False


@helper
def find_link_parameter(text: Bytes, start: int, end: int) -> tuple[int, int]:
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
        if last - first > 5 and starts_with(text, first, "link="):
            if value:
                return UNSURE, 0
            value, value_end = first + 5, last
        start = pipe + 1
    return value, value_end


@helper
def push_captions(work: Workspace, tag: int, content: int, end: int, tables: Tables, depth: int) -> int:
    """Push the caption of each line that names a file, so that the first is on top, and return the new depth.

    The opening tag is `raw[tag:content]`. Returns UNSURE if the gallery can have a link anywhere else.
    """
    text, _, stack, _, scratch = work
    if find_byte(text, tag, content, _BRACKET) < content or may_have_link_parameter(text, content, end):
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
