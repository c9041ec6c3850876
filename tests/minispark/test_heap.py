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


# Each array is too large for glibc to keep by itself, and is made on a thread of its own.
REUSING_PROGRAM = """
import resource, sys, threading
from minispark.storage.heap import reuse_freed_memory

def fresh_pages_for_an_array():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    thread = threading.Thread(target=bytearray, args=[100 << 20])
    thread.start()
    thread.join()
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

if sys.argv[1] == "True":
    reuse_freed_memory()
print(fresh_pages_for_an_array(), fresh_pages_for_an_array())
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked to use memory again")
@pytest.mark.parametrize("is_asked", [True, False])
def test_a_large_array_takes_the_place_of_a_freed_one(is_asked):
    command = [sys.executable, "-c", REUSING_PROGRAM, str(is_asked)]
    first, second = map(int, subprocess.check_output(command).split())
    assert (second < first / 2) == is_asked
