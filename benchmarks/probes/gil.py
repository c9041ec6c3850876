"""The share of each job's processor time in which it holds the GIL, sampled from outside by py-spy.

That share runs on one core at a time, however many there are. The jobs get one worker, so that on two cores
the sampler has its own.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.measure import filled

SAMPLES_PER_SECOND = 200
# Imports and the loading of cached kernels take the same time for any input.
START_UP = ("<frozen importlib", "(numba/", "case_table", "_capitals")


def report_gil(commands, directory):
    """The kernels must be compiled already, or that would swell the total."""
    print("| Job | CPU, s | Start-up, s | GIL after that, s | Share | Most of it in |\n" + "| --- " * 6 + "|")
    for name, command in commands.items():
        with tempfile.TemporaryDirectory(dir=directory) as work:
            words = filled(command, Path(work))
            cpu, stacks = _sample([*words, "--workers", "1"], Path(work, "samples.txt"))
        start_up, held = 0, Counter()
        for stack, seconds in stacks:
            if any(mark in stack for mark in START_UP):
                start_up += seconds
            else:
                held[stack.rpartition(";")[2]] += seconds
        places = ", ".join(f"{place} {seconds:.2f}" for place, seconds in held.most_common(3))
        share = held.total() / (cpu - start_up)
        print(f"| {name} | {cpu:.1f} | {start_up:.2f} | {held.total():.2f} | {share:.1%} | {places} |", flush=True)


def _sample(command, samples):
    """The job's processor seconds, and each stack that held the GIL with its seconds."""
    job = subprocess.Popen(command)
    options = f"--gil --nonblocking --format raw --rate {SAMPLES_PER_SECOND} --pid {job.pid}".split()
    spy = subprocess.Popen(["py-spy", "record", *options, "--output", samples], stdout=subprocess.PIPE, text=True)
    before = psutil.Process().cpu_times()
    if job.wait():
        sys.exit(f"{command} failed")
    after = psutil.Process().cpu_times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    counts_printed = re.search(r"Samples: (\d+) Errors: (\d+)", spy.communicate()[0])
    read, missed = map(int, counts_printed.groups())
    # A stack that changes while it is read is missed. The samples that were read stand in for those.
    seconds = (1 + missed / read) / SAMPLES_PER_SECOND
    counts = re.findall(r"(?m)^(.*) (\d+)$", samples.read_text(errors="replace"))
    return cpu, [(stack, int(count) * seconds) for stack, count in counts]
