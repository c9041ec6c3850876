"""Scores every candidate, and writes the suggestions and the anchors."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import offsets_of, starts_of_runs
from wikigraph.columns.arrow import number_array
from wikigraph.compute.suggesting.anchors import AnchorRows
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.keeping import (
    KeptSuggestions,
    ScoredCandidates,
    kept_of,
    note_best,
    score_candidates,
    with_sentences,
)
from wikigraph.compute.suggesting.knowledge import Knowledge
from wikigraph.compute.suggesting.list_kernels import fill_lists
from wikigraph.compute.suggesting.mentions import entries_of
from wikigraph.compute.suggesting.model import SCORE_DECIMALS, LinkModel
from wikigraph.engine.protocols import Engine
from wikigraph.index.mentions.passes import with_progress
from wikigraph.index.mentions.reading import CachedArticles
from wikigraph.native.arrays import Allocator, Array, Floats, Int32s, Ints
from wikigraph.options.suggesting import BEST_KEPT
from wikigraph.store import mention_files as files
from wikigraph.store.column_writing import ColumnWriter
from wikigraph.store.mention_files import MentionFacts
from wikigraph.write.writers import in_batches


class ChosenSuggestions(NamedTuple):
    """`blocks` is an RDD of `block_count` KeptSuggestions, which have `total` suggestions in all."""

    blocks: RDD
    block_count: int
    total: int


def choose_suggestions(
    engine: Engine, articles: CachedArticles, knowledge: Broadcast[Knowledge], model: LinkModel, allocate: Allocator
) -> ChosenSuggestions:
    """Whether a weak candidate is kept depends on all others for its target. So a later pass cuts the sentences."""
    scored = engine.cache(articles.blocks.map(partial(_score, knowledge, engine.context.broadcast(model))))
    best = allocate(BEST_KEPT * knowledge.value.graph.links_out.pages, np.int64)
    each_block = engine.in_turn(scored.map(_standings))
    for targets, standings in with_progress(engine, "scoring mentions", each_block, articles.block_count):
        note_best(targets, standings, best)

    kept = scored.map(partial(_kept, engine.context.broadcast(best)))
    count = kept.map(lambda block: len(block.score)).sum()
    return ChosenSuggestions(articles.blocks.zip(kept).map(_with_sentences), articles.block_count, count)


def _score(knowledge: Broadcast[Knowledge], model: Broadcast[LinkModel], articles: Articles) -> ScoredCandidates:
    return score_candidates(articles, knowledge.value, model.value)


def _standings(scored: ScoredCandidates) -> tuple[Int32s, Ints]:
    return scored.target, scored.standings()


def _kept(best: Broadcast[Ints], scored: ScoredCandidates) -> ScoredCandidates:
    return kept_of(scored, best.value)


def _with_sentences(pair: tuple[Articles, ScoredCandidates]) -> KeptSuggestions:
    return with_sentences(*pair)


class SuggestionWriter:
    """Writes the four tables, in an index of `page_count` pages.

    Afterwards, `scores` has those of all suggestions, and `counts_to` the number of suggestions for each target.
    """

    def __init__(self, writer: ColumnWriter, facts: MentionFacts, page_count: int, allocate: Allocator) -> None:
        self._writer = writer
        self._facts = facts
        self._allocate = allocate
        self._sources: Int32s = allocate(facts.suggestions, np.int32)
        self._targets: Int32s = allocate(facts.suggestions, np.int32)
        self.scores: Floats = allocate(facts.suggestions, np.float64)
        self._from_starts: Ints = allocate(page_count, np.int64)
        self._from_ends: Ints = allocate(page_count, np.int64)
        self.counts_to: Ints = allocate(page_count, np.int64)

    def write_suggestions(self, blocks: Iterable[KeptSuggestions]) -> None:
        self._write(files.SENTENCES, self._sentences_while_noting_the_rest(blocks))
        to_offsets = offsets_of(self.counts_to)
        by_target = self._allocate(len(self._targets), np.int64)
        fill_lists(self._targets, to_offsets[:-1].copy(), by_target)
        self._write(files.SUGGESTIONS, [_as_arrow(self._sources, self._targets, self.scores, by_target)])
        self._write(files.LISTS, [_as_arrow(self._from_starts, self._from_ends, to_offsets[:-1], to_offsets[1:])])

    def write_anchors(self, blocks: Iterable[AnchorRows], knowledge: Knowledge) -> None:
        self._write(files.ANCHORS, (_anchor_columns(rows, knowledge) for rows in blocks))

    def _sentences_while_noting_the_rest(self, blocks: Iterable[KeptSuggestions]) -> Iterator[list[pa.Array]]:
        start = 0
        for block in blocks:
            end = start + len(block.source)
            self._sources[start:end] = block.source
            self._targets[start:end] = block.target
            self.scores[start:end] = block.score.astype(np.float64).round(SCORE_DECIMALS)
            np.add.at(self.counts_to, block.target, 1)
            firsts = np.flatnonzero(starts_of_runs(block.source))
            self._from_starts[block.source[firsts]] = start + firsts
            self._from_ends[block.source[firsts]] = start + firsts + np.diff(firsts, append=len(block.source))
            yield [block.sentences.take(slice(part, None, 3)).to_arrow() for part in range(3)]
            start = end

    def _write(self, table: str, pieces: Iterable[list[pa.Array]]) -> None:
        schema = files.SCHEMAS[table]
        rows = (pa.RecordBatch.from_arrays(piece, schema=schema) for piece in pieces)
        # Each batch is a copy, as Arrow may write a slice with more than its own bytes.
        batches = (pa.concat_batches(list(slices)) for _, slices in in_batches(rows, files.BATCH_ROWS[table]))
        self._writer.add_table(
            table, schema, batches, files.COMMAND, self._facts._asdict(), is_compressed=table in files.COMPRESSED
        )


def count_anchors(rows: AnchorRows) -> int:
    return int(np.count_nonzero(rows.links))


def _anchor_columns(rows: AnchorRows, knowledge: Knowledge) -> list[pa.Array]:
    """A name that no link shows is no anchor."""
    anchors = rows.take(np.flatnonzero(rows.links))
    mentions = knowledge.counts.pages[entries_of(knowledge.search.lexicon, anchors.keys)]
    return [anchors.texts.to_arrow(), *_as_arrow(anchors.targets, anchors.links, mentions)]


def _as_arrow(*columns: Array) -> list[pa.Array]:
    return [number_array(column) for column in columns]
