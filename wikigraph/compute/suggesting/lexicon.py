"""The *lexicon*: every text of a wiki with its senses, in arrays in which a kernel finds a text by its key.

A text stands for both cases of its first letter, but they are counted apart, since "turkey" is not "Turkey".
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrays import distinct_numbers, places_in_runs, starts_of_groups, starts_of_runs
from wikigraph.compute.suggesting.anchors import KEY_BITS, REDIRECT, AnchorRows
from wikigraph.compute.suggesting.characters import character_table
from wikigraph.compute.suggesting.token_kernels import IS_CAPITALISED, write_prefix_keys
from wikigraph.native.arrays import NO_ROW, Allocator, Array, Int32s, Ints, Words
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import ONE, signed, unsigned

# A text such as "here" leads to thousands of pages. Only its names and its most linked senses are kept.
MOST_SENSES = 32
_TEXTS_A_BUCKET = 4
_KEYS_A_FILTER_WORD = 4
# Where in a key the bits lie that the filter sets for a whole text, and for the start of a longer one.
WHOLE_TEXT, PREFIX = 32, 44


class Lexicon(NamedTuple):
    """Texts are numbered in the order of their keys, and senses in the order of their texts."""

    # For each text: its key in lower case, and its first sense. The second array has one more entry, for the end.
    keys: Ints
    sense_offsets: Ints
    # For each sense: its page, and what the text is to that page.
    targets: Int32s
    kinds: Array
    # At `2 * sense + is_capitalised`: how many pages link the text to the sense's page.
    links: Int32s
    # The first text of each of a power of two of equal ranges of keys, and the shift that gives a key's range.
    buckets: Ints
    bucket_shift: int
    # A Bloom filter of the texts and their prefixes. It turns most runs of words away with one load.
    filter: Words


@dataclass(frozen=True, slots=True)
class LexiconPart:
    """The lexicon's texts and senses in one range of keys, with the keys of the texts' prefixes."""

    keys: Ints
    sense_counts: Ints
    targets: Int32s
    kinds: Array
    links: Int32s
    prefix_keys: Ints

    @staticmethod
    def of(rows: AnchorRows) -> "LexiconPart":
        keys = rows.keys & ~IS_CAPITALISED
        order = np.lexsort((rows.targets, keys))
        is_first = starts_of_groups(keys[order], rows.targets[order])
        firsts = order[is_first]
        links = np.zeros((len(firsts), 2), np.int32)
        links[np.cumsum(is_first) - 1, rows.keys[order] & IS_CAPITALISED] = rows.links[order]
        kinds = np.maximum.reduceat(rows.kinds[order], np.flatnonzero(is_first))

        kept = _best_senses(keys[firsts], kinds, links.sum(axis=1))
        senses = firsts[kept]
        text_starts = np.flatnonzero(starts_of_runs(keys[senses]))
        return LexiconPart(
            keys=keys[senses[text_starts]],
            sense_counts=np.diff(text_starts, append=len(senses)),
            targets=rows.targets[senses],
            kinds=kinds[kept],
            links=links[kept].ravel(),
            prefix_keys=_prefix_keys(rows, senses[text_starts]),
        )

    def sizes(self) -> tuple[int, int, int]:
        """The numbers of its texts, senses and prefixes."""
        return len(self.keys), len(self.targets), len(self.prefix_keys)


def _best_senses(keys: Ints, kinds: Array, links: Ints) -> Ints:
    """The places of the senses to keep, by their texts. Of equal claims, the better ranked page's wins."""
    order = np.lexsort((-links, kinds < REDIRECT, keys))
    return order[places_in_runs(keys) < MOST_SENSES]


def _prefix_keys(rows: AnchorRows, chosen: Ints) -> Ints:
    texts = rows.texts.spans().select(chosen)
    texts = texts.select(texts.ends > texts.starts)
    keys = np.empty((texts.ends - texts.starts).sum(), np.int64)
    return distinct_numbers(keys[: write_prefix_keys(texts, character_table(), keys)])


