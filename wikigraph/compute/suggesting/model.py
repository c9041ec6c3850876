"""Boosted trees that give a candidate's chance of being linked, learnt from the links that a wiki has."""

from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from wikigraph.native.arrays import Flags, Float32s

SCORE_DECIMALS = 4

# These were chosen on the Cornish Wikipedia.
_TREES = 100
_LEARNING_RATE = 0.11
_LEAVES = 31
_SMALLEST_LEAF = 20
_SHRINKING = 3.0
_SHARE_OF_CLUES_TRIED = 0.3


class LinkModel:
    """Learns from the `clues` of some candidates, and from whether each `is_linked`."""

    def __init__(self, clues: Float32s, is_linked: Flags) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier  # It takes seconds, which no refusal should wait.

        self._trees = HistGradientBoostingClassifier(
            max_iter=_TREES,
            learning_rate=_LEARNING_RATE,
            max_leaf_nodes=_LEAVES,
            min_samples_leaf=_SMALLEST_LEAF,
            l2_regularization=_SHRINKING,
            max_features=_SHARE_OF_CLUES_TRIED,
            early_stopping=False,
            random_state=0,
        )
        # One more example of each outcome lets it learn from a wiki that links every mention.
        clues = np.concatenate([clues, clues[:1], clues[:1]])
        with _on_one_thread():
            self._trees.fit(clues, np.concatenate([is_linked, [False, True]]))

    def scores(self, clues: Float32s) -> Float32s:
        if not len(clues):
            return np.empty(0, np.float32)
        with _on_one_thread():
            chances: Float32s = self._trees.predict_proba(np.ascontiguousarray(clues, np.float64))[:, 1]
        return chances.round(SCORE_DECIMALS).astype(np.float32)


def _on_one_thread() -> AbstractContextManager[object]:
    """With more threads, the order of sums and so the trees would depend on their number."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
