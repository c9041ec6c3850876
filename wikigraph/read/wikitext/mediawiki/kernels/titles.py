"""From a target to its title, where that takes no more than spaces, one prefix and a capital."""

from typing import NamedTuple

from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.native.jit import helper, long_helper
from wikigraph.native.simd import (
    NONE,
    WIDTH,
    copy_vector,
    is_any,
    mask_any,
    mask_first,
    mask_from,
    mask_text,
    signed,
    starts_with,
    unsigned,
)
from wikigraph.native.spans import copy_span, find_byte, hash_span, same_span
from wikigraph.native.utf8 import AMPERSAND, read_char, write_char
from wikigraph.read.wikitext.lowercase import copy_lowered

# What a target comes to: a reason to drop it, numbered as in `Dropped`; a title; or a job for Python.
INVALID, OTHER_WIKI, FILE, SPECIAL, SELF, TITLE, HARD = range(7)
# A prefix has one of those verdicts, or this one: its targets are titles, which the whole dump may or may not have.
LIKELY_OTHER_WIKI = HARD + 1
# The columns of a prefix's row. Row 0 is the main namespace. LINK_MARK is the mark where no colon comes first.
VERDICT, NUMBER, MARK, CAPITALISES, KEY, KEY_LENGTH, NAME, NAME_LENGTH, LINK_MARK = range(9)
MAX_TARGET_BYTES = 1000
_MAX_NAME_BYTES = 255
_COLON, _HASH, _SPACE = map(ord, ":# ")


Span = tuple[Bytes, int, int]


class Tables(NamedTuple):
    """A wiki, for kernels.

    `slots` is an open-addressing table of the rows of `prefixes`, whose keys and names lie in `spellings`.
    A row of `link_words` has the start there, and the length, of a word for a picture's `link=`.
    `capitals` has each BMP character's capital: 0 if that is not one character, and 1 for a character that
    Python must deal with wherever it stands. `wanted` has the numbers of the namespaces to read; none means all.
    If it `reads_categories`, the pages of categories are read too, wanted or not.
    """

    slots: Ids
    prefixes: Ints
    spellings: Bytes
    link_words: Ints
    capitals: Ids
    case: Ids
    tags: Bytes
    wanted: Ints
    reads_categories: bool
    reads_labels: bool
    is_semantic: bool


class Workspace(NamedTuple):
    """A page's `raw` text, the same preprocessed, a `stack` of scopes, the spans of its tags with lines, and three
    rows of `scratch` for a title each. `raw` and `text` must each hold any page's text or redirect."""

    raw: Bytes
    text: Bytes
    stack: Ints
    lined: Ints
    scratch: Bytes


@helper
def find_prefix(text: Bytes, start: int, end: int, tables: Tables, scratch: Bytes) -> int:
    """The row of the prefix that a span without `&` spells in any case, or 0."""
    length = copy_lowered(text, start, end, tables.case, scratch, 0)
    slot = hash_span(scratch, 0, length)
    while True:
        row = signed(tables.slots[unsigned(slot & len(tables.slots) - 1)])
        entry = tables.prefixes[row]
        if not row or (entry[KEY_LENGTH] == length and same_span(scratch, 0, tables.spellings, entry[KEY], length)):
            return row
        slot += 1


@helper
def _is_simple(text: Bytes, start: int, end: int, capitals: Ids) -> bool:
    """Whether a target needs no decoding, is not relative, and has no character or sequence with a rule of its own."""
    odd = ampersands = semicolons = high = NONE
    for at in range(start, end, WIDTH):
        inside = mask_first(end - at)
        pairs = mask_text(text, at, "~~") | mask_text(text, at, "__") | mask_text(text, at, "/.")
        odd |= (pairs | mask_any(text, at, "%<>[]{}") | ~mask_from(text, at, 0x20)) & inside
        ampersands |= mask_any(text, at, "&") & inside
        semicolons |= mask_any(text, at, ";") & inside
        high |= mask_from(text, at, 0x80) & inside
    if odd or (ampersands and semicolons) or end - start > MAX_TARGET_BYTES:
        return False
    while high and start < end:
        code, start = read_char(text, start)
        if code < len(capitals) and capitals[unsigned(code)] == 1:
            return False
    return True