def assemble(parts: Iterable[LexiconPart], sizes: tuple[int, int, int], allocate: Allocator) -> Lexicon:
    """The parts come in the order of their keys, and `sizes` has the sums of theirs."""
    text_count, sense_count, prefix_count = sizes
    bucket_bits = (text_count // _TEXTS_A_BUCKET).bit_length()
    filter_bits = ((text_count + prefix_count) // _KEYS_A_FILTER_WORD).bit_length()
    # The arrays that every word of the prose reads come first, as the last ones may have to lie in files.
    lexicon = Lexicon(
        filter=allocate(1 << filter_bits, np.uint64),
        buckets=allocate((1 << bucket_bits) + 1, np.int64),
        bucket_shift=KEY_BITS - bucket_bits,
        keys=allocate(text_count, np.int64),
        sense_offsets=allocate(text_count + 1, np.int64),
        targets=allocate(sense_count, np.int32),
        kinds=allocate(sense_count, np.int8),
        links=allocate(2 * sense_count, np.int32),
    )
    texts = senses = 0
    for part in parts:
        text_end = texts + len(part.keys)
        sense_end = senses + len(part.targets)
        lexicon.keys[texts:text_end] = part.keys
        lexicon.sense_offsets[texts + 1 : text_end + 1] = senses + np.cumsum(part.sense_counts)
        lexicon.targets[senses:sense_end] = part.targets
        lexicon.kinds[senses:sense_end] = part.kinds
        lexicon.links[2 * senses : 2 * sense_end] = part.links
        add_to_filter(part.keys, WHOLE_TEXT, lexicon.filter)
        add_to_filter(part.prefix_keys, PREFIX, lexicon.filter)
        texts, senses = text_end, sense_end
    fill_buckets(lexicon.keys, lexicon.bucket_shift, lexicon.buckets)
    return lexicon


def text_numbers(lexicon: Lexicon, keys: Ints) -> Ints:
    """The number of the text with each key, in either case, or NO_ROW."""
    numbers = np.empty(len(keys), np.int64)
    find_texts(lexicon, keys, numbers)
    return numbers


@helper
def _filter_bits(key: int, role: int) -> np.uint64:
    return ONE << unsigned(key >> role & 63) | ONE << unsigned(key >> role + 6 & 63)


@helper
def may_be(role: int, key: int, bloom_filter: Words) -> bool:
    """False if the key in lower case is surely not that of a WHOLE_TEXT, or of a PREFIX."""
    bits = _filter_bits(key, role)
    return bloom_filter[unsigned(key >> 1 & len(bloom_filter) - 1)] & bits == bits


@helper
def find_text(lexicon: Lexicon, key: int) -> int:
    """The number of the text with this key in lower case, or NO_ROW."""
    if may_be(WHOLE_TEXT, key, lexicon.filter):
        bucket = key >> lexicon.bucket_shift
        for number in range(lexicon.buckets[unsigned(bucket)], lexicon.buckets[unsigned(bucket + 1)]):
            if lexicon.keys[unsigned(number)] == key:
                return signed(number)
    return NO_ROW


@kernel
def find_texts(lexicon: Lexicon, keys: Ints, numbers: Ints) -> None:
    for row in range(len(keys)):
        numbers[row] = find_text(lexicon, keys[row] & ~IS_CAPITALISED)


@kernel
def add_to_filter(keys: Ints, role: int, bloom_filter: Words) -> None:
    for row in range(len(keys)):
        bloom_filter[unsigned(keys[row] >> 1 & len(bloom_filter) - 1)] |= _filter_bits(keys[row], role)


@kernel
def fill_buckets(keys: Ints, shift: int, buckets: Ints) -> None:
    """Entry b becomes the number of the ascending keys whose bucket is before b."""
    count = 0
    for bucket in range(len(buckets)):
        while count < len(keys) and keys[count] >> shift < bucket:
            count += 1
        buckets[bucket] = count
