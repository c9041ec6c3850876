"""Finds every run of tokens that is a text of the lexicon, or such a text with one of the wiki's usual endings.

A text has four *forms*: with a small or a capital first letter, and without or with an ending. Counts are kept for
each form, at the *entry* `FORMS * text + form`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.compute.suggesting import characters as kinds
from wikigraph.compute.suggesting import token_kernels as tokenising
from wikigraph.compute.suggesting.lexicon import PREFIX, Lexicon, find_text, may_be
from wikigraph.compute.suggesting.token_kernels import Alphabet, cut_into_tokens, extend_hash, key_of_hash, start_hash
from wikigraph.native.arrays import NO_ROW, Bytes, Float32s, Int32s, Ints, Records, Words
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import first_set, signed, unsigned
from wikigraph.native.spans import leading_bytes

FORMS = 4
HAS_ENDING = 2
LONGEST_ENDING = 8

# `start` and `end` are places in the block's prose. `first` and `last` count the article's tokens. `flags` are those of
# all its tokens. `before` and `after` are the kinds of the tokens beside it, plus KIND_COUNT if no space is between.
MENTION = np.dtype(
    [
        ("article", "i4"),
        ("entry", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("first", "i4"),
        ("last", "i4"),
        ("letters", "i4"),
        ("flags", "i2"),
        ("section", "i2"),
        ("kind", "i1"),
        ("before", "i1"),
        ("after", "i1"),
        ("ending_bytes", "i1"),
    ]
)
# A flag of a mention, beside those of its tokens.
HAS_LETTER = 1 << 14

_MOST_TOKENS = 32
# Only so many mentions start at one token, so that no wiki can make the work grow with the square of a page.
MOST_AT_A_TOKEN = 8
_SHORTEST_STEM = 3
_ENDING_SLOT_BITS = 12
_ENDING_MULTIPLIER = 0x9E3779B97F4A7C15


class EndingTable(NamedTuple):
    # Each ending's bytes as a number, in the slot that this number hashes to.
    slots: Words
    # For the last two bytes of a word, a bit for each length that its ending can have. The lowest is for the longest.
    lengths: Bytes


class Search(NamedTuple):
    """What the search for mentions reads."""

    lexicon: Lexicon
    alphabet: Alphabet
    # The usual endings of links.
    endings: EndingTable
    # The ascending keys of the headings under which articles list their sources.
    reference_headings: Ints


class OwnKeys(NamedTuple):
    """The keys of the anchors of article i are `keys[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    keys: Ints


class Findings(NamedTuple):
    """`tokens` is scratch space. `token_counts` gets the number of each article's tokens."""

    tokens: Records
    mentions: Records
    token_counts: Int32s


def ending_table(endings: Sequence[str]) -> EndingTable:
    """Of two endings for one slot, the earlier stays."""
    table = EndingTable(np.zeros(1 << _ENDING_SLOT_BITS, np.uint64), np.zeros(1 << 16, np.uint8).reshape(256, 256))
    for ending in map(str.encode, reversed(endings)):
        number = int.from_bytes(ending, "little")
        table.slots[number * _ENDING_MULTIPLIER % (1 << 64) >> 64 - _ENDING_SLOT_BITS] = number
        last_but_one = ending[-2] if len(ending) > 1 else slice(None)
        table.lengths[last_but_one, ending[-1]] |= 1 << LONGEST_ENDING - len(ending)
    return table


@helper
def _possible_endings(prose: Bytes, start: int, end: int, endings: EndingTable) -> int:
    """The lengths that an ending of a word can have, as in `EndingTable.lengths`, and a last bit for no ending."""
    longest = min(end - start - _SHORTEST_STEM, LONGEST_ENDING)
    lengths = signed(endings.lengths[prose[unsigned(end - 2)], prose[unsigned(end - 1)]]) if longest > 0 else 0
    too_long = LONGEST_ENDING - max(longest, 0)
    return lengths >> too_long << too_long | 1 << LONGEST_ENDING


@helper
def _is_ending(prose: Bytes, start: int, length: int, endings: EndingTable) -> bool:
    number = leading_bytes(prose, start, length)
    return endings.slots[number * unsigned(_ENDING_MULTIPLIER) >> unsigned(64 - _ENDING_SLOT_BITS)] == number


@helper
def _neighbour(kind: int, flags_of_later: int) -> int:
    """How a mention sees the token of this `kind` beside it. The later of the two knows what lies between them."""
    if flags_of_later & (tokenising.AFTER_EDGE | tokenising.AFTER_GAP):
        return kinds.EDGE
    return signed(kind) + (0 if flags_of_later & tokenising.AFTER_SPACE else kinds.KIND_COUNT)


@helper
def _describe(mention: np.void, tokens: Records, first: int, last: int, flags: int) -> None:
    """Fill in the place and the surroundings of a mention. A token after the last one stands for the page's end."""
    mention["start"] = tokens[first].start
    mention["end"] = tokens[last].end
    mention["first"] = first
    mention["last"] = last
    mention["letters"] = tokens[last + 1].letters_before - tokens[first].letters_before
    mention["flags"] = flags
    mention["section"] = tokens[first].section
    mention["kind"] = tokens[first].kind
    mention["before"] = _neighbour(tokens[max(first - 1, 0)].kind, tokens[first].flags)
    mention["after"] = _neighbour(tokens[last + 1].kind, tokens[last + 1].flags)


@helper
def _mentions_from(first: int, prose: Bytes, search: Search, found: Findings, count: int) -> int:
    """Append the mentions that start at the token `first`, by their last tokens. Returns the new number of mentions."""
    tokens, mentions = found.tokens, found.mentions
    room = count + MOST_AT_A_TOKEN
    state, at, form = start_hash(prose, tokens[first].start, search.alphabet.characters)
    flags = 0
    for last in range(first, first + _MOST_TOKENS):
        token = tokens[unsigned(last)]
        if token.flags & (tokenising.BARRED | (tokenising.CUT_OFF if last > first else 0)):
            break
        flags |= token.flags | (HAS_LETTER if tokenising.is_word(token.kind) and token.kind != kinds.DIGIT else 0)
        may_end = not token.flags & tokenising.NO_END
        lengths = _possible_endings(prose, token.start, token.end, search.endings)
        while lengths:
            ending_bytes = LONGEST_ENDING - first_set(lengths)
            lengths &= lengths - 1
            stem_end = token.end - ending_bytes
            if ending_bytes and not _is_ending(prose, stem_end, ending_bytes, search.endings):
                continue
            state = extend_hash(state, prose, at, stem_end)
            at = stem_end
            text = find_text(search.lexicon, key_of_hash(state)) if may_end and count < room else NO_ROW
            if text != NO_ROW:
                mentions[count].entry = FORMS * text + form + (HAS_ENDING if ending_bytes else 0)
                mentions[count].ending_bytes = ending_bytes
                _describe(mentions[count], tokens, first, last, flags)
                count += 1
        if not may_be(PREFIX, key_of_hash(state), search.lexicon.filter):
            break
    return count


@kernel
def find_mentions(prose: Spans, own: OwnKeys, search: Search, found: Findings) -> int:
    """Write the mentions of all articles, by their articles and first tokens. Returns how many, or -1 without room.

    `found.tokens` must have room for one more token than the longest article has bytes.
    """
    count = 0
    for article in range(len(prose.starts)):
        page = prose.data, prose.starts[article], prose.ends[article]
        own_keys = own.keys[own.offsets[article] : own.offsets[article + 1]]
        token_count = cut_into_tokens(page, search.alphabet, own_keys, search.reference_headings, found.tokens)
        found.token_counts[article] = token_count
        for first in range(token_count):
            if count + MOST_AT_A_TOKEN > len(found.mentions):
                return -1
            if not found.tokens[first].flags & (tokenising.BARRED | tokenising.NO_START):
                earlier = count
                count = _mentions_from(first, prose.data, search, found, count)
                for mention in range(earlier, count):
                    found.mentions[mention].article = article
    return count


@helper
def stem_length(mention: np.void) -> int:
    """By this, "Spanish" is longer than "Span" with the ending "ish"."""
    return signed(mention["letters"]) - mention["ending_bytes"]


@kernel
def weigh_overlaps(mentions: Records, weights: Float32s, longer: Float32s, shorter: Float32s) -> None:
    """For each mention, the highest weight of a longer one that overlaps it, and of one that is shorter or as long.

    The mentions are in the order of `find_mentions`, and both results start as zeros.
    """
    for one in range(len(mentions)):
        length = stem_length(mentions[one])
        for other in range(one + 1, len(mentions)):
            if mentions[other].article != mentions[one].article or mentions[other].first > mentions[one].last:
                break
            other_length = stem_length(mentions[other])
            seen_by_one = longer if other_length > length else shorter
            seen_by_one[one] = max(seen_by_one[one], weights[other])
            seen_by_other = longer if length > other_length else shorter
            seen_by_other[other] = max(seen_by_other[other], weights[one])
