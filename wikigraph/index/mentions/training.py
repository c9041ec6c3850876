"""Trains the model on a sample of the articles, and tests it on others."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.clues import describe_candidates
from wikigraph.compute.suggesting.knowledge import Knowledge
from wikigraph.compute.suggesting.mentions import ExistingLinks
from wikigraph.compute.suggesting.model import LinkModel
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, counted
from wikigraph.index.mentions.passes import with_progress
from wikigraph.native.arrays import Flags, Float32s
from wikigraph.options.suggesting import DEFAULT_MIN_SCORE

_MOST_EXAMPLES = 200_000
# With fewer, the scores would mean nothing.
LEAST_LINKED_MENTIONS = 250
_HELD_OUT_ONE_IN = 10


class Trial(NamedTuple):
    """How the suggestions from DEFAULT_MIN_SCORE on do in articles that were held out, if those had no links."""

    articles: int
    # The links that the articles have to pages that may be suggested.
    links: int
    suggested: int
    right: int

    @property
    def precision(self) -> float | None:
        return self.right / self.suggested if self.suggested else None

    @property
    def recall(self) -> float | None:
        return self.right / self.links if self.links else None


@dataclass(frozen=True, slots=True)
class _Examples:
    """The first three have an entry for each candidate in a block. The counts are of its articles that are held out."""

    clues: Float32s
    is_linked: Flags
    is_held_out: Flags
    held_out_articles: int
    held_out_links: int


def train_model(
    engine: Engine, sample: RDD, block_count: int, knowledge: Broadcast[Knowledge]
) -> tuple[LinkModel, Trial]:
    each_block = engine.in_order(sample.map(partial(_examples_in, knowledge)))
    blocks: list[_Examples] = list(with_progress(engine, "choosing examples", each_block, block_count))
    held_out_articles = sum(block.held_out_articles for block in blocks)
    held_out_links = sum(block.held_out_links for block in blocks)
    is_linked = np.concatenate([block.is_linked for block in blocks])
    is_held_out = np.concatenate([block.is_held_out for block in blocks])
    clues = np.concatenate([block.clues for block in blocks])
    del blocks

    engine.report("learning", 0, None, "model")
    learnt_from = np.flatnonzero(~is_held_out)
    if len(learnt_from) > _MOST_EXAMPLES:
        learnt_from = learnt_from[np.arange(_MOST_EXAMPLES) * len(learnt_from) // _MOST_EXAMPLES]
    refuse_too_few(int(is_linked[learnt_from].sum()))
    model = LinkModel(clues[learnt_from], is_linked[learnt_from])

    is_suggested = model.scores(clues[is_held_out]) >= DEFAULT_MIN_SCORE
    right = int(is_linked[is_held_out][is_suggested].sum())
    return model, Trial(held_out_articles, held_out_links, int(is_suggested.sum()), right)


def refuse_too_few(linked_mentions: int) -> None:
    if linked_mentions < LEAST_LINKED_MENTIONS:
        raise InputError(
            f"the wiki is too small to learn from: its running text has {counted(linked_mentions, 'link')} between "
            f"articles that can serve as examples, and {LEAST_LINKED_MENTIONS} are needed."
        )


def _examples_in(shared: Broadcast[Knowledge], articles: Articles) -> _Examples:
    knowledge = shared.value
    links_out = knowledge.graph.links_out
    # An article without any link has not been worked on, and so says nothing of what editors choose.
    articles = articles.only(links_out.counts_of(articles.pages) > 0)
    is_held_out = articles.pages % _HELD_OUT_ONE_IN == _HELD_OUT_ONE_IN - 1
    described = describe_candidates(articles, knowledge, as_if_unlinked=True)
    links = ExistingLinks(articles, links_out)
    held_out_links = is_held_out[links.articles] & knowledge.facts.may_be_target[links.targets]
    return _Examples(
        clues=described.clues,
        is_linked=described.is_linked,
        is_held_out=is_held_out[described.article],
        held_out_articles=int(is_held_out.sum()),
        held_out_links=int(held_out_links.sum()),
    )
