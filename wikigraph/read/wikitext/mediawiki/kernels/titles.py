"""From a target to its title, where that takes no more than spaces, one prefix and a capital."""

from typing import NamedTuple

from wikigraph.native.arrays import Bytes, Flags, Ids, Ints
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

# A verdict says what a target comes to. The first five drop it, and the scanner names the reason for each.
# TITLE means that it is a title, and HARD that the rules in Python must decide.
INVALID, OTHER_WIKI, FILE, SPECIAL, SELF, TITLE, HARD = range(7)
# A tally has a count for each verdict before HARD.
COUNTED_VERDICTS = HARD
# A verdict that only a prefix has: it leads to another site, unless the dump turns out to have the page.
LIKELY_OTHER_WIKI = HARD + 1
# Another: `Media:` is as SPECIAL in a link, but anywhere else it stands for the page of a file.
MEDIA = HARD + 2

# The columns of `Tables.prefixes`, which has a row for each prefix. Row 0 is for targets without one.
#   VERDICT            what the prefix makes of a target
#   NUMBER             its namespace, or 0 for an interwiki prefix
#   MARK               the mark of a title in that namespace
#   CAPITALISES        whether a name there starts with a capital
#   KEY, KEY_LENGTH    where `Tables.spellings` has the prefix in lower case, such as `image`
#   NAME, NAME_LENGTH  where it has the text that titles start with, such as `File:`
#   LINK_MARK          the mark for a link without a leading colon, which can be MEMBER where MARK is not
VERDICT, NUMBER, MARK, CAPITALISES, KEY, KEY_LENGTH, NAME, NAME_LENGTH, LINK_MARK = PREFIX_COLUMNS = range(9)

MAX_TARGET_BYTES = 1000
_MAX_NAME_BYTES = 255
_COLON, _HASH, _SPACE = map(ord, ":# ")


# Some text: an array, and the indexes at which the text starts and ends in it.
Span = tuple[Bytes, int, int]


class Tables(NamedTuple):
    """A wiki's conventions and a run's settings, in the form that kernels take. `kernel_tables` makes them."""

    # An open-addressing hash table, from a prefix in lower case to its row in `prefixes`.
    slots: Ids
    prefixes: Ints
    # The text that `prefixes` and `link_words` point into.
    spellings: Bytes
    # A row for each word for a picture's `link=`: its start in `spellings`, and its length.
    link_words: Ints
    # The capital of each of the first 65,536 code points. It is 0 if that is not one character, and 1 for a character
    # that Python must deal with wherever it stands.
    capitals: Ids
    # The `case_table`.
    case: Ids
    # A row for each tag: its kind, the length of its name, and the name in lower case.
    tags: Bytes
    # For each code point, whether a link's ending can have it.
    ending_letters: Flags
    # The numbers of the wanted namespaces. If it is empty, all are wanted.
    wanted: Ints
    reads_categories: bool
    reads_labels: bool
    reads_templates: bool
    is_semantic: bool


class Workspace(NamedTuple):
    """Scratch space for reading one page. `raw` and `text` must each be able to hold any page's text or redirect."""

    # The page's text, unescaped, and the same after preprocessing.
    raw: Bytes
    text: Bytes
    # A row of three numbers for each scope or bracket that is open. Each step uses them in its own way.
    stack: Ints
    # A row for each tag with lines that is handed back: its start and its end in `raw`.
    lined: Ints
    # Three rows, each with room for a title.
    scratch: Bytes


@helper
def find_prefix(text: Bytes, start: int, end: int, tables: Tables, scratch: Bytes) -> int:
    """The row of the prefix that `text[start:end]` spells in any case, or 0. That text must have no `&`."""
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
    """Returns the verdict on a target, and an index in `out`. For TITLE, the marked title is from `at` to there.

    `is_link` says that the target stood in double brackets. Without a leading colon, it then shows a file or joins a
    category, and does not link to it. The first two rows of `scratch` are overwritten.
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
    if prefix[VERDICT] == MEDIA:
        return SPECIAL if is_link else HARD, at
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
