"""The kernel that reads pages by the MediaWiki rules, and the layout of what it writes.

**Marks.** Every title is written behind one byte, its mark, which says whether its namespace is wanted. So
`+Paris` is an article and `-Talk:Paris` a page that was not asked for. Later steps need not parse a title to know that.

**Heads.** Each page has two strings: its own marked title, and the marked title that it redirects to, or else "".

**Facts.** Each page has a row of four numbers.

**Items.** Each page has a run of strings for its links, in the order in which their brackets close. The first byte
of an item says what the rest of it is:

    + or -   WANTED, UNWANTED   the title that a link leads to
    *        MEMBER             the title of a category that the link puts the page in
    )        LABEL_ITEM         the label of the link whose item comes next, if labels are read
    #        TEMPLATE_ITEM      the name of a template that the page uses, as written, if templates are read
    T        TARGET_ITEM        a link's target as written, which has a rule of its own
    L        LINES_ITEM         a whole tag with lines, such as an image map
    P        PICTURE_ITEM       `target|parameters` of what may be a picture with `link=`

The last three are *handed back*: the scanner replaces each with the items that the rules in Python find in it.
"""

from typing import NamedTuple

from wikigraph.columns.buffer import Buffer
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import (
    NONE,
    ONE,
    WIDTH,
    first_set,
    is_any,
    load64,
    mask_any,
    mask_first,
    mask_from,
    mask_text,
    signed,
    starts_with,
    unsigned,
)
from wikigraph.native.spans import NEWLINE, copy_span, find_byte, same_span, trimmed
from wikigraph.native.utf8 import AMPERSAND
from wikigraph.read.wikitext.mediawiki.kernels import CLOSE, LINES, NAME_FOLLOWS, NO_ROOM, OPEN, UNSURE
from wikigraph.read.wikitext.mediawiki.kernels.encodings import decode_target
from wikigraph.read.wikitext.mediawiki.kernels.markup import NO_SEAM, mark_templates, strip, unescape
from wikigraph.read.wikitext.mediawiki.kernels.pictures import find_link_parameter, may_have_link_parameter
from wikigraph.read.wikitext.mediawiki.kernels.titles import (
    FILE,
    HARD,
    INVALID,
    NAME,
    NAME_LENGTH,
    NUMBER,
    TITLE,
    Span,
    Tables,
    Workspace,
    find_prefix,
    write_title,
    write_usual_title,
)
from wikigraph.read.xml.page_kernels import (
    ID,
    MAX_TITLE_BYTES,
    MODEL,
    NAMESPACE,
    REDIRECT,
    TEXT,
    TIMESTAMP,
    timestamp_order,
)
from wikigraph.read.xml.page_kernels import TITLE as PAGE_TITLE
from wikigraph.read.xml.pages import PlainPages
from wikigraph.wiki.ending_kernels import end_of_ending

WANTED, UNWANTED, MEMBER = map(ord, "+-*")
LABEL_ITEM = ord(")")
TEMPLATE_ITEM = ord("#")
TARGET_ITEM, LINES_ITEM, PICTURE_ITEM = map(ord, "TLP")
# The items that are handed back start with a letter, and all others with a lower byte.
FIRST_HANDED_BACK = ord("A")
HEADS_A_PAGE = 2
# The columns of a page's facts. The id is -1 if the page has none. The bytes are those of its text, and may be 0 for a
# page whose links are not read. The time is that of its revision, as the number YYYYMMDDhhmmss, or 0.
PAGE_ID, PAGE_NAMESPACE, PAGE_BYTES, PAGE_TIME = FACTS = range(4)

_MAX_PICTURE_BYTES = 1 << 13
_CATEGORY = 14
_ITEM_ROOM = 2 * MAX_TITLE_BYTES + PADDING
_PIPE, _COLON, _BRACKET, _SPACE = map(ord, "|:] ")
_REDIRECT_WORD, _LOWER_CASE = int.from_bytes(b"redirect", "little"), 0x2020202020202020


class ScanOutput(NamedTuple):
    """Where the kernel writes.

    `item_ends` and `facts` get an entry for each page: the number of items up to its end, and its facts.
    `total` counts the targets by their verdicts. `tally` is scratch space for the same counts of the current page,
    which are added to `total` only if the kernel finishes the page.
    """

    heads: Buffer
    items: Buffer
    item_ends: Ints
    facts: Ints
    tally: Ints
    total: Ints


@helper
def _add_item(kind: int, span: Span, items: Buffer, count: int) -> int:
    """Append the text of a span behind the byte `kind`. Returns the new number of items, or NO_ROOM."""
    (text, start, end), (out, offsets) = span, items
    at = offsets[count]
    if count + 2 > len(offsets) or at + end - start + PADDING >= len(out):
        return NO_ROOM
    out[at] = kind
    offsets[count + 1] = copy_span(text, start, end - start, out, at + 1)
    return count + 1


