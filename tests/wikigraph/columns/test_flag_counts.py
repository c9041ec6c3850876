from itertools import accumulate

import numpy as np
import pytest

from wikigraph.columns.flag_counts import FlagCounts


@pytest.mark.parametrize("length", [0, 1, 7, 8, 63, 64, 65, 128, 1000])
@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_the_count_before_every_place(length, share):
    flags = np.random.default_rng(length).random(length) < share
    expected = list(accumulate(flags.tolist(), initial=0))
    assert FlagCounts(flags).before(np.arange(length + 1)).tolist() == expected
