"""Which of the scored candidates are kept as suggestions."""

from dataclasses import dataclass

import numpy as np

from wikigraph.columns.buffer import StringBuffer
from wikigraph.columns.strings import Strings
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.characters import character_table
from wikigraph.compute.suggesting.clues import describe_candidates
from wikigraph.compute.suggesting.knowledge import Knowledge
from wikigraph.compute.suggesting.mention_kernels import stem_length
from wikigraph.compute.suggesting.mentions import paired
from wikigraph.compute.suggesting.model import LinkModel
from wikigraph.compute.suggesting.sentence_kernels import Places, write_sentences
from wikigraph.native.arrays import Flags, Float32s, Int32s, Ints, Records
from wikigraph.native.jit import kernel
from wikigraph.options.suggesting import BEST_KEPT, DEFAULT_MIN_SCORE, LOWEST_KEPT_SCORE


@dataclass(frozen=True, slots=True)
class ScoredCandidates:
    """Those of one block of articles, by their articles and places. `start` and `end` are places in its prose."""

    source: Int32s
    target: Int32s
    score: Float32s
    start: Int32s
    end: Int32s

    def take(self, rows: Ints | Flags) -> "ScoredCandidates":
        return ScoredCandidates(
            self.source[rows], self.target[rows], self.score[rows], self.start[rows], self.end[rows]
        )

    def standings(self) -> Ints:
        """A number for each that is higher for a higher score, and of equal scores for the better ranked source."""
        return paired(self.score.view(np.int32), np.iinfo(np.int32).max - self.source)


def score_candidates(articles: Articles, knowledge: Knowledge, model: LinkModel) -> ScoredCandidates:
    described = describe_candidates(articles, knowledge, as_if_unlinked=False)
    scored = ScoredCandidates(
        source=articles.pages[described.article],
        target=described.target,
        score=model.scores(described.clues),
        start=described.mention["start"],
        end=described.mention["end"],
    )
    order = np.argsort(scored.start, kind="stable")
    is_beaten = np.zeros(len(order), np.bool_)
    mark_beaten(described.mention[order], scored.score[order], is_beaten)
    return scored.take(order[~is_beaten])


@kernel
def mark_beaten(mentions: Records, scores: Float32s, is_beaten: Flags) -> None:
    """Two links cannot share a word. Of two mentions that overlap, the longer wins, or else the one that scores more.

    The other is beaten only if the winner is likely to be made. The mentions are in the order of their starts.
    """
    for one in range(len(mentions)):
        for other in range(one + 1, len(mentions)):
            if mentions[other].start >= mentions[one].end:
                break
            lead = stem_length(mentions[one]) - stem_length(mentions[other])
            one_wins = lead > 0 or (lead == 0 and scores[one] >= scores[other])
            winner, loser = (one, other) if one_wins else (other, one)
            is_beaten[loser] |= scores[winner] >= DEFAULT_MIN_SCORE


@kernel
def note_best(targets: Int32s, standings: Ints, best: Ints) -> None:
    """`best` has BEST_KEPT entries for each page. Invariant: they are its highest standings so far, descending."""
    for row in range(len(targets)):
        standing = standings[row]
        first = BEST_KEPT * np.int64(targets[row])
        for place in range(first, first + BEST_KEPT):
            if standing > best[place]:
                standing, best[place] = best[place], standing


@dataclass(frozen=True, slots=True)
class KeptSuggestions:
    """`sentences` has three strings for each: its sentence up to the mention, the mention, and the rest."""

    source: Int32s
    target: Int32s
    score: Float32s
    sentences: Strings


def kept_of(scored: ScoredCandidates, best: Ints) -> ScoredCandidates:
    """`best` is what `note_best` has made of all candidates."""
    lowest_of_best = best[BEST_KEPT - 1 :: BEST_KEPT][scored.target]
    return scored.take((scored.score >= LOWEST_KEPT_SCORE) | (scored.standings() >= lowest_of_best))


def with_sentences(articles: Articles, kept: ScoredCandidates) -> KeptSuggestions:
    prose = articles.prose.unpacked()
    article = np.searchsorted(prose.offsets, kept.start, "right") - 1
    places = Places(kept.start, kept.end, prose.offsets[article], prose.offsets[article + 1])
    sentences = StringBuffer()
    while True:
        sentences.count = write_sentences(prose.data, places, character_table(), sentences.arrays, sentences.count)
        if sentences.count == 3 * len(kept.start):
            break
        sentences.grow()
    return KeptSuggestions(kept.source, kept.target, kept.score, sentences.take())