@helper
def _add_label(label: Span, size: int, tables: Tables, items: Buffer, count: int) -> int:
    """Append a label, and the ending that follows its brackets. Returns the new number of items, or NO_ROOM."""
    text, start, end = label
    ending = end + 2
    ending_length = end_of_ending(text, ending, size, tables.ending_letters) - ending
    count = _add_item(LABEL_ITEM, (text, start, end + ending_length), items, count)  # This takes the room for both.
    if count >= 0:
        copy_span(text, ending, ending_length, items.data, items.offsets[count] - ending_length)
    return count


@helper
def _target_end(text: Bytes, at: int) -> int:
    """The index of the first byte that no target may hold. The caller must know that there is one."""
    while True:
        stops = mask_any(text, at, "[]{}|") | ~mask_from(text, at, 0x20)
        if stops:
            return at + first_set(stops)
        at += WIDTH


@helper
def _write_any_title(target: Span, tables: Tables, scratch: Bytes, out: Bytes, at: int) -> tuple[int, int]:
    """As `write_title`, for a link's target, which may have to be decoded first."""
    verdict, end = write_title(target, tables, scratch, out, at, is_link=True)
    if verdict == HARD:
        decoded = scratch[2]
        length = decode_target(target, decoded)
        if length != UNSURE:
            return write_title((decoded, signed(0), length), tables, scratch, out, at, is_link=True)
    return verdict, end


@helper
def _add_picture(
    picture: Span, value: tuple[int, int], tables: Tables, scratch: Bytes, found: ScanOutput, count: int
) -> int:
    """Append the title that a picture's `link=` names, or hand back the picture. Returns the new number of items.

    `value` is what `find_link_parameter` returned. The caller has made sure that there is room for a title.
    """
    (out, offsets), tally = found.items, found.tally
    if not value[0]:
        return count
    if value[0] != UNSURE:
        verdict, offsets[count + 1] = write_title(
            (picture[0], value[0], value[1]), tables, scratch, out, offsets[count], is_link=False
        )
        if verdict != HARD:
            tally[unsigned(verdict)] += 1
            return count + (verdict == TITLE)
    return _add_item(PICTURE_ITEM, picture, found.items, count)


@helper
def _find_links(work: Workspace, size: int, tables: Tables, found: ScanOutput, count: int) -> int:
    """Append the items of the preprocessed `work.text[:size]`. Returns their new number, or UNSURE or NO_ROOM.

    This follows `brackets.find_bracketed`. `inner` is the index after the last `[[` that is open in the current scope,
    and `outer` the index after the one before it. Each is 0 if there is none.
    """
    (raw, text, stack, lined, scratch), (out, offsets), tally = work, found.items, found.tally
    depth = inner = outer = taken = lined_count = 0
    for base in range(0, size, WIDTH):
        tokens = (mask_text(text, base, "[[") | mask_text(text, base, "]]")) & mask_first(max(size - 1 - base, 0))
        tokens |= mask_any(text, base, "\x01\x02\x04") & mask_first(size - base)
        while tokens != NONE and count >= 0:
            at = base + first_set(tokens)
            tokens &= tokens - ONE
            byte, start = text[unsigned(at)], inner or outer
            if at < taken:
                continue
            if byte == OPEN:
                stack[depth, 0], stack[depth, 1] = inner, outer
                depth, inner, outer = depth + 1, 0, 0
            elif byte == CLOSE:
                depth -= 1
                inner, outer = stack[depth, 0], stack[depth, 1]
            elif byte == LINES:
                count = _add_item(LINES_ITEM, (raw, lined[lined_count, 0], lined[lined_count, 1]), found.items, count)
                lined_count += 1
            elif byte != _BRACKET:
                outer = start
                inner = taken = at + 2
            elif start:
                end = _target_end(text, start)
                has_label = text[unsigned(end)] == _PIPE
                if has_label and end + 1 == at:
                    continue
                unlabelled = count
                if tables.reads_labels and inner:
                    label = text, end + 1 if has_label else start, at
                    count = _add_label(label, size, tables, found.items, count)
                if count < 0 or count + 3 > len(offsets) or offsets[count] + _ITEM_ROOM > len(out):
                    return NO_ROOM
                verdict = INVALID
                if end > start and (has_label or end == at):
                    target, place = (text, start, end), offsets[count]
                    verdict, written = TITLE, write_usual_title(target, tables, out, place)
                    if not written:
                        verdict, written = _write_any_title(target, tables, scratch, out, place)
                    offsets[count + 1] = written
                if inner and verdict == HARD:
                    count = _add_item(TARGET_ITEM, (text, start, end), found.items, count)
                elif inner:
                    count = count + 1 if verdict == TITLE else unlabelled
                    tally[unsigned(verdict)] += 1
                if count >= 0 and has_label and (verdict == FILE or verdict == HARD):  # noqa: SIM109
                    if at - start > _MAX_PICTURE_BYTES:
                        return UNSURE
                    if may_have_link_parameter(text, end, at, tables):
                        value = find_link_parameter(text, end, at, tables) if verdict == FILE else (UNSURE, 0)
                        count = _add_picture((text, start, at), value, tables, scratch, found, count)
                inner, outer, taken = 0, outer if inner else 0, at + 2
    return count


