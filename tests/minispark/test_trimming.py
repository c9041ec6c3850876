import platform
import subprocess
import sys

import pytest

# Of 400 MB in small pieces, every eighth stays, so the C library has no free end to give back by itself.
PROGRAM = """
import sys, psutil, minispark
pieces = [b"x" * (100_000 + number) for number in range(4000)]
pieces = pieces[::8]
before = psutil.Process().memory_info().rss
with minispark.SparkContext("local[1]", memory=sys.argv[1]) as context:
    assert context.parallelize(range(10)).sum() == 45
print((before - psutil.Process().memory_info().rss) // 10**6)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked to give memory back")
@pytest.mark.parametrize(("bound", "is_given_back"), [("100M", True), ("2G", False)])
def test_freed_memory_is_given_back_only_past_the_bound(bound, is_given_back):
    done = subprocess.run([sys.executable, "-c", PROGRAM, bound], capture_output=True, text=True, check=True)
    assert (int(done.stdout) > 300) == is_given_back
