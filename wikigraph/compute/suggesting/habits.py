"""What a sample of articles shows of how a wiki is written. No language needs a list of words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex

from wikigraph.columns.strings import Strings
from wikigraph.compute.suggesting.articles import keys_of
from wikigraph.compute.suggesting.characters import character_table
from wikigraph.compute.suggesting.lexicon import Lexicon
from wikigraph.compute.suggesting.mention_kernels import LONGEST_ENDING, Search, ending_table
from wikigraph.compute.suggesting.token_kernels import Alphabet
from wikigraph.wiki.link_texts import EndingLetters
from wikigraph.wiki.prose import CITATION, GAP, HEADING, ITEM, LINK_END, SEAM

# A rare ending mostly makes other words, as "Hedwiga" is no form of "Hedwig".
_LEAST_SHARE = 0.003
# What is done only once or twice is no habit.
_LEAST_USES = 3
_LETTER = regex.compile(r"\p{L}")


def search_for(lexicon: Lexicon, sample: Sequence[str], ending_letters: EndingLetters) -> Search:
    """The lexicon, with the habits that the prose of a `sample` of articles shows."""
    headings = Strings.of(heading.encode() for heading in reference_headings(sample))
    return Search(
        lexicon,
        Alphabet(character_table(), ending_letters.as_flags()),
        endings=ending_table(usual_endings(sample, ending_letters)),
        reference_headings=np.sort(keys_of(headings.spans())),
    )


def usual_endings(sample: Sequence[str], ending_letters: EndingLetters) -> list[str]:
    """The endings that editors join to links, such as the "s" of `[[planet]]s`, the most used first."""
    uses = Counter[str]()
    for prose in sample:
        link_ends = regex.finditer(rf"{chr(LINK_END)}(?=\w)", prose)
        uses.update(ending_letters.ending_at(prose, link_end.end()) for link_end in link_ends)
    least = max(_LEAST_USES, _LEAST_SHARE * uses.total())
    usual = [ending for ending, count in uses.most_common() if count >= least]
    return [ending for ending in usual if 0 < len(ending.encode()) <= LONGEST_ENDING]


def reference_headings(sample: Sequence[str]) -> list[str]:
    """The headings, such as "References" and "External links", of which at least half the sections list sources."""
    sections = Counter[str]()
    listing_sources = Counter[str]()
    for prose in sample:
        _lead, *others = prose.split(chr(HEADING))
        for section in others:
            heading, _, body = section[1:].partition("\n")  # The first character is the heading's level.
            if lines := list(filter(None, body.split("\n"))):
                sections[heading] += 1
                listing_sources[heading] += _lists_sources(lines)
    usual = [heading for heading, count in listing_sources.items() if count >= _LEAST_USES]
    return [heading for heading in usual if 2 * listing_sources[heading] >= sections[heading]]


def _lists_sources(lines: list[str]) -> bool:
    """Whether a section is a list with a citation in it, or has nothing but a template or a tag for its footnotes."""
    with_words = [line for line in lines if _LETTER.search(line) or line.startswith(chr(CITATION))]
    if not with_words:
        return any(chr(GAP) in line or chr(SEAM) in line for line in lines)
    citations = sum(line.startswith(chr(CITATION)) for line in with_words)
    items = sum(line.startswith(chr(ITEM)) for line in with_words)
    return citations > 0 and citations + items == len(with_words)