@helper
def _find_templates(text: Bytes, size: int, items: Buffer, count: int) -> int:
    """Append the name after each NAME_FOLLOWS, which becomes a space. Returns the new number of items, or NO_ROOM.

    This follows `templates.names_used`. Every such mark has a CLOSE after it, which ends the search for a name's end.
    """
    at = find_byte(text, 0, size, NAME_FOLLOWS)
    while at < size and count >= 0:
        text[at] = _SPACE
        end = at + 1
        while not is_any(text[end], "|\x01\x02\x03\x04"):
            end += 1
        if is_any(text[end], "|\x02"):
            count = _add_item(TEMPLATE_ITEM, (text, at + 1, end), items, count)
        at = find_byte(text, end, size, NAME_FOLLOWS)
    return count


@helper
def _has_true_prefix(data: Bytes, title: int, end: int, number: int, tables: Tables) -> bool:
    """Whether a title starts with its namespace's name, a colon and no space."""
    for row in range(len(tables.prefixes) - 1, 0, -1):  # Namespaces come last.
        if tables.prefixes[row, NUMBER] == number:
            name, length = tables.prefixes[row, NAME], tables.prefixes[row, NAME_LENGTH]
            return (
                title + length < end
                and same_span(data, title, tables.spellings, name, length)
                and data[title + length] != 0x20
            )
    return False


@helper
def _number_in(data: Bytes, start: int, end: int) -> int:
    """The number that a span of one to ten digits spells. For any other span, UNSURE."""
    number = 0
    for at in range(start, end):
        if not 48 <= data[at] <= 57:
            return UNSURE
        number = 10 * number + data[at] - 48
    return number if 0 < end - start <= 10 else UNSURE


@helper
def _namespace_of(data: Bytes, page: Ints, tables: Tables, scratch: Bytes) -> int:
    """A page's namespace. It is negative where Python must decide."""
    title, title_end = page[PAGE_TITLE], page[PAGE_TITLE + 1]
    if page[NAMESPACE]:
        number = _number_in(data, page[NAMESPACE], page[NAMESPACE + 1])
    else:
        colon = find_byte(data, title, title_end, _COLON)
        if colon < title_end and find_byte(data, title, colon, AMPERSAND) < colon:
            return UNSURE
        row = find_prefix(data, title, colon, tables, scratch[1]) if colon < title_end else 0
        number = tables.prefixes[row, NUMBER]
    return number if not number or _has_true_prefix(data, title, title_end, number, tables) else UNSURE


@helper
def _mark_of(number: int, wanted: Ints) -> int:
    for k in range(len(wanted)):
        if wanted[k] == number:
            return WANTED
    return UNWANTED if len(wanted) else WANTED


@helper
def _find_redirect(text: Bytes, size: int) -> tuple[int, int, int]:
    """For text that starts `#word [[target|...]]`: the target's start and end, and the index after the brackets.

    For any other text, the first of the three is UNSURE.
    """
    at = 1
    while at < size and text[at] > 0x20 and not is_any(text[at], "[:"):
        at += 1
    start = at + starts_with(text, at, ":")
    start += 2 + starts_with(text, start, " ")
    if not starts_with(text, 0, "#") or at == 1 or start > size or not starts_with(text, start - 2, "[["):
        return UNSURE, 0, 0
    end = find_byte(text, start, size, _BRACKET)
    if end + 2 > size or not starts_with(text, end, "]]") or find_byte(text, start, end, NEWLINE) < end:
        return UNSURE, 0, 0
    return start, find_byte(text, start, end, _PIPE), end + 2


@helper
def _says_redirect(text: Bytes) -> bool:
    return signed(load64(text, 1)) | _LOWER_CASE == _REDIRECT_WORD and is_any(text[9], " [:")


