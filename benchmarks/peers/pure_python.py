"""Work that holds the GIL, in worker processes. Usage: PROCESSES"""

import sys

from minispark import SparkContext


def collatz_steps(n):
    steps = 0
    while n > 1:
        n, steps = 3 * n + 1 if n % 2 else n // 2, steps + 1
    return steps


with SparkContext(f"processes[{sys.argv[1]}]") as sc:
    assert sc.range(1, 1_000_000, numSlices=32).map(collatz_steps).max() == 524  # At 837,799.