@helper
def _squeeze_spaces(text: Bytes, start: int, end: int, out: Bytes) -> int:
    """Copy a span with one space for each run of spaces and underscores inside it, and none at its ends."""
    while start < end and is_any(text[unsigned(start)], " _"):
        start += 1
    while start < end and is_any(text[unsigned(end - 1)], " _"):
        end -= 1
    if end - start <= WIDTH and not (mask_any(text, start, "_") | mask_text(text, start, "  ")) & mask_first(
        end - start
    ):
        return copy_span(text, start, end - start, out, 0)
    length = 0
    for at in range(start, end):
        is_space = is_any(text[unsigned(at)], " _")
        out[unsigned(length)] = _SPACE if is_space else text[unsigned(at)]
        length += not (is_space and is_any(text[unsigned(at - 1)], " _"))
    return length


@helper
def _may_be_dots(name: Bytes, at: int, end: int) -> bool:
    """Whether a name might start with the path step `.` or `..`, and not as `.fr` does."""
    return starts_with(name, at, ".") and (at + 1 == end or is_any(name[unsigned(at + 1)], "./"))


@helper
def write_usual_title(target: Span, tables: Tables, out: Bytes, at: int) -> int:
    """As `write_title`, for the target of most links: a short one in ASCII that needs only a capital.

    The target must hold no bracket, brace or control character. Returns the title's end, or 0 for any other target.
    """
    text, start, end = target
    odd = mask_any(text, start, ":#_%<>&~/") | mask_from(text, start, 0x80) | mask_text(text, start, "  ")
    if end - start > WIDTH or odd & mask_first(end - start):
        return 0
    first, main = signed(text[unsigned(start)]), tables.prefixes[0]
    capital = signed(tables.capitals[unsigned(first)]) if main[CAPITALISES] else first
    if is_any(first, " .") or text[unsigned(end - 1)] == _SPACE or capital >= 0x80:
        return 0
    copy_vector(text, start, out, at + 1)
    out[unsigned(at)], out[unsigned(at + 1)] = main[LINK_MARK], capital
    return at + 1 + end - start


@long_helper
def write_title(target: Span, tables: Tables, scratch: Bytes, out: Bytes, at: int, is_link: bool) -> tuple[int, int]:
    """What a target comes to. For TITLE, writes its mark and title at `at`, and returns their end.

    A target that `is_link` is a picture, and no link, if it names a file and has no colon before it. The first
    two rows of `scratch` are overwritten.
    """
    text, start, end = target
    if not _is_simple(text, start, end, tables.capitals):
        return HARD, at
    is_forced = starts_with(text, start, ":") and start < end
    name, section = scratch[0], find_byte(text, start, end, _HASH)
    length = _squeeze_spaces(text, start + is_forced, section, name)
    if not length:
        return SELF if section < end else HARD, at
    if is_any(name[0], ":/") or _may_be_dots(name, 0, length):
        return HARD, at
    first, row = 0, 0
    colon = find_byte(name, 0, length, _COLON)
    if colon < length:
        if find_byte(name, 0, colon, AMPERSAND) < colon:
            return HARD, at
        row = find_prefix(name, 0, colon - (name[colon - 1] == _SPACE), tables, scratch[1])
        if tables.prefixes[row, VERDICT] == LIKELY_OTHER_WIKI:
            row = 0
        first = 0 if not row else colon + 1 + (colon + 1 < length and name[colon + 1] == _SPACE)
    prefix = tables.prefixes[row]
    if prefix[VERDICT] == OTHER_WIKI or prefix[VERDICT] == HARD:
        return prefix[VERDICT], at
    if (
        first == length
        or length - first > _MAX_NAME_BYTES
        or name[first] == _COLON
        or _may_be_dots(name, first, length)
    ):
        return HARD, at
    # Talk has a rule about a second prefix, and the user namespaces one about addresses.
    if 1 <= prefix[NUMBER] <= 3 and (
        find_byte(name, first, length, _COLON) < length or is_any(name[first], "0123456789")
    ):
        return HARD, at
    if prefix[VERDICT] == SPECIAL or (prefix[VERDICT] == FILE and is_link and not is_forced):
        return prefix[VERDICT], at
    code, rest = read_char(name, first)
    if prefix[CAPITALISES]:
        code = signed(tables.capitals[code]) if code < len(tables.capitals) else 0
        if not code:
            return HARD, at
    out[unsigned(at)] = prefix[LINK_MARK] if is_link and not is_forced else prefix[MARK]
    at = write_char(code, out, copy_span(tables.spellings, prefix[NAME], prefix[NAME_LENGTH], out, at + 1))
    return TITLE, copy_span(name, rest, length - rest, out, at)