@helper
def _may_be_semantic(text: Bytes, size: int) -> bool:
    """True if the text has an annotation of Semantic MediaWiki, or one of its queries: #ask, #show or #concept."""
    for at in range(0, size, WIDTH):
        annotations = mask_any(text, at, ":") & mask_any(text, at + 1, ":=")
        queries = mask_any(text, at, "#") & mask_any(text, at + 1, "aAsScC")
        if (annotations | queries) & mask_first(size - at):
            return True
    return False


@kernel
def read_pages(
    plain: PlainPages,
    tables: Tables,
    work: Workspace,
    found: ScanOutput,
    counts: tuple[int, int],
    reads_redirects: bool,
) -> tuple[int, int, int]:
    """Append the heads, the facts and the items of each page to `found`, until a page cannot be done.

    `counts` are the numbers of heads and of items that `found` holds already. If it `reads_redirects`, a redirect has
    links like any other page, the first of them to its target.

    Returns the number of pages done, the new number of items, and why it stopped: UNSURE or NO_ROOM, or 0 at the end.
    """
    (data, pages), (heads, head_offsets), (head_count, count) = plain, found.heads, counts
    (raw, text, stack, _, scratch), tally = work, found.tally
    for done in range(len(pages)):
        head = head_count + 2 * done
        page = pages[done]
        for column in range(len(tally)):
            tally[column] = 0
        if head + 3 > len(head_offsets) or head_offsets[head] + 2 * _ITEM_ROOM > len(heads):
            return done, count, NO_ROOM
        namespace, page_id = _namespace_of(data, page, tables, scratch), _number_in(data, page[ID], page[ID + 1])
        mark = _mark_of(namespace, tables.wanted)
        is_read = mark == WANTED or (tables.reads_categories and namespace == _CATEGORY)
        title, title_end = trimmed(data, page[PAGE_TITLE], page[PAGE_TITLE + 1])
        model = page[MODEL + 1] - page[MODEL]
        if (
            namespace < 0
            or (page[ID] and page_id < 0)
            or title == title_end
            or title_end - title != page[PAGE_TITLE + 1] - page[PAGE_TITLE]
        ):
            return done, count, UNSURE
        if (model and not (model == 8 and starts_with(data, page[MODEL], "wikitext"))) or find_byte(
            data, title, title_end, 0x7F
        ) < title_end:
            return done, count, UNSURE
        heads[head_offsets[head]] = mark
        head_end = head_offsets[head + 1] = head_offsets[head + 2] = unescape(
            data, title, title_end, heads, head_offsets[head] + 1
        )

        first, last = trimmed(data, page[TEXT], page[TEXT + 1])
        may_redirect = page[REDIRECT] > 0 or (
            first < last and (starts_with(data, first, "#") or starts_with(data, first, "\xef\xbc\x83"))
        )
        size = unescape(data, page[TEXT], page[TEXT + 1], raw, 0) if may_redirect or is_read else 0
        facts = found.facts[done]
        facts[PAGE_ID], facts[PAGE_NAMESPACE], facts[PAGE_BYTES] = page_id if page[ID] else -1, namespace, size
        facts[PAGE_TIME] = timestamp_order(data, page[TIMESTAMP], page[TIMESTAMP + 1]) % 10**14
        body, new_count = 0, count
        if may_redirect:
            start, end, body = _find_redirect(raw, size)
            is_named = page[REDIRECT + 1] > page[REDIRECT]
            if start < 0 or not (is_named or page[REDIRECT] or _says_redirect(raw)):
                return done, count, UNSURE
            length = (
                unescape(data, page[REDIRECT], page[REDIRECT + 1], text, 0)
                if is_named
                else copy_span(raw, start, end - start, text, 0)
            )
            verdict, head_offsets[head + 2] = write_title(
                (text, signed(0), length), tables, scratch, heads, head_end, is_link=False
            )
            if verdict != TITLE:
                return done, count, UNSURE
            if reads_redirects and mark == WANTED:
                new_count = _add_item(
                    heads[head_end], (heads, head_end + 1, head_offsets[head + 2]), found.items, count
                )
        if is_read and new_count >= 0 and (reads_redirects or not may_redirect):
            size = strip(work, body, size, tables, NO_SEAM)
            if size < 0 or (tables.is_semantic and _may_be_semantic(text, size)):
                return done, count, UNSURE
            if not mark_templates(text, size, stack, NAME_FOLLOWS if tables.reads_templates else _SPACE):
                return done, count, UNSURE
            if tables.reads_templates:
                new_count = _find_templates(text, size, found.items, new_count)
            new_count = _find_links(work, size, tables, found, new_count)
        if new_count < 0:
            return done, count, new_count
        count = found.item_ends[done] = new_count
        for column in range(len(tally)):
            found.total[column] += tally[column]
    return len(pages), count, 0
