"""What the passes over the cached articles share."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from minispark import RDD
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.engine.protocols import Engine
from wikigraph.index.mentions.reading import CachedArticles

T = TypeVar("T")

_SAMPLED_PROSE_BYTES = 20 << 20
# Multiples of this number are spread evenly between whole numbers, however many are taken.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def with_progress(engine: Engine, step: str, results: Iterable[T], total: int) -> Iterator[T]:
    engine.report(step, 0, total, "block")
    for done, result in enumerate(results, 1):
        yield result
        engine.report(step, done, total, "block")


def sample_of(engine: Engine, articles: CachedArticles) -> RDD:
    """The same blocks, cached, with only the articles to learn from. The choice goes by a page's row alone."""
    share = _SAMPLED_PROSE_BYTES / max(articles.prose_bytes, 1)
    return engine.cache(articles.blocks.map(partial(_sampled, share)))


def _sampled(share: float, articles: Articles) -> Articles:
    return articles.only(np.modf(articles.pages * _GOLDEN_RATIO)[0] < share)
