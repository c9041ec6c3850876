"""Runs the contenders of a case in turn, and reports their medians."""

import hashlib
import os
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

# The launcher is a small process of its own, since a child's peak memory starts at that of its parent.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:], stdout=open(sys.argv[1], "wb")).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass
class Contender:
    """`command` has `{out}` where its output goes. Contenders with one `answer` function must agree by it."""

    name: str
    command: list
    answer: object = None
    most_runs: int = 1000
    env: dict = field(default_factory=dict)


def run_case(name, contenders, directory, runs, warm_up):
    print(f"\n## {name}\n| Program | Seconds | Range | Peak MB | Ratio |\n| --- | --- | --- | --- | --- |")
    results = {contender.name: [] for contender in contenders}
    answers = {}
    if warm_up:
        _run(contenders[0], directory)  # Compiles kernels, and brings the input into the page cache.
    for turn in range(runs):
        for contender in contenders:
            if turn < contender.most_runs:
                results[contender.name].append(_run(contender, directory))
            if turn == 0 and contender.answer:
                answer = contender.answer(directory / "out.tsv")
                if answers.setdefault(contender.answer, answer) != answer:
                    sys.exit(f"{contender.name} disagrees with the others")
    first = statistics.median(seconds for seconds, _ in results[contenders[0].name])
    for contender, measured in results.items():
        times, peaks = zip(*measured, strict=True)
        median, spread = statistics.median(times), f"{min(times):.2f}-{max(times):.2f} ({len(times)} runs)"
        print(
            f"| {contender} | {median:.2f} | {spread} | {statistics.median(peaks) / 1e6:.0f} | {median / first:.2f} |",
            flush=True,
        )
    _clear(directory)


def _run(contender, directory):
    _clear(directory)
    command = [str(word).format(out=directory / "out.tsv", directory=directory / "out") for word in contender.command]
    stdout = directory / "out.tsv" if contender.answer is printed else os.devnull
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, stdout, *command],
        capture_output=True,
        text=True,
        env=os.environ | contender.env,
    )
    if done.returncode:
        sys.exit(f"{contender.name} failed:\n{done.stderr[-3000:]}")
    seconds, peak = done.stdout.split()
    return float(seconds), int(peak)


def _clear(directory):
    for path in (directory / "out.tsv", directory / "out"):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def files_of(path):
    return sorted(Path(path).glob("part-*")) if Path(path).is_dir() else [Path(path)]


def same_bytes(path):
    digest = hashlib.sha256()
    for part in files_of(path):
        with open(part, "rb") as file:
            while data := file.read(1 << 24):
                digest.update(data)
    return digest.hexdigest()


def printed(path):
    """The answer of a program that prints it."""
    return same_bytes(path)


def same_ranks(path):
    return _Ranks(path)


class _Ranks:
    """Equal if the titles are, and each rank is within a relative 1e-9."""

    def __init__(self, path):
        import pyarrow as pa
        import pyarrow.csv

        options = (
            pa.csv.ReadOptions(column_names=["title", "rank"]),
            pa.csv.ParseOptions(delimiter="\t", quote_char=False),
            pa.csv.ConvertOptions(column_types={"title": pa.large_string(), "rank": pa.float64()}),
        )
        parts = [pa.csv.read_csv(part, *options) for part in files_of(path) if part.stat().st_size]
        self.table = pa.concat_tables(parts).sort_by("title")

    def __eq__(self, other):
        import numpy as np

        ours, theirs = self.table, other.table
        return ours["title"].equals(theirs["title"]) and np.allclose(ours["rank"], theirs["rank"], rtol=1e-9, atol=0)
